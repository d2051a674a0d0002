"""Pi: an extension file of our own, which runs the hook."""

import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.pi import hook as adapter
from tinyjuice.install import neighbours
from tinyjuice.install.host import Coverage, Finding, Installer, project_root
from tinyjuice.install.plugin import Plugin

NAME = adapter.NAME


def home() -> Path:
    return Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser().absolute()


def _plugin() -> Plugin:
    path = home() / "extensions" / "tinyjuice.js"
    # Pi's shell is bash on Windows too.
    return Plugin(NAME, path, ("pi/plugin.js",), {"TOOLS": list(adapter.TOOLS)}, powershell=False)


def sample(command: str, output: str, scratch: Path) -> Json:
    call = {"tool": "bash", "input": {"command": command}, "isError": False}
    content = [{"type": "text", "text": output}]
    return {"host": NAME, "cwd": str(scratch), "tools": ["bash"], **call, "content": content}


def findings() -> list[Finding]:
    files = []
    for folder in (home(), project_root() / ".pi"):
        files += [*sorted(folder.glob("extensions/*.[jt]s")), folder / "settings.json"]
    return neighbours.findings(NAME, files, _plugin().path) + _plugin().findings()


INSTALLER = Installer(
    adapter=adapter,
    program="pi",
    tested_version=(1, 10, 0),
    home=home,
    edits=lambda setup: [_plugin().edit()],
    notes=lambda setup: ["Restart Pi, or type /reload in it."],
    hooks=lambda: _plugin().hooks(),
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="bash, grep, find, MCP outside scripts", repeats="yes"),
)
