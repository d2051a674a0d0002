"""Gemini CLI: a hook in settings.json, which may have comments, and a policy for retrieval."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.bare_name import BARE_NAME, BY_NAME
from tinyjuice.adapters.gemini import EVENT
from tinyjuice.adapters.gemini.hook import NAME, TOOLS
from tinyjuice.adapters.gemini.settings import READER, SHELL, Restrictions, turns_off
from tinyjuice.adapters.host_settings import last_to_set
from tinyjuice.install import commands, hook_table, json_text, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Scope,
    SettingsError,
    Setup,
    Status,
)
from tinyjuice.install.installer import Installer

_POLICY_FILE = "policies/tinyjuice.toml"
_SIGNATURE = f"# Written by `tinyjuice install {NAME}`"
# Gemini ranks a user's rule among its own flags. This is above the denial of other commands that
# comes with `--allowed-tools`, at 290, and below `tools.confirmationRequired` and `tools.exclude`.
_PRIORITY = 295


def _policy() -> str:
    retrievals = [f"{program} retrieve" for program in (commands.program(), BARE_NAME)]
    return (
        f"{_SIGNATURE}, which overwrites any change to this file.\n"
        "# It lets the model fetch the original behind a view.\n"
        f'[[rule]]\ntoolName = "{SHELL}"\n'
        f"commandPrefix = {json.dumps(retrievals, ensure_ascii=False)}\n"
        f'decision = "allow"\npriority = {_PRIORITY}\n'
    )


class Gemini(Installer):
    name, title = NAME, "Gemini CLI"
    tested_versions = ("0.72.0",)
    covers = Coverage(tools="shell, grep, glob, MCP; not in sub-agents")
    project_file = ".gemini/settings.json"
    looks_upwards = False

    def edits(self, setup: Setup) -> list[Edit]:
        matcher, name = f"^({'|'.join(TOOLS)}|mcp_.*)$", commands.hook_name(setup.scope)
        command = commands.line(NAME, setup.scope, BY_NAME)
        ours = hook_table.group(matcher, command, name=name, timeout=30_000)
        edit = hook_table.edit(self.path(setup.scope), EVENT, ours, comments=True)

        def add(text: str) -> str:
            added = edit.add(text)
            value = json_text.parse(text, comments=True)
            if isinstance(value.get("tools"), dict) and turns_off(value, READER):
                raise SettingsError(f"`tools` turns {READER} off, and views come through that tool")
            return added

        hook = Edit(edit.path, add, edit.remove)
        # Gemini loads no policy from a project, and `tools.allowed` would deny all other commands.
        policy = settings.own_file(self.home() / _POLICY_FILE, _SIGNATURE, _policy)
        return [hook, policy] if setup.scope is Scope.USER else [hook]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        return hook_table.installed(path, scope, EVENT, comments=True)

    def notes(self, setup: Setup) -> list[str]:
        obstacles = _on_reader(Restrictions(os.getcwd()))
        said = [f"Warning: {one.message}. To get views, {one.fix}." for one in obstacles]
        return [*said, *super().notes(setup)]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        text = f"<untrusted_context>\nOutput: {output}\nProcess Group PGID: 2\n</untrusted_context>"
        # The model has read a file, and now waits for this command.
        calls = [
            {"name": READER, "args": {}, "status": "success"},
            {"name": SHELL, "args": {"command": command}, "status": "scheduled"},
        ]
        transcript = scratch / "tmp/project/chats/session.jsonl"
        transcript.parent.mkdir(parents=True, exist_ok=True)
        transcript.write_text(json.dumps({"toolCalls": calls}) + "\n")
        return {
            "hook_event_name": EVENT,
            "cwd": str(scratch / "project"),
            "transcript_path": str(transcript),
            "tool_name": SHELL,
            "tool_input": {"command": command},
            "tool_response": {"llmContent": text, "returnDisplay": output},
        }

    def sample_environment(self, scratch: Path) -> dict[str, str]:
        """A project's hook makes gaps only if something allows retrieval."""
        if not any(hook.is_shared for hook in self.active_hooks()):
            return {}
        defaults = scratch / "defaults.json"
        defaults.write_text(json.dumps({"tools": {"allowed": [SHELL]}}))
        return {"GEMINI_CLI_SYSTEM_DEFAULTS_PATH": str(defaults)}

    def handover_roots(self) -> list[str]:
        return [str(self.home() / "tmp")]

    def findings(self) -> list[Finding]:
        restrictions, found = Restrictions(os.getcwd()), []
        for path in self.paths().values():
            value = json_text.read(path, comments=True)
            found += hook_table.rivals_in(NAME, path, value, "BeforeTool", EVENT)
        for hook in self.active_hooks():
            if where := restrictions.switches_off(commands.hook_name(hook.scope)):
                fix = f'change "hooksConfig" in {where}'
                found.append(Finding(NAME, Status.BROKEN, "the hook is switched off", fix))
        return [*found, *self._this_folder(restrictions), *_on_reader(restrictions)]

    def _this_folder(self, restrictions: Restrictions) -> Iterator[Finding]:
        path, places = last_to_set(restrictions.settings, "policyPaths")
        if places and Path(_POLICY_FILE).name not in str(places):
            message = "`policyPaths` replaces the folder with the rule that allows retrieval"
            fix = f"add {self.home() / _POLICY_FILE} to it in {path}"
            yield Finding(NAME, Status.WARNING, message, fix)
        checks_trust = last_to_set(restrictions.settings, "security", "folderTrust", "enabled")[1]
        if checks_trust is not False and self._is_distrusted():
            message = "this folder is marked as untrusted, and Gemini runs no hook in such a folder"
            yield Finding(NAME, Status.BROKEN, message, "type /permissions in Gemini to trust it")
        if self.home().resolve().is_relative_to(Path.cwd()):
            message = "started in this folder, Gemini gets no views: its temporary files are in it"
            yield Finding(NAME, Status.WARNING, message, "start it in a project's folder")

    def _is_distrusted(self) -> bool:
        chosen = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
        if chosen in ("true", "false"):
            return chosen == "false"
        usual = self.home() / "trustedFolders.json"
        path = Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual)
        rules = json_text.read(path, comments=True)
        for place in sorted(rules, key=len, reverse=True):  # the longest path decides
            folder = Path(place).parent if rules[place] == "TRUST_PARENT" else Path(place)
            if Path.cwd().is_relative_to(folder.resolve()):
                return bool(rules[place] == "DO_NOT_TRUST")
        return False


def _on_reader(restrictions: Restrictions) -> Iterator[Finding]:
    for path, why in restrictions.on_reader.items():
        message = f"{path} {why}. Views come through that tool, so all output is left as it is"
        yield Finding(NAME, Status.BROKEN, message, f"let {READER} always run")


INSTALLER = Gemini()
