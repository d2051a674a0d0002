"""Codex: a hook in hooks.json, and direct tool calls in config.toml. The user approves the hook."""

import json
from collections.abc import Iterator
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.codex import EVENT, approval, code_mode, config
from tinyjuice.adapters.codex.hook import NAME
from tinyjuice.adapters.host_settings import last_to_set
from tinyjuice.adapters.payloads import object_at
from tinyjuice.install import commands, hook_table, json_text, settings, toml_text
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, Setup, Status, Switch
from tinyjuice.install.installer import Installer

_KEEP_CODE_MODE = Switch("--keep-code-mode", "leave config.toml alone.", "--no-keep-code-mode")
_APPROVE = 'start `codex` and approve the hook when it says "Hooks need review"'
_PROJECT_FILE = ".codex/hooks.json"
# Keys, the value that stops our hook, and what that means.
_STOPS = (
    (("features", "hooks"), False, "all hooks are switched off"),
    (("allow_managed_hooks_only",), True, "only an administrator's hooks may run"),
)


class Codex(Installer):
    name, title = NAME, "Codex"
    tested_versions = ("0.177.3",)
    covers = Coverage(tools="shell, MCP", repeats="yes")
    project_file = _PROJECT_FILE
    switches = (_KEEP_CODE_MODE,)

    def edits(self, setup: Setup) -> list[Edit]:
        def add_direct_calls(text: str) -> str:
            # A checked-in file must not name one teammate's servers.
            own = list(object_at(toml_text.parse(text), "mcp_servers"))
            return code_mode.add(text, config.all_servers() if setup.scope is Scope.USER else own)

        ours = hook_table.group("^(Bash|mcp__.*)$", commands.line(NAME, setup.scope), timeout=30)
        hook = hook_table.edit(self.path(setup.scope), EVENT, ours)
        direct_calls = Edit(config.path_of(setup.scope), add_direct_calls, code_mode.remove)
        return [hook] if self._keeps_code_mode(setup) else [hook, direct_calls]

    def _keeps_code_mode(self, setup: Setup) -> bool:
        """Without a flag, an earlier install's choice stands. Its files show what that was."""
        is_first = not self.hooks_in(self.path(setup.scope), setup.scope)
        if _KEEP_CODE_MODE.flag in setup.choices or is_first:
            return setup.is_on(_KEEP_CODE_MODE)
        with settings.naming(path := config.path_of(setup.scope)):
            return code_mode.is_kept(settings.text_of(path))

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        return hook_table.installed(path, scope, EVENT)

    def notes(self, setup: Setup) -> list[str]:
        effect = (
            f"With {code_mode.KEY}, the model calls the shell, apply_patch and MCP servers"
            " directly, and can no longer call them from code-mode scripts, where Codex ignores a"
            " hook's view. Install again after you add an MCP server."
        )
        if self._keeps_code_mode(setup):
            effect = "config.toml was left alone. Tools called from scripts get no views."
        elif setup.scope is Scope.PROJECT:
            effect += " Here that list replaces each teammate's own, with or without tinyjuice."
        return [effect, f"Codex skips a new or changed hook until you approve it: {_APPROVE}."]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        item = {"id": "call_0", "aggregated_output": output, "exit_code": 0}
        record = {"payload": {"type": "item_completed", "item": item}}
        (transcript := scratch / "transcript.jsonl").write_text(json.dumps(record) + "\n")
        return {
            "hook_event_name": EVENT,
            "cwd": str(scratch),
            "transcript_path": str(transcript),
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": output,
            "tool_use_id": item["id"],
        }

    def trusts_project(self) -> bool:
        return config.is_project_trusted()

    def findings(self) -> list[Finding]:
        found = [*_switched_off(), *_still_in_scripts()]
        for path in self.paths().values():
            found += hook_table.rivals_in(NAME, path, json_text.read(path), "PreToolUse", EVENT)
        for hook in self.active_hooks():
            in_project = str(config.main_checkout() / _PROJECT_FILE)
            file = approval.users_hooks() if hook.scope is Scope.USER else in_project
            if why := approval.obstacle(file):
                approvals = config.path_of(Scope.USER)
                switch_on = f"remove `enabled = false` from its entry in {approvals}"
                fix = _APPROVE if why == approval.UNAPPROVED else switch_on
                found.append(Finding(NAME, Status.BROKEN, f"the hook in {hook.path} {why}", fix))
        return found


def _switched_off() -> Iterator[Finding]:
    for keys, stopping, message in _STOPS:
        path, value = last_to_set(config.layers(), *keys)
        if path and value is stopping:
            who = "ask its administrator to " if path.parent == config.SYSTEM_DIR else ""
            fix = f"{who}remove `{keys[-1]} = {str(stopping).lower()}`"
            yield Finding(NAME, Status.BROKEN, f"{message}, says {path}", fix)


def _still_in_scripts() -> Iterator[Finding]:
    path, listed = last_to_set(config.layers(), *code_mode.KEYS)
    if names := code_mode.missing(listed, config.all_servers()):
        tools = ", ".join("the shell" if n == code_mode.SHELL_NAMESPACE else n for n in names)
        message = f"code mode: most models call {tools} from scripts, which get no views"
        fix = f"run `tinyjuice install {NAME} {_KEEP_CODE_MODE.opposite}`"
        if path not in (None, config.path_of(Scope.USER)):
            fix = f"add {', '.join(names)} to {code_mode.KEY} in {path}"
        yield Finding(NAME, Status.WARNING, message, fix)


INSTALLER = Codex()
