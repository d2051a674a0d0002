"""The settings in force in a folder: defaults, the user's file, the repository's, the variables."""

import os

from tinyjuice.policies.keys import (
    CHOICES,
    DEFAULTS,
    MINIMUMS,
    project_file,
    user_file,
    variable_of,
)
from tinyjuice.record import Record
from tinyjuice.storage import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_SOURCE = "default"
# What is written to the user's disk is the user's to refuse: a repository cannot turn these on.
_USER_MAY_REFUSE = ("ledger", "ccr_enabled")
_BOOLEANS = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}


class Override(Record):
    """One `[[override]]` table."""

    table: "dict[str, Any]"
    source: str
    # The folder that its relative path globs start from; None for the user's file.
    root: str | None


class Settings(Record):
    values: "dict[str, Any]"
    # The file or variable that set each key.
    sources: dict[str, str]
    overrides: list[Override]
    # What is wrong with the files. While there is any, hooks change nothing.
    problems: list[str]
    # Variables whose values were not understood. They are ignored.
    ignored: list[str]


def load(cwd: str | None) -> Settings:
    found = Settings(dict(DEFAULTS), dict.fromkeys(DEFAULTS, DEFAULT_SOURCE), [], [], [])
    _add_file(found, user_file(), None)
    refused = {key for key in _USER_MAY_REFUSE if not found.values[key]}
    for folder in reversed(paths.project_folders(cwd or os.curdir)):
        _add_file(found, project_file(folder), folder, refused)
    if found.problems:
        # The broken file may be the one that turns the ledger off.
        found.values["ledger"], found.sources["ledger"] = False, "a broken policy file"
    _add_variables(found)
    return found


def _add_file(
    found: Settings, path: str, root: str | None, refused: set[str] | None = None
) -> None:
    if not os.path.lexists(path):
        return
    from tinyjuice.policies import policy_file

    table, problems = policy_file.load(path, is_users=root is None)
    found.problems.extend(f"{path}: {problem}" for problem in problems)
    for number, override in enumerate(table.get("override", ()), 1):
        found.overrides.append(Override(override, f"{path}, override {number}", root))
    for key in table.keys() & DEFAULTS.keys() - (refused or set()):
        found.values[key], found.sources[key] = table[key], path


def _add_variables(found: Settings) -> None:
    for key in DEFAULTS:
        name = variable_of(key)
        if text := os.environ.get(name, "").strip().lower():
            try:
                found.values[key], found.sources[key] = _parse_variable(key, text), name
            except ValueError as error:
                found.ignored.append(f"{name}: {os.environ[name]!r} is ignored; {error}")


def _parse_variable(key: str, text: str) -> bool | int | str:
    if key == "ml_callback":
        raise ValueError(f"set `ml_callback` in {user_file()}")
    if key in CHOICES:
        if (choice := text.replace("_", "-")) not in CHOICES[key]:
            raise ValueError(f"use one of {', '.join(CHOICES[key])}")
        return choice
    if key in MINIMUMS:
        if not text.isdecimal() or int(text) < MINIMUMS[key]:
            raise ValueError(f"use a whole number from {MINIMUMS[key]}")
        return int(text)
    if text not in _BOOLEANS:
        raise ValueError(f"use one of {', '.join(_BOOLEANS)}")
    return _BOOLEANS[text]
