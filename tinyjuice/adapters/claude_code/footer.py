"""Whether the agent that gets a view can run the footer's command, and how that is spelled."""

import os
import re
import shlex

from tinyjuice.adapters import Json, bare_name
from tinyjuice.adapters.claude_code import config_dir, context, tools
from tinyjuice.adapters.claude_code.config import Settings
from tinyjuice.adapters.command import Flags, for_powershell
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.call import ToolCall

_PATH_LINE = b"\nexport PATH="
# A word that bash, zsh and PowerShell all take as plain text. PowerShell has curly quotes too.
_INERT_WORD = r"""(?:[\w.,:=/+-]|'[^'‘-‟\n]*'|"(?:[^"‘-‟$`\\\n]|\\[\w.|()\[\]])*")++"""


def for_reader(call: ToolCall, payload: Json, flags: Flags, settings: Settings) -> ToolCall:
    program = retrieval_program(payload, flags, settings)
    return call.with_reader(program=program) if program else call.with_reader(can_retrieve=False)


def retrieval_program(payload: Json, flags: Flags, settings: Settings) -> str | None:
    """How this agent runs tinyjuice, or None if it cannot."""
    if (shell := _shell_of(payload)) is None:
        return None
    program = spelled_for(shell, program_for(text_at(payload, "session_id") or "", flags))
    return program if program and may_retrieve(program, shell, settings) else None


def spellings(shell: str, flags: Flags) -> list[str]:
    """Each way in which a hook with these flags may name the program."""
    programs = (flags.program, *[bare_name.BARE_NAME] * flags.has(bare_name.BY_NAME))
    return [spelled for program in programs if (spelled := spelled_for(shell, program))]


def is_lone_retrieval(command: str, shell: str, flags: Flags) -> bool:
    """Whether the command is a footer's, with any flags and nothing that a shell would act on."""
    program = "|".join(map(re.escape, spellings(shell, flags)))
    pattern = rf"({program}) retrieve \d+( +{_INERT_WORD})*"
    return bool(program) and shell in tools.SHELLS and bool(re.fullmatch(pattern, command.strip()))


def may_retrieve(program: str, shell: str, settings: Settings) -> bool:
    """False if a deny rule or the sandbox would stop the footer's command."""
    for rule in settings.texts("permissions", "deny"):
        if any(covers_retrieval(rule, one, shell) for one in (program, bare_name.BARE_NAME)):
            return False
    if not settings.each("sandbox"):
        return True
    from tinyjuice.adapters.claude_code import sandbox

    return not (sandbox.is_on(settings) and sandbox.unreadable(settings))


def covers_retrieval(rule: str, program: str, shell: str = "Bash") -> bool:
    """Whether a permission rule matches the footer's command."""
    if rule == shell:
        return True
    if not (rule.startswith(f"{shell}(") and rule.endswith(")")):
        return False
    pattern = re.sub(r"\\([\\()])", r"\1", rule[len(shell) + 1 : -1])
    pieces = re.sub(r":\*$", " *", pattern).split("*")
    return re.fullmatch(".*".join(map(re.escape, pieces)), f"{program} retrieve 1") is not None


def spelled_for(shell: str, program: str) -> str | None:
    """The program as this shell needs it. None if no permission rule could match that spelling,
    as with a path that needs escapes in PowerShell."""
    if shell != "PowerShell":
        return program
    return None if "`" in (spelled := for_powershell(program)) else spelled


def _shell_of(payload: Json) -> str | None:
    """The name of a shell tool that this agent has."""
    if (name := text_at(payload, "tool_name")) in tools.SHELLS:
        return name
    offered = context.tools_offered(context.path_of(payload))
    if offered is not None:
        return next((shell for shell in tools.SHELLS if shell in offered), None)
    has_every_tool = text_at(payload, "agent_type") in (None, "general-purpose")
    return tools.SHELLS[0] if has_every_tool else None


def program_for(session: str, flags: Flags) -> str:
    """The bare name if the agent's shell surely finds this installation by it."""
    return bare_name.program(flags, lambda script: _shell_finds(session, script))


def _shell_finds(session: str, script: str) -> bool:
    """The host's shell takes PATH from a snapshot, then runs files that hooks and users wrote."""
    own_file = os.environ.get("CLAUDE_ENV_FILE", "")
    for path in [*_files_in("session-env", session), *filter(os.path.isfile, [own_file])]:
        with open(path, "rb") as file:
            # Any line could change PATH, by way of a program such as direnv.
            if any(line.strip() and b"__tinyjuice" not in line for line in file):
                return False
    if not (snapshots := _files_in("shell-snapshots")):
        return True
    with open(max(snapshots, key=os.path.getmtime), "rb") as file:
        line = file.read().rpartition(_PATH_LINE)[2].partition(b"\n")[0]
    return bare_name.finds("".join(shlex.split(os.fsdecode(line))), script)


def _files_in(*names: str) -> list[str]:
    folder = os.path.join(config_dir(), *names)
    return [entry.path for entry in os.scandir(folder)] if os.path.isdir(folder) else []
