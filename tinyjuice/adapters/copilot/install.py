"""GitHub Copilot CLI: a file of our own in its hooks folder."""

import copy
import os
import shlex
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.copilot import hook as adapter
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
# For Windows, where the hook cannot see `--deny-tool` and so allows nothing.
_ALLOW_RETRIEVAL = "pass --allow-tool 'shell(tinyjuice:*)', so that the model can retrieve"
_EMPTY = {"version": 1}


def home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").absolute()


def _path() -> Path:
    return home() / "hooks" / "tinyjuice.json"


def _entries(value: Json, event: str) -> list[Json]:
    entries: list[Json] = hook_table.child(hook_table.child(value, "hooks", dict), event, list)
    return entries


def _command(entry: Json) -> str:
    if isinstance(arguments := entry.get("args"), list):
        return shlex.join(map(str, [entry.get("exec"), *arguments]))
    return str(entry.get("bash") or entry.get("powershell"))


def _is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and commands.is_ours(_command(entry))


def _ours(value: Json, event: str) -> list[Json]:
    return list(filter(_is_ours, _entries(copy.deepcopy(value), event)))


def _add(value: Json) -> None:
    value.setdefault("version", 1)
    program, *arguments = commands.personal_argv(NAME)
    handlers: dict[str, Json] = {_EVENT: {"exec": program, "args": arguments}}
    if not commands.POWERSHELL:
        # If this one failed, Copilot would refuse every command. A shell makes sure it does not.
        handlers[adapter.PERMISSION_EVENT] = {"matcher": "bash", "bash": commands.personal(NAME)}
    for event, handler in handlers.items():
        ours = {"type": "command", **handler, "timeoutSec": 30}
        if _ours(value, event) != [ours]:
            entries = _entries(value, event)
            entries[:] = [*(entry for entry in entries if not _is_ours(entry)), ours]


def _remove(value: Json) -> None:
    for event in (_EVENT, adapter.PERMISSION_EVENT):
        if _ours(value, event):
            entries = _entries(value, event)
            entries[:] = [entry for entry in entries if not _is_ours(entry)]
            hook_table.drop_if_empty(value, "hooks", event)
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
    said = [f"In a headless run, {_ALLOW_RETRIEVAL}."] if commands.POWERSHELL else []
    return [*said, "Start a new Copilot CLI session to use it."]


def hooks() -> list[Hook]:
    value = hook_table.read(_path())
    with settings.naming(_path()):
        found = _ours(value, _EVENT)
    return [Hook(_path(), Scope.USER, _command(one), "exec" not in one) for one in found]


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
    with settings.naming(_path()):
        is_allowed = _ours(hook_table.read(_path()), adapter.PERMISSION_EVENT)
    if commands.POWERSHELL:
        message = "a headless run refuses the footer's command"
        found.append(Finding(NAME, Status.TIP, message, _ALLOW_RETRIEVAL))
    elif not is_allowed:
        message = "nothing allows the footer's command, so a headless run may not retrieve"
        found.append(Finding(NAME, Status.WARNING, message, f"run `tinyjuice install {NAME}`"))
    for path in (home() / "settings.json", home() / "config.json"):
        if hook_table.read(path, comments=True).get("disableAllHooks") is True:
            fix = f'remove "disableAllHooks" from {path}'
            found.append(Finding(NAME, Status.BROKEN, "all hooks are switched off", fix))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="copilot",
    tested_version=(1, 0, 102),
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="shell, grep, glob, MCP"),
)
