"""A policy file as pydantic models, built from the table of keys. A warm hook never imports this.

After a change, run `make index`.
"""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model

from tinyjuice.policies import keys
from tinyjuice.policies.keys import Choice, Key

_Glob = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
_Globs = _Glob | Annotated[list[_Glob], Field(min_length=1)]
_GLOB_FIX = "use a glob of 1 to 500 characters in quotes, or a list of them"

MATCHERS = {
    "command": Key("A command's first words, or a script's path, as globs.", _GLOB_FIX),
    "tool": Key("A tool's name, as globs.", _GLOB_FIX),
    "path": Key("A path that the call names, as globs.", _GLOB_FIX),
}
# These say how to read the file, and are no settings.
_OF_THE_FILE = {
    "version": Key(
        "The format of this file.",
        "this tinyjuice reads only `version = 1`; upgrade it, or remove the key",
        ge=1,
        le=1,
    ),
    "min_version": Key(
        "The oldest release of tinyjuice that may use this file.",
        'use a release\'s number in quotes, such as "0.2.0"',
        pattern=r"^\s*(>=)?\s*v?[0-9]{1,9}(\.[0-9]{1,9}){0,2}\s*$",
    ),
    "override": Key(
        "Exceptions; a later one wins.", "start each override with the line [[override]]"
    ),
}
KEYS = keys.KEYS | MATCHERS | _OF_THE_FILE


def _model(name: str, about: str, fields: dict[str, tuple[Any, Any]]) -> type[BaseModel]:
    """`fields` gives each key's type and default."""
    described: dict[str, Any] = {
        key: (hint, Field(default, description=KEYS[key].about, **KEYS[key].constraints))
        for key, (hint, default) in fields.items()
    }
    config = ConfigDict(extra="forbid", strict=True)
    return create_model(name, __doc__=about, __config__=config, **described)


def _type_of(name: str) -> Any:
    key = KEYS[name]
    if isinstance(key, Choice):
        return Literal[key.choices]
    return keys.Values.__annotations__[name].__origin__


Override: Any = _model(
    "Override",
    "Applies to the calls that match each of `command`, `tool` and `path` that it gives.",
    dict.fromkeys(MATCHERS, (_Globs | None, None))
    | {name: (_type_of(name) | None, None) for name in keys.EFFECTS},
)
Policy = _model(
    "Policy",
    "A tinyjuice policy file.",
    {"version": (int, 1), "min_version": (str | None, None)}
    | {name: (_type_of(name), getattr(keys.Values, name)) for name in keys.TOP_LEVEL}
    | {"override": (list[Override], [])},
)


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **Policy.model_json_schema()}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
