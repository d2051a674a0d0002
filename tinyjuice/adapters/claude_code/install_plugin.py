"""Our plugin in the user's Claude Code folder, from where it loads with no marketplace."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tinyjuice.adapters.claude_code import config, entries
from tinyjuice.adapters.claude_code.config import Settings
from tinyjuice.install import commands, versions
from tinyjuice.install import settings as settings_files
from tinyjuice.install.host import Edit, Hook, Scope

NAME = "tinyjuice"
SOURCE = Path(__file__).with_name("plugin")
# The manifest is last, so that a running host never loads half a plugin.
FILES = ("hooks/client.js", "hooks/register.js", "hooks/hooks.json", ".claude-plugin/plugin.json")
_FIRST_WITH_MODS = (2, 1, 287)
_FOLDER_SOURCE = "skills-dir"


class Obstacle(NamedTuple):
    why: str
    fix: str


def folder() -> Path:
    return entries.home() / "skills" / NAME


def edits(settings: Settings) -> list[Edit]:
    """Where the plugin would not load, installing takes an earlier copy out."""
    own = [settings_files.own_file(folder() / name, NAME, _reader(name)) for name in FILES]
    if _mods_obstacle(settings) or _folder_obstacle(settings):
        return [replace(edit, add=edit.remove) for edit in own]
    return own


def _reader(name: str) -> Callable[[], str]:
    return lambda: (SOURCE / name).read_text("utf-8")


def marketplace_file(settings: Settings) -> Path | None:
    """The settings file that enables our plugin from a marketplace."""
    enabled = {
        name: path if is_on is True else None
        for path, plugins in settings.each("enabledPlugins").items()
        for name, is_on in (plugins.items() if isinstance(plugins, dict) else ())
        if name.startswith(f"{NAME}@") and name != f"{NAME}@{_FOLDER_SOURCE}"
    }
    return next((Path(path) for path in enabled.values() if path), None)


def hook(settings: Settings, users_hooks: list[Hook]) -> Hook:
    """The process that the mod starts: the user's own hook kept running, or that on PATH."""
    command = users_hooks[0].command if users_hooks else f"{NAME} hook {config.NAME}"
    place = marketplace_file(settings) or folder()
    return Hook(place, Scope.USER, f"{command} --lines", needs_shell=False, is_installed=False)


def obstacle(settings: Settings) -> Obstacle | None:
    """Why the host loads no copy of our mod, as far as its version and settings tell."""
    if found := _mods_obstacle(settings):
        return found
    if marketplace_file(settings):
        return None
    if settings.value("enabledPlugins", f"{NAME}@{_FOLDER_SOURCE}") is False:
        return Obstacle("it is disabled", f"run `claude plugin enable {NAME}@{_FOLDER_SOURCE}`")
    is_there = all((folder() / name).is_file() for name in FILES)
    missing = Obstacle("it is not installed for you", commands.reinstall(config.NAME))
    return _folder_obstacle(settings) or (None if is_there else missing)


def _mods_obstacle(settings: Settings) -> Obstacle | None:
    if (version := versions.on_path(config.PROGRAM)) and version < _FIRST_WITH_MODS:
        why = f"it needs Claude Code {versions.spelled(_FIRST_WITH_MODS)} or later"
        return Obstacle(why, f"update it, then {commands.reinstall(config.NAME)}")
    for path, content in settings.managed().files.items():
        # The key is an option of one of the host's own plugins.
        if '"allowManagedModsOnly": true' in json.dumps(content):
            return _forbidden("allowManagedModsOnly", path)
    return None


def _forbidden(key: str, path: str) -> Obstacle:
    return Obstacle(f'"{key}" in {path} forbids it', "ask that file's administrator to allow it")


def _folder_obstacle(settings: Settings) -> Obstacle | None:
    """An administrator may allow plugins only from some sources."""
    forbids: dict[str, Callable[[object], bool]] = {
        "strictKnownMarketplaces": lambda value: _FOLDER_SOURCE not in str(value),
        "blockedMarketplaces": lambda value: _FOLDER_SOURCE in str(value),
        "strictPluginOnlyCustomization": lambda value: value is True or "skills" in str(value),
    }
    for key, is_forbidding in forbids.items():
        for path, value in settings.managed().each(key).items():
            if is_forbidding(value):
                return _forbidden(key, path)
    return None
