"""The settings in force in a folder: defaults, the user's file, the repository's, the variables.

Nothing is kept between calls, so a long-lived process sees a change at once.
"""

import contextlib
import os
from collections.abc import Iterable
from typing import Any

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.policies import keys
from tinyjuice.policies.keys import KEYS, Values
from tinyjuice.storage import paths

DEFAULT_SOURCE = "default"
OFF_SOURCE = "`tinyjuice off`"
# These write to the user's disk, so a repository cannot turn them on if the user turned them off.
_USER_MAY_REFUSE = ("ledger", "ccr_enabled")


class Override(Record):
    """One `[[override]]` table. The first three fields are its globs."""

    commands: list[str]
    tools: list[str]
    paths: list[str]
    effects: dict[str, Any]
    source: str
    # The folder that its relative globs start from; None for the user's file.
    root: str | None
    may_show_less: bool


class Settings:
    def __init__(self, values: Values | None = None) -> None:
        self.values = values or Values()
        # The file or variable that set each key.
        self.sources = dict.fromkeys(keys.TOP_LEVEL, DEFAULT_SOURCE)
        self.overrides: list[Override] = []
        # The folders that have been searched for a repository's file.
        self.folders: set[str | None] = set()
        # What is wrong with the files. While there is any, hooks change nothing.
        self.problems: list[str] = []
        # Variables whose values were not understood.
        self.ignored: list[str] = []
        # Keys that this release does not know.
        self.skipped: list[str] = []
        # What a repository's files would change once they are trusted.
        self.waiting: list[str] = []

    @property
    def turned_off_by(self) -> str | None:
        """The key that turns tinyjuice off here, if one does."""
        if self.values.profile == "off":
            return "profile"
        return None if self.values.router_enabled else "router_enabled"

    @property
    def masks_secrets(self) -> bool:
        """False once `store` is set either way: then all of the output is stored, or none."""
        return "store" not in self.sources

    @property
    def ages(self) -> bool:
        """Whether a conversation may be aged without the user asking for it."""
        is_on = not self.turned_off_by and not self.problems
        return is_on and self.values.ccr_enabled and self.values.ageing

    def put(self, key: str, value: object, source: str) -> None:
        self.values = self.values.replace(**{key: value})
        self.sources[key] = source

    def shows_as_much(self, key: str, value: object) -> bool:
        return KEYS[key].shows_as_much(value, getattr(self.values, key))

    def apply(self, override: Override) -> None:
        """Apply an override that matches the call. A variable still wins over it."""
        for key, value in override.effects.items():
            is_allowed = override.may_show_less or self.shows_as_much(key, value)
            if is_allowed and self.sources.get(key) != keys.variable_of(key):
                self.put(key, value, override.source)

    def apply_typed_profile(self, command: str) -> None:
        """Honour `TINYJUICE_PROFILE=off COMMAND`, whose variable no hook inherits."""
        name = keys.variable_of("profile")
        for stage in shell.read(command).typed if name in command else ():
            is_export = stage.typed_name == "export"
            for word in stage.argv if is_export else stage.argv[: shell.layers(stage.argv)[-1]]:
                variable, _, text = word.partition("=")
                with contextlib.suppress(ValueError):
                    profile = KEYS["profile"].parse(text)
                    if variable == name and self.shows_as_much("profile", profile):
                        self.put("profile", profile, f"{name} in the command")

    def add_overrides_from(self, folder: str) -> None:
        """Add those of the policies over a folder that a command enters, or runs a script from."""
        for root in reversed(paths.project_folders(folder)):
            if root not in self.folders:
                self.add_file(root, ())

    def add_file(self, root: str | None, wanted: Iterable[str]) -> None:
        """Add the overrides and `wanted` keys of the file in `root`, or for None the user's."""
        path = keys.user_file() if root is None else keys.project_file(root)
        self.folders.add(root)
        if not os.path.lexists(path):
            return
        from tinyjuice.policies import policy_file

        file = policy_file.load(path, is_users=root is None)
        self.problems += [f"{path}: {problem}" for problem in file.problems]
        self.skipped += [f"{path}: {note}" for note in file.skipped]
        is_trusted = root is None or file.is_trusted(root)
        given = {key: file.table[key] for key in wanted if key in file.table}
        for key, value in (given if is_trusted else self._without_trust(given, path)).items():
            self.put(key, value, path)
        for number, table in enumerate(file.table.get("override", ()), 1):
            source = f"{path}, override {number}"
            effects = {key: table[key] for key in keys.EFFECTS if key in table}
            if not is_trusted:
                self._without_trust(effects, source)  # so that `verify` can say what waits
            may_show_less = is_trusted and "had_unknown_keys" not in table
            commands, tools, named = (_globs(table, key) for key in ("command", "tool", "path"))
            override = Override(commands, tools, named, effects, source, root, may_show_less)
            self.overrides.append(override)

    def _without_trust(self, given: dict[str, Any], source: str) -> dict[str, Any]:
        """The keys that an untrusted file may set. The others are noted as waiting."""
        allowed = {key: value for key, value in given.items() if self.shows_as_much(key, value)}
        self.waiting += [
            f"{source}: `{key}` could show less, so it waits; read it, then run `tinyjuice trust`"
            for key in given
            if key not in allowed
        ]
        return allowed


def load(cwd: str | None) -> Settings:
    found = Settings()
    found.add_file(None, keys.TOP_LEVEL)
    refused = {key for key in _USER_MAY_REFUSE if not getattr(found.values, key)}
    for root in reversed(paths.project_folders(cwd or os.curdir)):
        found.add_file(root, [key for key in keys.TOP_LEVEL if key not in refused])
    if found.problems:
        # The broken file may be the one that turns the ledger off.
        found.put("ledger", False, "a broken policy file")
    _add_variables(found)
    if os.path.lexists(keys.off_file()):
        found.put("profile", "off", OFF_SOURCE)
    if found.values.profile == "max" and found.sources["ageing"] == DEFAULT_SOURCE:
        found.put("ageing", True, "the profile max")
    return found


def _globs(table: dict[str, Any], key: str) -> list[str]:
    given = table.get(key, [])
    return [given] if isinstance(given, str) else given


def _add_variables(found: Settings) -> None:
    for key in keys.TOP_LEVEL:
        name = keys.variable_of(key)
        if text := os.environ.get(name, "").strip().lower():
            try:
                found.put(key, KEYS[key].parse(text), name)
            except ValueError as error:
                found.ignored.append(f"{name}: {os.environ[name]!r} is ignored; {error}")
