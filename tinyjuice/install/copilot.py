"""GitHub Copilot CLI: a file of our own in its hooks folder."""

import copy
import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters import copilot as adapter
from tinyjuice.install import commands, hook_table, json_text, neighbours, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Scope,
    Setup,
    Status,
    project_root,
)

NAME = adapter.NAME

_EVENT = "postToolUse"
_SHELL = "powershell" if commands.POWERSHELL else "bash"
_EMPTY = {"version": 1}


def home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").absolute()


def _path() -> Path:
    return home() / "hooks" / "tinyjuice.json"


def _entries(value: Json) -> list[Json]:
    entries: list[Json] = hook_table.child(hook_table.child(value, "hooks", dict), _EVENT, list)
    return entries


def _is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and commands.is_ours(entry.get(_SHELL))


def _add(value: Json) -> None:
    value.setdefault("version", 1)
    ours = {"type": "command", _SHELL: commands.personal(NAME), "timeoutSec": 30}
    entries = _entries(value)
    if list(filter(_is_ours, entries)) != [ours]:
        entries[:] = [*(entry for entry in entries if not _is_ours(entry)), ours]


def _remove(value: Json) -> None:
    if any(map(_is_ours, _entries(copy.deepcopy(value)))):
        _entries(value)[:] = [entry for entry in _entries(value) if not _is_ours(entry)]
        hook_table.drop_if_empty(value, "hooks", _EVENT)
        if value == _EMPTY:
            value.clear()


def edits(setup: Setup) -> list[Edit]:
    return [
        Edit(
            _path(),
            lambda text: json_text.edited(text, _add),
            lambda text: json_text.edited(text, _remove),
        )
    ]


def notes(setup: Setup) -> list[str]:
    return ["Start a new Copilot CLI session to use it."]


def hooks() -> list[Hook]:
    value = hook_table.read(_path())
    with settings.naming(_path()):
        return [Hook(_path(), Scope.USER, one[_SHELL]) for one in filter(_is_ours, _entries(value))]


def sample(command: str, output: str, scratch: Path) -> Json:
    text = f"{output}\n<shellId: 0 completed with exit code 0>"
    return {
        "cwd": str(scratch),
        "toolName": "bash",
        "toolArgs": {"command": command},
        "toolResult": {"resultType": "success", "textResultForLlm": text},
    }


def findings() -> list[Finding]:
    folders = (_path().parent, project_root() / ".github/hooks")
    files = [file for folder in folders for file in sorted(folder.glob("*.json"))]
    found = neighbours.findings(NAME, files, _path())
    for path in (home() / "settings.json", home() / "config.json"):
        if hook_table.read(path, comments=True).get("disableAllHooks") is True:
            fix = f'remove "disableAllHooks" from {path}'
            found.append(Finding(NAME, Status.BROKEN, "all hooks are switched off", fix))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="copilot",
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="shell, grep, glob, MCP"),
)
