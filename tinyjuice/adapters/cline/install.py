"""Cline CLI: a plugin file of our own, which runs the hook."""

from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.cline import hook, settings_file
from tinyjuice.install import json_text
from tinyjuice.install.host import Coverage, Finding, Scope, Setup, Status
from tinyjuice.install.plugin import PluginInstaller


class Cline(PluginInstaller):
    name, title = hook.NAME, "Cline CLI"
    tested_versions = ("3.0.76",)
    covers = Coverage(tools="run_commands, MCP")
    project_file = ".cline/plugins/tinyjuice-project.js"
    neighbours = ("plugins/*.[jt]s",)
    parts = ("cline/plugin.js",)

    def constants(self, scope: Scope) -> dict[str, object]:
        return {"SHELL": hook.SHELL}

    def notes(self, setup: Setup) -> list[str]:
        return [*super().notes(setup), "Cline's editor extensions load no plugins."]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        item = {"query": command, "result": output, "success": True}
        return {"host": self.name, "cwd": str(scratch), "tool": hook.SHELL, "output": [item]}

    def findings(self) -> list[Finding]:
        path = Path(settings_file())
        disabled = json_text.read(path).get("disabledPlugins")
        fix = f'remove it from "disabledPlugins" in {path}'
        return super().findings() + [
            Finding(self.name, Status.BROKEN, f"the plugin {ours.path} is switched off", fix)
            for ours in self.active_hooks()
            if isinstance(disabled, list) and str(ours.path) in disabled
        ]


INSTALLER = Cline()
