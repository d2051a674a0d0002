"""Claude Code: hooks and permission rules in settings.json."""

from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import EVENT, checks, entries, install_reads, trap
from tinyjuice.adapters.claude_code.config import NAME
from tinyjuice.adapters.claude_code.entries import FAILURES_SWITCH, READS_SWITCH
from tinyjuice.install import hook_table, json_text
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, SettingsError, Setup
from tinyjuice.install.installer import Installer


class ClaudeCode(Installer):
    name, title, program = NAME, "Claude Code", checks.PROGRAM
    tested_versions = ("2.1.358",)
    scopes = tuple(Scope)
    switches = (FAILURES_SWITCH, READS_SWITCH)

    def path(self, scope: Scope) -> Path:
        return entries.path_of(scope)

    def edits(self, setup: Setup) -> list[Edit]:
        if setup.is_on(FAILURES_SWITCH) and not trap.IS_POSSIBLE:
            raise SettingsError(f"{FAILURES_SWITCH.flag} does not work on Windows")
        return [
            json_text.edit(
                self.path(setup.scope),
                lambda value: entries.put(value, setup),
                lambda value: entries.put(value, None),
            )
        ]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        return hook_table.installed(path, scope, EVENT)

    def notes(self, setup: Setup) -> list[str]:
        said = super().notes(setup)
        if setup.scope is Scope.LOCAL:
            said.append("This entry names a path of yours: do not commit settings.local.json.")
        if not trap.IS_POSSIBLE:
            said.append("On Windows, commands that exit non-zero are left as they are.")
        elif entries.wants_failures(setup, hook_table.read(self.path(setup.scope))):
            said.append(
                "Failed commands get views through an EXIT trap; --no-failures declines it."
            )
        else:
            said.append("Commands that exit non-zero are left as they are; --failures covers them.")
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
        return checks.findings()

    def coverage(self) -> Coverage:
        return checks.coverage()


INSTALLER = ClaudeCode()
