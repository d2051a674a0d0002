"""Cline CLI: a plugin file of our own, which runs the hook."""

import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.cline import hook as adapter
from tinyjuice.install import hook_table, neighbours
from tinyjuice.install.host import Coverage, Finding, Installer, Setup, Status, project_root
from tinyjuice.install.plugin import Plugin

NAME = adapter.NAME


def home() -> Path:
    return Path(os.environ.get("CLINE_DIR") or Path.home() / ".cline").absolute()


def _plugin() -> Plugin:
    path = home() / "plugins" / "tinyjuice.js"
    return Plugin(NAME, path, ("cline/plugin.js",), {"SHELL": adapter.SHELL})


def notes(setup: Setup) -> list[str]:
    return ["Start a new Cline CLI session to use it. Cline's editor extensions load no plugins."]


def sample(command: str, output: str, scratch: Path) -> Json:
    item = {"query": command, "result": output, "success": True}
    return {"host": NAME, "cwd": str(scratch), "tool": adapter.SHELL, "output": [item]}


def findings() -> list[Finding]:
    plugin, folders = _plugin(), (home(), project_root() / ".cline")
    files = [file for folder in folders for file in sorted(folder.glob("plugins/*.[jt]s"))]
    found = neighbours.findings(NAME, files, plugin.path) + plugin.findings()
    path = Path(
        os.environ.get("CLINE_DATA_DIR") or home() / "data", "settings/global-settings.json"
    )
    disabled = hook_table.read(path).get("disabledPlugins")
    if isinstance(disabled, list) and str(plugin.path) in disabled:
        fix = f'remove {plugin.path} from "disabledPlugins" in {path}'
        found.append(Finding(NAME, Status.BROKEN, "the plugin is switched off", fix))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="cline",
    tested_version=(3, 0, 76),
    home=home,
    edits=lambda setup: [_plugin().edit()],
    notes=notes,
    hooks=lambda: _plugin().hooks(),
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="run_commands, MCP"),
)
