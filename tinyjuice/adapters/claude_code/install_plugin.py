"""Our plugin in the user's Claude Code folder, from where it loads with no marketplace."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tinyjuice.adapters.claude_code import config, entries
from tinyjuice.adapters.claude_code.config import Settings
from tinyjuice.adapters.payloads import list_at
from tinyjuice.install import commands, json_text, versions
from tinyjuice.install.host import Edit, Hook, Scope
from tinyjuice.install.settings import own_file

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
    own = [own_file(folder() / name, NAME, _reader(name)) for name in FILES]
    if _mods_obstacle(settings) or _folder_obstacle(settings):
        return [replace(edit, add=edit.remove) for edit in own]
    return own


def _reader(name: str) -> Callable[[], str]:
    return lambda: (SOURCE / name).read_text("utf-8")


def marketplace_file(settings: Settings) -> Path | None:
    """The settings file that enables our plugin from a marketplace."""
    name = _from_marketplace(settings)
    return Path(list(settings.each("enabledPlugins", name))[-1]) if name else None


def _from_marketplace(settings: Settings) -> str | None:
    """Our plugin's full name, if it is enabled from a marketplace. A team may rename that."""
    tables = (one for one in settings.each("enabledPlugins").values() if isinstance(one, dict))
    for name in (name for table in tables for name in table):
        plugin, _, source = name.partition("@")
        if plugin == NAME and source != _FOLDER_SOURCE and settings.value("enabledPlugins", name):
            return str(name)
    return None


def _is_installed(name: str) -> bool:
    """A plugin that a project enables does not load until each teammate has installed it."""
    installed = json_text.read(entries.home() / "plugins" / "installed_plugins.json")
    return bool(list_at(installed, "plugins", name))


def hook(settings: Settings, users_hooks: list[Hook]) -> Hook:
    """The process that the mod starts: the user's own hook kept running, or that on PATH."""
    command = users_hooks[0].command if users_hooks else f"{NAME} hook {config.NAME}"
    place = marketplace_file(settings) or folder()
    return Hook(place, Scope.USER, f"{command} --lines", needs_shell=False, is_installed=False)


def obstacle(settings: Settings) -> Obstacle | None:
    """Why the host loads no copy of our mod, as far as its version and settings tell."""
    if found := _mods_obstacle(settings):
        return found
    if (name := _from_marketplace(settings)) and _is_installed(name):
        return None
    if settings.value("enabledPlugins", f"{NAME}@{_FOLDER_SOURCE}") is False:
        return Obstacle("it is disabled", f"run `claude plugin enable {NAME}@{_FOLDER_SOURCE}`")
    is_there = all((folder() / name).is_file() for name in FILES)
    fix = f"run `claude plugin install {name}`" if name else commands.reinstall(config.NAME)
    missing = Obstacle("it is not installed for you", fix)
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
