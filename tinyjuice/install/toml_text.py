"""Reading TOML settings."""

import re
import tomllib
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.install import settings
from tinyjuice.install.host import SettingsError


def parse(text: str) -> Json:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise SettingsError(f"not valid TOML: {error}", int(line[1]) if line else None) from None


def read(path: Path) -> Json:
    with settings.naming(path):
        return parse(settings.text_of(path))
