"""OpenCode: a plugin file of our own, which runs the hook."""

import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.opencode import hook as adapter
from tinyjuice.adapters.opencode import transcript as transcripts
from tinyjuice.install import neighbours
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Installer, Setup, project_root
from tinyjuice.install.plugin import Plugin
from tinyjuice.storage import paths

NAME = adapter.NAME


def home() -> Path:
    return Path(os.environ.get("OPENCODE_CONFIG_DIR") or paths.config_dir(NAME)).absolute()


def _plugin() -> Plugin:
    path = home() / "plugins" / "tinyjuice.js"
    return Plugin(NAME, path, ("opencode/plugin.js",), {"TOOLS": list(adapter.TOOLS)}, (BY_NAME,))


def edits(setup: Setup) -> list[Edit]:
    return [_plugin().edit()]


def notes(setup: Setup) -> list[str]:
    return ["Restart OpenCode to use it."]


def hooks() -> list[Hook]:
    return _plugin().hooks()


def sample(command: str, output: str, scratch: Path) -> Json:
    return {
        "cwd": str(scratch),
        "input": {"tool": "bash", "args": {"command": command}},
        "output": {"metadata": {"exit": 0, "truncated": False}, "output": output},
    }


def findings() -> list[Finding]:
    # OPENCODE_CONFIG_DIR is loaded as well as the usual folder, not in its place.
    folders = (home(), Path(paths.config_dir(NAME)), project_root() / ".opencode")
    files = [file for folder in folders for file in sorted(folder.glob("plugin*/*.[jt]s"))]
    for folder in (*folders, project_root()):
        files += [folder / "opencode.json", folder / "opencode.jsonc"]
    return neighbours.findings(NAME, files, _plugin().path)


INSTALLER = Installer(
    adapter=adapter,
    program="opencode",
    tested_version=(1, 19, 5),
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="bash, grep, glob, MCP", repeats="yes"),
    transcripts=transcripts,
)
