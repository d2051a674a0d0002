"""Pi: an extension file of our own, which runs the hook."""

from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.pi import hook
from tinyjuice.install import ageing, json_text
from tinyjuice.install.host import Coverage, Scope
from tinyjuice.install.plugin import PluginInstaller


class Pi(PluginInstaller):
    name, title = hook.NAME, "Pi"
    tested_versions = ("1.11.0",)
    covers = Coverage(tools="bash, grep, find, MCP outside scripts", repeats="yes")
    project_file = ".pi/extensions/tinyjuice-project.js"
    looks_upwards = False
    neighbours = ("extensions/*.[jt]s", "settings.json")
    parts = ("ageing.js", "pi/plugin.js")
    switches = (ageing.SWITCH,)
    # Pi's shell is bash on Windows too.
    powershell = False

    def constants(self, scope: Scope) -> dict[str, object]:
        return {"TOOLS": list(hook.TOOLS)}

    def trusts_project(self) -> bool:
        decisions = json_text.read(self.home() / "trust.json")
        by_default = json_text.read(self.home() / "settings.json").get("defaultProjectTrust")
        saved = (decisions.get(str(folder)) for folder in (Path.cwd(), *Path.cwd().parents))
        return next((one for one in saved if isinstance(one, bool)), by_default == "always")

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        call = {"tool": "bash", "input": {"command": command}, "isError": False}
        result = {"content": [{"type": "text", "text": output}]}
        return {"host": self.name, "cwd": str(scratch), "tools": ["bash"], **call, **result}


INSTALLER = Pi()
