"""OpenCode: a plugin file of our own, which runs the hook."""

from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.opencode import hook
from tinyjuice.install.host import Coverage, Scope, project_root
from tinyjuice.install.plugin import PluginInstaller
from tinyjuice.storage import paths


class OpenCode(PluginInstaller):
    name, title = hook.NAME, "OpenCode"
    tested_versions: tuple[str, ...] = ("1.19.5",)
    covers = Coverage(tools="bash, grep, glob, MCP", repeats="yes")
    project_file = ".opencode/plugins/tinyjuice-project.js"
    neighbours: tuple[str, ...] = ("plugin*/*.[jt]s", "opencode.json", "opencode.jsonc")
    parts: tuple[str, ...] = ("opencode/plugin.js",)
    hook_flags: tuple[str, ...] = (BY_NAME,)

    def constants(self, scope: Scope) -> dict[str, object]:
        return {"TOOLS": list(hook.TOOLS)}

    def folders(self) -> list[Path]:
        # The folder that a variable names is loaded as well as the usual one, not in its place.
        return [*super().folders(), Path(paths.config_dir(self.name)), project_root()]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        return {
            "cwd": str(scratch),
            "input": {"tool": "bash", "args": {"command": command}},
            "output": {"metadata": {"exit": 0, "truncated": False}, "output": output},
        }


INSTALLER = OpenCode()
