"""GitHub Copilot CLI: a file of our own in its hooks folder."""

import copy
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.copilot import EVENT
from tinyjuice.adapters.copilot.hook import NAME, PERMISSION_EVENT
from tinyjuice.adapters.payloads import list_at
from tinyjuice.install import commands, hook_table, json_text, settings
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, Setup, Status, project_root
from tinyjuice.install.installer import Installer

# For Windows, where the hook cannot see `--deny-tool` and so allows nothing.
_ALLOW_RETRIEVAL = "pass --allow-tool 'shell(tinyjuice:*)', so that the model can retrieve"
_EMPTY = {"version": 1}


def _entries(value: Json, event: str) -> list[Json]:
    entries: list[Json] = json_text.child(json_text.child(value, "hooks", dict), event, list)
    return entries


def _ours(value: Json, event: str) -> list[Json]:
    return list(filter(hook_table.is_ours, _entries(copy.deepcopy(value), event)))


def _handlers(scope: Scope) -> dict[str, Json]:
    line = commands.line(NAME, scope)
    # If this hook failed, Copilot would refuse every command. A shell makes sure it does not.
    permission = {PERMISSION_EVENT: {"matcher": "bash", "bash": line}}
    if scope is Scope.PROJECT:
        return {EVENT: {"bash": line, "powershell": line}} | permission
    program, *arguments = commands.argv(NAME, scope)
    views: dict[str, Json] = {EVENT: {"exec": program, "args": arguments}}
    return views if commands.POWERSHELL else views | permission


def _add(value: Json, scope: Scope) -> None:
    value.setdefault("version", 1)
    for event, handler in _handlers(scope).items():
        ours = {"type": "command", **handler, "timeoutSec": 30}
        if _ours(value, event) != [ours]:
            entries = _entries(value, event)
            entries[:] = [*(entry for entry in entries if not hook_table.is_ours(entry)), ours]


def _remove(value: Json) -> None:
    for event in (EVENT, PERMISSION_EVENT):
        if _ours(value, event):
            entries = _entries(value, event)
            entries[:] = [entry for entry in entries if not hook_table.is_ours(entry)]
            json_text.drop_if_empty(value, "hooks", event)
            if value == _EMPTY:
                value.clear()


class Copilot(Installer):
    name, title = NAME, "Copilot CLI"
    tested_versions = ("1.0.102",)
    covers = Coverage(tools="shell, grep, glob, MCP")
    project_file = ".github/hooks/tinyjuice.json"
    neighbours = ("hooks/*.json",)

    def edits(self, setup: Setup) -> list[Edit]:
        path = self.path(setup.scope)
        return [json_text.edit(path, lambda value: _add(value, setup.scope), _remove)]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        value = json_text.read(path)
        with settings.naming(path):
            return [hook_table.hook_of(path, scope, entry) for entry in _ours(value, EVENT)]

    def notes(self, setup: Setup) -> list[str]:
        said = [f"In a headless run, {_ALLOW_RETRIEVAL}."] if commands.POWERSHELL else []
        return [*said, *super().notes(setup)]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        text = f"{output}\n<shellId: 0 completed with exit code 0>"
        return {
            "cwd": str(scratch),
            "toolName": "bash",
            "toolArgs": {"command": command},
            "toolResult": {"resultType": "success", "textResultForLlm": text},
        }

    def _own_settings(self) -> list[Path]:
        return [self.home() / "settings.json", self.home() / "config.json"]

    def trusts_project(self) -> bool:
        values = (json_text.read(path, comments=True) for path in self._own_settings())
        folders = (str(folder) for value in values for folder in list_at(value, "trustedFolders"))
        return any(Path.cwd().is_relative_to(Path(folder).resolve()) for folder in folders)

    def findings(self) -> list[Finding]:
        found = []
        if commands.POWERSHELL:
            message = "a headless run refuses the footer's command"
            found.append(Finding(NAME, Status.TIP, message, _ALLOW_RETRIEVAL))
        in_project = sorted(project_root().glob(".github/copilot/settings*.json"))
        for path in (
            *self._own_settings(),
            *in_project,
            *(one.path for one in self.active_hooks()),
        ):
            if json_text.read(path, comments=True).get("disableAllHooks") is True:
                fix = f'remove "disableAllHooks" from {path}'
                found.append(Finding(NAME, Status.BROKEN, "hooks are switched off", fix))
        return found


INSTALLER = Copilot()
