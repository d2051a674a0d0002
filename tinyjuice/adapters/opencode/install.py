"""OpenCode: a plugin file of our own, which runs the hook."""

import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.opencode import config, hook
from tinyjuice.install import ageing, commands, versions
from tinyjuice.install.host import Coverage, Finding, Scope, Status, Switch, project_root
from tinyjuice.install.plugin import PluginInstaller
from tinyjuice.storage import paths


class OpenCode(PluginInstaller):
    name, title = hook.NAME, "OpenCode"
    tested_versions: tuple[str, ...] = ("1.19.5", "2.2.5")
    covers = Coverage(tools="shell, grep, glob, MCP", repeats="yes")
    project_file = ".opencode/plugins/tinyjuice-project.js"
    neighbours: tuple[str, ...] = ("plugin*/*.[jt]s", "opencode.json", "opencode.jsonc")
    parts: tuple[str, ...] = ("ageing.js", "opencode/views.js", "opencode/v1.js", "opencode/v2.js")
    switches: tuple[Switch, ...] = (ageing.SWITCH,)
    hook_flags: tuple[str, ...] = (BY_NAME,)

    def constants(self, scope: Scope) -> dict[str, object]:
        return {"TOOLS": list(hook.TOOLS)}

    def folders(self) -> list[Path]:
        # The folder that a variable names is loaded as well as the usual one, not in its place.
        return [*super().folders(), Path(paths.config_dir(self.name)), project_root()]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        return {
            "host": self.name,
            "cwd": str(scratch),
            "input": {"tool": "bash", "args": {"command": command}},
            "output": {"metadata": {"exit": 0, "truncated": False}, "output": output},
        }

    def load_error(self, text: str) -> str | None:
        if self.name == hook.NAME and "export default" not in text:
            found = (versions.on_path(program) or () for program in ("opencode", "opencode2"))
            if any(version >= (2,) for version in found):
                return "it was written for OpenCode 1 alone"
        return super().load_error(text)

    def findings(self) -> list[Finding]:
        found, pure = super().findings(), f"{self.name.upper()}_PURE"
        if os.environ.get(pure, "").lower() in ("1", "true"):
            message = f"{pure} keeps {self.title} from loading plugins"
            found.append(Finding(self.name, Status.BROKEN, message, f"unset {pure}"))
        for ours in self.active_hooks():
            if config.switches_off(self.name, os.getcwd(), name := commands.hook_name(ours.scope)):
                fix = f'remove the entry that disables {name} from "plugins" in its settings'
                found.append(Finding(self.name, Status.BROKEN, "the plugin is switched off", fix))
        return found


INSTALLER = OpenCode()
