"""Claude Code: hooks and permission rules in settings.json."""

from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import checks, entries, trap
from tinyjuice.adapters.claude_code import exit_hook as claude_code_exit
from tinyjuice.adapters.claude_code import hook as adapter
from tinyjuice.adapters.claude_code import install_reads as reads
from tinyjuice.adapters.claude_code import transcript as transcripts
from tinyjuice.adapters.claude_code.entries import EVENT, FAILURES_SWITCH, READS_SWITCH
from tinyjuice.install import hook_table, json_text
from tinyjuice.install.host import Edit, Hook, Installer, Scope, SettingsError, Setup


def edits(setup: Setup) -> list[Edit]:
    if setup.is_on(FAILURES_SWITCH) and not trap.IS_POSSIBLE:
        raise SettingsError(f"{FAILURES_SWITCH.flag} does not work on Windows")
    return [
        Edit(
            entries.path_of(setup.scope),
            lambda text: json_text.edited(text, lambda value: entries.put(value, setup)),
            lambda text: json_text.edited(text, lambda value: entries.put(value, None)),
        )
    ]


def notes(setup: Setup) -> list[str]:
    said = ["Start a new Claude Code session to use it."]
    if setup.scope is Scope.PROJECT:
        said.append("This entry runs the tinyjuice on PATH, and does nothing where there is none.")
    if setup.scope is Scope.LOCAL:
        said.append("This entry names a path of yours: keep settings.local.json out of commits.")
    if not trap.IS_POSSIBLE:
        said.append("On Windows, commands that exit non-zero are left as they are.")
    elif entries.wants_failures(setup, hook_table.read(entries.path_of(setup.scope))):
        said.append("Failed commands get views through an EXIT trap; --no-failures declines that.")
    else:
        said.append("Commands that exit non-zero are left as they are; --failures covers them too.")
    return said + reads.notes(setup)


def hooks() -> list[Hook]:
    return [
        hook
        for scope, path, value in entries.files()
        for hook in hook_table.installed(path, value, EVENT, scope)
    ]


def sample(command: str, output: str, scratch: Path) -> Json:
    return {
        "hook_event_name": EVENT,
        "cwd": str(scratch),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": output, "stderr": "", "interrupted": False},
    }


INSTALLER = Installer(
    adapter=adapter,
    program=checks.PROGRAM,
    home=entries.home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=checks.findings,
    coverage=checks.coverage,
    scopes=tuple(Scope),
    switches=(FAILURES_SWITCH, READS_SWITCH),
    shell_adapter=claude_code_exit,
    transcripts=transcripts,
)
