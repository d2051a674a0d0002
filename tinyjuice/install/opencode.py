"""OpenCode: a plugin file of our own, which runs the hook."""

import json
import os
import re
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters import opencode as adapter
from tinyjuice.install import commands, neighbours, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Scope,
    SettingsError,
    Setup,
    project_root,
)
from tinyjuice.storage import paths

NAME = adapter.NAME

_SIGNATURE = "// Written by `tinyjuice install opencode`"


def home() -> Path:
    return Path(os.environ.get("OPENCODE_CONFIG_DIR") or paths.config_dir(NAME)).absolute()


def _path() -> Path:
    return home() / "plugins" / "tinyjuice.js"


def _add(text: str) -> str:
    if text.strip() and _SIGNATURE not in text:
        raise SettingsError("tinyjuice did not write this file; rename or remove it")
    source = Path(__file__).with_name("opencode_plugin.js").read_text()
    for name, value in (("TOOLS", list(adapter.TOOLS)), ("HOOK", commands.personal_argv(NAME))):
        source = source.replace(f"const {name} = [];", f"const {name} = {json.dumps(value)};", 1)
    return source


def edits(setup: Setup) -> list[Edit]:
    return [Edit(_path(), _add, lambda text: "" if _SIGNATURE in text else text)]


def notes(setup: Setup) -> list[str]:
    return ["Restart OpenCode to use it."]


def hooks() -> list[Hook]:
    with settings.naming(_path()):
        if _SIGNATURE not in (text := settings.text_of(_path())):
            return []
        found = re.search(r"^const HOOK = (\[.*\]);", text, re.MULTILINE)
        try:
            return [Hook(_path(), Scope.USER, commands.line(json.loads(found[1] if found else "")))]
        except (ValueError, TypeError):
            raise SettingsError(f"it was edited; run `tinyjuice install {NAME}`") from None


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
    return neighbours.findings(NAME, files, _path())


INSTALLER = Installer(
    adapter=adapter,
    program="opencode",
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="bash, grep, glob, MCP"),
)
