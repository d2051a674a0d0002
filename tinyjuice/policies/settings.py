"""The settings in force in a folder: defaults, the user's file, the repository's, the variables."""

import os
from typing import Any

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.policies.keys import (
    CHOICES,
    DEFAULTS,
    MINIMUMS,
    is_as_full,
    off_file,
    project_file,
    user_file,
    variable_of,
)
from tinyjuice.storage import paths

DEFAULT_SOURCE = "default"
OFF_SOURCE = "`tinyjuice off`"
_EFFECTS = ("raw", "store", "kind", "budget")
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
    is_trusted: bool


class Settings(Record):
    values: "dict[str, Any]"
    # The file or variable that set each key.
    sources: dict[str, str]
    overrides: list[Override]
    # What is wrong with the files. While there is any, hooks change nothing.
    problems: list[str]
    # Variables whose values were not understood. They are ignored.
    ignored: list[str]
    # What a repository's files would change once they are trusted.
    waiting: list[str]

    @property
    def ages(self) -> bool:
        """Whether a conversation may be aged without the user asking for it."""
        values = self.values
        is_on = values["router_enabled"] and values["profile"] != "off" and not self.problems
        return bool(is_on and values["ccr_enabled"] and values["ageing"])


def defaults(**changed: object) -> Settings:
    return Settings(DEFAULTS | changed, dict.fromkeys(DEFAULTS, DEFAULT_SOURCE), [], [], [], [])


def load(cwd: str | None) -> Settings:
    found = defaults()
    _add_file(found, user_file(), None)
    refused = {key for key in _USER_MAY_REFUSE if not found.values[key]}
    for folder in reversed(paths.project_folders(cwd or os.curdir)):
        _add_file(found, project_file(folder), folder, refused)
    if found.problems:
        # The broken file may be the one that turns the ledger off.
        found.values["ledger"], found.sources["ledger"] = False, "a broken policy file"
    _add_variables(found)
    if os.path.lexists(off_file()):
        found.values["profile"], found.sources["profile"] = "off", OFF_SOURCE
    if found.values["profile"] == "max" and found.sources["ageing"] == DEFAULT_SOURCE:
        found.values["ageing"], found.sources["ageing"] = True, "the profile max"
    return found


def add_override(found: Settings, override: Override) -> None:
    """Apply an override that matches the call."""
    for key, value in _effects(found, override).items():
        if found.sources.get(key) != variable_of(key):
            found.values[key], found.sources[key] = value, override.source


def add_typed_profile(found: Settings, command: str) -> None:
    """`TINYJUICE_PROFILE=off COMMAND` sets a variable that no hook inherits, so it is read here."""
    name = variable_of("profile")
    for stage in shell.read(command).typed if name in command else ():
        is_export = stage.typed_name == "export"
        for word in stage.argv if is_export else stage.argv[: shell.layers(stage.argv)[-1]]:
            variable, _, value = word.partition("=")
            value = value.strip().lower()
            is_choice = variable == name and value in CHOICES["profile"]
            if is_choice and is_as_full("profile", value, found.values["profile"]):
                found.values["profile"], found.sources["profile"] = value, f"{name} in the command"


def _effects(found: Settings, override: Override) -> "dict[str, Any]":
    given = {key: override.table[key] for key in _EFFECTS if key in override.table}
    return given if override.is_trusted else _fuller(found, given, override.source)


def _fuller(found: Settings, given: "dict[str, Any]", source: str) -> "dict[str, Any]":
    """What an untrusted file may set. The rest is noted as waiting."""
    allowed = {}
    for key, value in given.items():
        if is_as_full(key, value, found.values.get(key)):
            allowed[key] = value
            continue
        note = (
            f"{source}: `{key}` could show less, so it waits; read it, then run `tinyjuice trust`"
        )
        if note not in found.waiting:
            found.waiting.append(note)
    return allowed


def _add_file(
    found: Settings, path: str, root: str | None, refused: set[str] | None = None
) -> None:
    if not os.path.lexists(path):
        return
    from tinyjuice.policies import policy_file

    table, problems = policy_file.load(path, is_users=root is None)
    found.problems.extend(f"{path}: {problem}" for problem in problems)
    is_trusted = root is None or policy_file.is_trusted(path, root, table)
    given = {key: table[key] for key in DEFAULTS if key in table and key not in (refused or ())}
    for key, value in (given if is_trusted else _fuller(found, given, path)).items():
        found.values[key], found.sources[key] = value, path
    for number, each in enumerate(table.get("override", ()), 1):
        override = Override(each, f"{path}, override {number}", root, is_trusted)
        found.overrides.append(override)
        _effects(found, override)  # so that what waits is known before any call matches it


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
