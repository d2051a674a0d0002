"""Kilo Code CLI: OpenCode's plugin, with a part that lets the agent retrieve."""

import os
from pathlib import Path

from tinyjuice.adapters.kilo import hook as adapter
from tinyjuice.adapters.opencode import install as opencode
from tinyjuice.adapters.opencode.hook import TOOLS
from tinyjuice.install import commands, neighbours
from tinyjuice.install.host import Finding, Installer, Setup, project_root
from tinyjuice.install.plugin import Plugin
from tinyjuice.storage import paths

NAME = adapter.NAME

_SETTINGS = ("kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc")


def home() -> Path:
    return Path(os.environ.get("KILO_CONFIG_DIR") or paths.config_dir(NAME)).absolute()


def _plugin() -> Plugin:
    constants = {"TOOLS": list(TOOLS), "RETRIEVAL": f"{commands.program()} retrieve *"}
    return Plugin(
        NAME,
        home() / "plugins" / "tinyjuice.js",
        ("opencode/plugin.js", "kilo/plugin.js"),
        constants,
    )


def notes(setup: Setup) -> list[str]:
    allowed = f"The plugin lets the agent run `{commands.program()} retrieve` without asking."
    return [allowed, "Restart Kilo to use it."]


def findings() -> list[Finding]:
    root = project_root()
    folders = (home(), Path(paths.config_dir(NAME)), root / ".kilo", root / ".kilocode")
    files = [file for folder in folders for file in sorted(folder.glob("plugin*/*.[jt]s"))]
    files += [folder / name for folder in (*folders, root) for name in _SETTINGS]
    return neighbours.findings(NAME, files, _plugin().path) + _plugin().findings()


INSTALLER = Installer(
    adapter=adapter,
    program="kilo",
    tested_version=(7, 7, 9),
    home=home,
    edits=lambda setup: [_plugin().edit()],
    notes=notes,
    hooks=lambda: _plugin().hooks(),
    sample=lambda *call: {"host": NAME} | opencode.sample(*call),
    findings=findings,
    coverage=opencode.INSTALLER.coverage,
)
