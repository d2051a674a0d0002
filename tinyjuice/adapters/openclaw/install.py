"""OpenClaw: a plugin folder of our own, and the settings that switch it on."""

import copy
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.openclaw import config_dir, hook
from tinyjuice.install import hook_table, json_text, rivals, settings
from tinyjuice.install.hook_table import child
from tinyjuice.install.host import Coverage, Edit, Finding, Scope, SettingsError, Setup, Status
from tinyjuice.install.plugin import PluginInstaller

NAME = hook.NAME

_ID = "tinyjuice"
_RUNTIMES = ["openclaw"]
_MANIFESTS = {
    "package.json": {"name": _ID, "type": "module", "openclaw": {"extensions": ["./index.js"]}},
    "openclaw.plugin.json": {
        "id": _ID,
        "configSchema": {"type": "object"},
        "activation": {"onStartup": True},
        "contracts": {"agentToolResultMiddleware": _RUNTIMES},
    },
}
# The shell keeps the end of a long output, but middleware gets only the start of what it kept.
# Keeping no more than middleware gets saves the last lines and the exit code.
_KEPT_VARIABLE, _KEPT_CHARS = "OPENCLAW_BASH_MAX_OUTPUT_CHARS", str(hook.MIDDLEWARE_CHARS - 1000)
_ENABLE = f"openclaw config set plugins.entries.{_ID}.enabled true"


def _settings_path() -> Path:
    usual = Path(config_dir(), "openclaw.json").absolute()
    return Path(os.environ.get("OPENCLAW_CONFIG_PATH") or usual).expanduser()


def _add(value: Json) -> None:
    plugins = child(value, "plugins", dict)
    child(child(plugins, "entries", dict), _ID, dict)["enabled"] = True
    # An empty list allows every plugin.
    if plugins.get("allow") and _ID not in child(plugins, "allow", list):
        plugins["allow"].append(_ID)
    child(child(value, "env", dict), "vars", dict).setdefault(_KEPT_VARIABLE, _KEPT_CHARS)


def _remove(value: Json) -> None:
    if _ID in _table(value, "plugins", "entries"):
        del value["plugins"]["entries"][_ID]
        # Alone in the list it stays, or all other plugins would be allowed.
        if _ID in (allowed := value["plugins"].get("allow") or []) and len(allowed) > 1:
            allowed.remove(_ID)
        hook_table.drop_if_empty(value, "plugins", "entries")
    if _table(value, "env", "vars").get(_KEPT_VARIABLE) == _KEPT_CHARS:
        del value["env"]["vars"][_KEPT_VARIABLE]
        hook_table.drop_if_empty(value, "env", "vars")


def _table(value: Json, *keys: str) -> Json:
    """The object at these keys, or an empty one."""
    for key in keys:
        value = child(copy.copy(value), key, dict)
    return value


def _editing(change: Callable[[Json], None]) -> Callable[[str], str]:
    def edit(text: str) -> str:
        try:
            json_text.parse(text, comments=True)
        except SettingsError as error:
            advice = f"If it is JSON5, `{_ENABLE}` saves it as JSON, less its comments"
            raise SettingsError(f"{error}. {advice}", error.line) from None
        return json_text.edited(text, change, comments=True)

    return edit


def _findings() -> list[Finding]:
    path, found = _settings_path(), []
    value = hook_table.read(path, comments=True)
    with settings.naming(path):
        plugins, variables = _table(value, "plugins"), _table(value, "env", "vars")
        entries = _table(plugins, "entries")
        enabled = [name for name in entries if _table(entries, name).get("enabled") is True]
    reinstall = f"run `tinyjuice install {NAME}`"
    if plugins.get("enabled") is False or _ID in (plugins.get("deny") or []):
        fix = f'see "plugins.enabled" and "plugins.deny" in {path}'
        found.append(Finding(NAME, Status.BROKEN, "the plugin is not allowed to load", fix))
    if _ID not in enabled or _ID not in (plugins.get("allow") or [_ID]):
        found.append(Finding(NAME, Status.BROKEN, "the plugin is switched off", reinstall))
    kept = str(variables.get(_KEPT_VARIABLE))
    if not kept.isdecimal() or int(kept) > int(_KEPT_CHARS):
        message = "a very long output loses its end and its exit code"
        fix = f'set "env.vars.{_KEPT_VARIABLE}" to "{_KEPT_CHARS}" in {path}'
        found.append(Finding(NAME, Status.BROKEN, message, fix))
    return found + rivals.named_in(NAME, path, "\n".join(enabled))


class OpenClaw(PluginInstaller):
    name, title = NAME, "OpenClaw"
    tested_versions = ("2026.9.6",)
    covers = Coverage(tools="exec, polls of a background command, MCP")
    parts = ("openclaw/plugin.js",)

    def constants(self, scope: Scope) -> dict[str, object]:
        return {"TOOLS": list(hook.TOOLS), "RUNTIMES": _RUNTIMES}

    def edits(self, setup: Setup) -> list[Edit]:
        manifests = [
            settings.own_file(
                self.path(setup.scope).with_name(name), _ID, partial(json.dumps, value)
            )
            for name, value in _MANIFESTS.items()
        ]
        switch = Edit(_settings_path(), _editing(_add), _editing(_remove))
        return [*super().edits(setup), *manifests, switch]

    def notes(self, setup: Setup) -> list[str]:
        return ["Restart OpenClaw's gateway to use it."]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        call = {"tool": "exec", "command": command, "canRetrieve": True}
        return {"host": NAME, "cwd": str(scratch), **call, "text": output}

    def findings(self) -> list[Finding]:
        return _findings()


INSTALLER = OpenClaw()
