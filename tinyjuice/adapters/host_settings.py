"""Reading a host's settings in a hook. `install/` has the readers that explain an error."""

import os
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from tinyjuice.adapters import Json
from tinyjuice.adapters.payloads import read_saved, value_at

Place = TypeVar("Place")

_STRING_OR_COMMENT = r'(?s)"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)'


def text_of(path: str) -> str:
    """Without a byte order mark. A missing file is empty."""
    return read_saved(path).removeprefix("\ufeff") if os.path.isfile(path) else ""


def toml_in(path: str) -> Json:
    import tomllib

    return tomllib.loads(text_of(path))


def last_to_set(layers: Mapping[Place, Json], *keys: str) -> tuple[Place | None, Any]:
    """The last file that has a value under these nested keys, and that value. Else two Nones."""
    values = ((place, value_at(layers[place], *keys)) for place in reversed(list(layers)))
    return next((pair for pair in values if pair[1] is not None), (None, None))


def blank_comments(text: str) -> str:
    """The same JSON at the same offsets, with spaces for comments."""
    if "//" not in text and "/*" not in text:
        return text
    return re.sub(
        _STRING_OR_COMMENT,
        lambda found: found[0] if found[0][0] == '"' else re.sub(r".", " ", found[0]),
        text,
    )
