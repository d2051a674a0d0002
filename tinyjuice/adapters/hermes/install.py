"""Hermes: a plugin folder of our own. The user switches it on, with Hermes's command."""

import json
import os
import shlex
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.hermes import hook, plugin
from tinyjuice.install import commands, json_text, rivals, settings, yaml_text
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, Setup, Status
from tinyjuice.install.installer import Installer

_ID = "tinyjuice"
_ENABLE = f"run `hermes plugins enable {_ID}`"
_MANIFEST = f"name: {_ID}\ndescription: Compact, recoverable views of large output\n"
_SAFE_MODE = "HERMES_SAFE_MODE"


class Hermes(Installer):
    name, title = hook.NAME, "Hermes"
    tested_versions = ("0.19.0",)
    covers = Coverage(tools="terminal outside scripts")

    def edits(self, setup: Setup) -> list[Edit]:
        path, argv = self.path(setup.scope), commands.argv(self.name, setup.scope, powershell=False)
        files = {
            path: lambda: json.dumps({"argv": argv}),
            path.with_name("__init__.py"): lambda: Path(plugin.__file__).read_text("utf-8"),
            path.with_name("plugin.yaml"): lambda: _MANIFEST,
        }
        return [settings.own_file(file, _ID, content) for file, content in files.items()]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        argv = json_text.read(path).get("argv")
        return [Hook(path, scope, shlex.join(argv), needs_shell=False)] if argv else []

    def notes(self, setup: Setup) -> list[str]:
        return [f"Hermes loads only the plugins that you switch on: {_ENABLE}."]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        call = {"backend": "local", "tool_call_id": "sample", "args": {"command": command}}
        result = json.dumps({"output": output, "exit_code": 0})
        return {"host": self.name, "cwd": str(scratch), **call, "result": result}

    def findings(self) -> list[Finding]:
        if os.environ.get(_SAFE_MODE, "").strip().lower() in ("1", "true", "yes", "on"):
            return [
                Finding(self.name, Status.BROKEN, f"{_SAFE_MODE} stops all plugins", "unset it")
            ]
        with settings.naming(path := self.home() / "config.yaml"):
            config = yaml_text.parse("\n".join(settings.text_of(path).splitlines()).encode())
        enabled = yaml_text.texts_at(config, "plugins", "enabled")
        if _ID in enabled and _ID not in yaml_text.texts_at(config, "plugins", "disabled"):
            return rivals.named_in(self.name, path, "\n".join(enabled))
        return [Finding(self.name, Status.BROKEN, "the plugin is not switched on", _ENABLE)]


INSTALLER = Hermes()
