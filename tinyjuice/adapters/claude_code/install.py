"""Claude Code: hooks and permission rules in settings.json, and our plugin.

The hooks are written even where the plugin loads, because mods can be turned off by a flag, an
administrator or the host's maker. A running mod takes the hooks on tools over.
"""

from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import (
    EVENT,
    checks,
    config,
    entries,
    install_plugin,
    install_reads,
    trap,
)
from tinyjuice.adapters.claude_code.config import NAME
from tinyjuice.adapters.claude_code.entries import FAILURES_SWITCH, READS_SWITCH
from tinyjuice.install import ageing, hook_table, json_text
from tinyjuice.install.doctor import trial
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, Setup, Status
from tinyjuice.install.installer import Installer


class ClaudeCode(Installer):
    name, title, program = NAME, "Claude Code", config.PROGRAM
    tested_versions = ("2.1.358",)
    scopes = tuple(Scope)
    looks_upwards = False
    switches = (FAILURES_SWITCH, READS_SWITCH, ageing.SWITCH)

    def path(self, scope: Scope) -> Path:
        return entries.path_of(scope)

    def edits(self, setup: Setup) -> list[Edit]:
        hooks = json_text.edit(
            self.path(setup.scope),
            lambda value: entries.put(value, setup),
            lambda value: entries.put(value, None),
        )
        plugin = install_plugin.edits(checks.settings()) if setup.scope is Scope.USER else []
        return [hooks, *plugin, *ageing.edits(setup)]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        return hook_table.installed(path, scope, EVENT)

    def hooks(self) -> list[Hook]:
        if (written := super().hooks()) or not install_plugin.marketplace_file(checks.settings()):
            return written
        return [install_plugin.hook(checks.settings(), [])]

    def notes(self, setup: Setup) -> list[str]:
        said = super().notes(setup)
        if setup.scope is Scope.LOCAL:
            said.append("This entry names a path of yours: do not commit settings.local.json.")
        if not entries.wants_failures(setup, json_text.read(self.path(setup.scope))):
            said.append("Commands that exit non-zero are left as they are; --failures covers them.")
        elif trap.IS_POSSIBLE:
            said.append("Failed commands get views by an EXIT trap; --no-failures declines that.")
        if obstacle := install_plugin.obstacle(checks.settings()):
            said.append(f"Only the plugin can age a conversation, and {obstacle.why}.")
        else:
            said.append(ageing.offer("/tinyjuice"))
        return said + install_reads.notes(setup)

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        return {
            "hook_event_name": EVENT,
            "cwd": str(scratch),
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": {"stdout": output, "stderr": "", "interrupted": False},
        }

    def findings(self) -> list[Finding]:
        return [*self._plugin_findings(), *checks.findings()]

    def _plugin_findings(self) -> list[Finding]:
        has_hooks = bool(super().hooks())
        if obstacle := install_plugin.obstacle(checks.settings()):
            status = Status.TIP if has_hooks else Status.BROKEN
            effect = "so there are views but no ageing" if has_hooks else "and no hook is set"
            message = f"the plugin does not load, {effect}: {obstacle.why}"
            return [Finding(NAME, status, message, obstacle.fix)]
        if not has_hooks:
            return []  # `hooks` has then put the plugin on trial
        own = [
            hook
            for hook in self.active_hooks()
            if hook.scope is Scope.USER and not hook.needs_shell
        ]
        found = trial.run(self, install_plugin.hook(checks.settings(), own), is_obstructed=False)
        # If the mod's process fails, the mod leaves the work to the hooks.
        return [found if found.status is Status.OK else replace(found, status=Status.WARNING)]

    def coverage(self) -> Coverage:
        return checks.coverage()


INSTALLER = ClaudeCode()
