"""Hermes: a plugin folder of our own. The user switches it on, with Hermes's command."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.hermes import hook as adapter
from tinyjuice.adapters.hermes import plugin as hermes_plugin
from tinyjuice.install import commands, hook_table, settings
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Installer, Scope, Setup, Status

NAME = adapter.NAME

_ENABLE = "hermes plugins enable tinyjuice"
_MANIFEST = "name: tinyjuice\ndescription: Compact, recoverable views of large output\n"
# The list as Hermes writes it, with an item on each line, or as people do, on one line.
_ENABLED = re.compile(
    r"""^plugins:.*\n(?:[ \t#].*\n|\n)*?[ \t]+enabled:(.*(?:\n[ \t]*(?:[-#].*)?(?=\n|\Z))*)""",
    re.MULTILINE,
)


def home() -> Path:
    local = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    usual = Path(local, "hermes") if local else Path.home() / ".hermes"
    return Path(os.environ.get("HERMES_HOME") or usual).absolute()


def _folder() -> Path:
    return home() / "plugins" / "tinyjuice"


def edits(setup: Setup) -> list[Edit]:
    argv = commands.personal_argv(NAME, powershell=False)
    files = {
        hermes_plugin.HOOK_FILE: lambda: json.dumps({"argv": argv}),
        "__init__.py": lambda: Path(hermes_plugin.__file__).read_text("utf-8"),
        "plugin.yaml": lambda: _MANIFEST,
    }
    return [settings.own_file(_folder() / name, "tinyjuice", text) for name, text in files.items()]


def hooks() -> list[Hook]:
    argv = hook_table.read(path := _folder() / hermes_plugin.HOOK_FILE).get("argv")
    return [Hook(path, Scope.USER, shlex.join(argv), needs_shell=False)] if argv else []


def sample(command: str, output: str, scratch: Path) -> Json:
    call = {"backend": "local", "tool_call_id": "sample", "args": {"command": command}}
    result = json.dumps({"output": output, "exit_code": 0})
    return {"host": NAME, "cwd": str(scratch), **call, "result": result}


def findings() -> list[Finding]:
    with settings.naming(path := home() / "config.yaml"):
        listed = _ENABLED.search(re.sub("\r\n?", "\n", settings.text_of(path)))
    enabled = re.sub("#.*", "", listed[1]) if listed else ""
    if "tinyjuice" in re.findall(r"\w[\w/-]*", enabled):
        return hook_table.rivals_in(NAME, path, enabled)
    return [Finding(NAME, Status.BROKEN, "the plugin is not switched on", f"run `{_ENABLE}`")]


INSTALLER = Installer(
    adapter=adapter,
    program="hermes",
    tested_version=(0, 19, 0),
    home=home,
    edits=edits,
    notes=lambda setup: [f"Hermes loads only the plugins that you switch on: run `{_ENABLE}`."],
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="terminal outside scripts"),
)
