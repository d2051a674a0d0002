"""OpenClaw: a plugin folder of our own, and the settings that switch it on."""

import copy
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.openclaw import config_dir, hook
from tinyjuice.install import commands, json_text, rivals, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Scope,
    SettingsError,
    Setup,
    Status,
    Switch,
)
from tinyjuice.install.json_text import child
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
# OpenClaw keeps the last 200,000 characters of an output, but once a plugin handles results it
# passes on only the first 100,000 of those: the verdict and the exit code would be lost. So the
# plugin stays idle unless the user has chosen to keep no more than is passed on.
_KEPT_VARIABLE, _MOST_KEPT = "OPENCLAW_BASH_MAX_OUTPUT_CHARS", hook.MIDDLEWARE_CHARS - 1000
# What we set when asked, and what an earlier release set unasked.
_CHOSEN, _IMPOSED = "98000", "99000"
SHORTER = Switch(
    "--shorter-output",
    "keep the last 98,000 characters of a command's output, not 200,000. Views need this.",
    "--no-shorter-output",
)
_IDLE = (
    "gives no views yet: OpenClaw lets a plugin change results only by cutting them to 100,000"
    " characters, from the 200,000 that it keeps"
)
_CHOOSE = (
    f"to accept losing the start of longer output, run `tinyjuice install {NAME} {SHORTER.flag}`"
)
_ENABLE = f"openclaw config set plugins.entries.{_ID}.enabled true"


def _settings_path() -> Path:
    usual = Path(config_dir(), "openclaw.json").absolute()
    return Path(os.environ.get("OPENCLAW_CONFIG_PATH") or usual).expanduser()


def _is_short(kept: object) -> bool:
    return str(kept).isdecimal() and int(str(kept)) <= _MOST_KEPT


def _kept_now() -> object:
    with settings.naming(path := _settings_path()):
        variables = _table(json_text.read(path, comments=True), "env", "vars")
    return os.environ.get(_KEPT_VARIABLE) or variables.get(_KEPT_VARIABLE)


def _add(value: Json, shorter: bool | None) -> None:
    plugins = child(value, "plugins", dict)
    child(child(plugins, "entries", dict), _ID, dict)["enabled"] = True
    # An empty list allows every plugin.
    if plugins.get("allow") and _ID not in child(plugins, "allow", list):
        plugins["allow"].append(_ID)
    kept = _table(value, "env", "vars").get(_KEPT_VARIABLE)
    if shorter and (kept == _IMPOSED or not _is_short(kept)):
        child(child(value, "env", dict), "vars", dict)[_KEPT_VARIABLE] = _CHOSEN
    elif kept == _IMPOSED or shorter is False:
        _remove_limit(value)


def _remove(value: Json) -> None:
    if _ID in _table(value, "plugins", "entries"):
        del value["plugins"]["entries"][_ID]
        # Alone in the list it stays, or all other plugins would be allowed.
        if _ID in (allowed := value["plugins"].get("allow") or []) and len(allowed) > 1:
            allowed.remove(_ID)
        json_text.drop_if_empty(value, "plugins", "entries")
    _remove_limit(value)


def _remove_limit(value: Json) -> None:
    if _table(value, "env", "vars").get(_KEPT_VARIABLE) in (_CHOSEN, _IMPOSED):
        del value["env"]["vars"][_KEPT_VARIABLE]
        json_text.drop_if_empty(value, "env", "vars")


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
    value = json_text.read(path, comments=True)
    with settings.naming(path):
        plugins = _table(value, "plugins")
        entries = _table(plugins, "entries")
        enabled = [name for name in entries if _table(entries, name).get("enabled") is True]
    reinstall = commands.reinstall(NAME)
    if plugins.get("enabled") is False or _ID in (plugins.get("deny") or []):
        fix = f'see "plugins.enabled" and "plugins.deny" in {path}'
        found.append(Finding(NAME, Status.BROKEN, "the plugin is not allowed to load", fix))
    if _ID not in enabled or _ID not in (plugins.get("allow") or [_ID]):
        found.append(Finding(NAME, Status.BROKEN, "the plugin is switched off", reinstall))
    if _table(value, "env", "vars").get(_KEPT_VARIABLE) == _IMPOSED:
        message = "an earlier install halved the output that OpenClaw keeps, without asking"
        fix = f"{reinstall} to undo that, or add {SHORTER.flag} to keep it and get views"
        found.append(Finding(NAME, Status.BROKEN, message, fix))
    elif not _is_short(_kept_now()):
        found.append(Finding(NAME, Status.WARNING, f"the plugin {_IDLE}", _CHOOSE))
    return found + rivals.named_in(NAME, path, "\n".join(enabled))


class OpenClaw(PluginInstaller):
    name, title = NAME, "OpenClaw"
    tested_versions = ("2026.9.6",)
    covers = Coverage(tools="exec, polls of a background command, MCP")
    parts = ("openclaw/plugin.js",)
    switches = (SHORTER,)

    def constants(self, scope: Scope) -> dict[str, object]:
        limit = {"KEPT_VARIABLE": _KEPT_VARIABLE, "MOST_KEPT": _MOST_KEPT}
        return {"TOOLS": list(hook.TOOLS), "RUNTIMES": _RUNTIMES, **limit}

    def edits(self, setup: Setup) -> list[Edit]:
        manifests = [
            settings.own_file(
                self.path(setup.scope).with_name(name), _ID, partial(json.dumps, value)
            )
            for name, value in _MANIFESTS.items()
        ]
        add = partial(_add, shorter=setup.choices.get(SHORTER.flag))
        switch = Edit(_settings_path(), _editing(add), _editing(_remove))
        return [*super().edits(setup), *manifests, switch]

    def notes(self, setup: Setup) -> list[str]:
        if setup.is_on(SHORTER, default=_is_short(kept := _kept_now()) and kept != _IMPOSED):
            return ["Restart OpenClaw's gateway to use it."]
        return [f"The plugin {_IDLE}; {_CHOOSE}."]

    def coverage(self) -> Coverage:
        return self.covers if _is_short(_kept_now()) else Coverage(tools="nothing", failures="no")

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        call = {"tool": "exec", "command": command, "canRetrieve": True}
        return {"host": NAME, "cwd": str(scratch), **call, "text": output}

    def findings(self) -> list[Finding]:
        return super().findings() + _findings()


INSTALLER = OpenClaw()
