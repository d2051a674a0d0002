"""Whether the agent that gets a view can run the footer's command, and how that is spelled."""

import os
import shlex

from tinyjuice.adapters import Json, bare_name
from tinyjuice.adapters.claude_code import config_dir, tools
from tinyjuice.adapters.claude_code import context as transcript
from tinyjuice.adapters.claude_code.config import Settings
from tinyjuice.adapters.command import Flags, for_powershell
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.call import ToolCall

_PATH_LINE = b"\nexport PATH="


def for_reader(call: ToolCall, payload: Json, flags: Flags, settings: Settings) -> ToolCall:
    shell = _shell_of(payload)
    if shell is None or is_walled_off(settings):
        return call.with_reader(can_retrieve=False)
    program = spelled_for(shell, program_for(text_at(payload, "session_id") or "", flags))
    return call.with_reader(program=program) if program else call.with_reader(can_retrieve=False)


def spelled_for(shell: str, program: str) -> str | None:
    """None if no rule could allow it. In PowerShell none matches a path with escapes or quotes."""
    if shell != "PowerShell":
        return program
    return None if "`" in (spelled := for_powershell(program)) else spelled


def is_walled_off(settings: Settings) -> bool:
    """Whether the sandbox keeps a command from our program or our store."""
    if not settings.each("sandbox"):
        return False
    from tinyjuice.adapters.claude_code import sandbox

    return sandbox.is_on(settings) and bool(sandbox.unreadable(settings))


def _shell_of(payload: Json) -> str | None:
    """The name of a shell tool that this agent has."""
    if (name := text_at(payload, "tool_name")) in tools.SHELLS:
        return name
    offered = transcript.tools_offered(transcript.path_of(payload))
    if offered is not None:
        return next((shell for shell in tools.SHELLS if shell in offered), None)
    has_every_tool = text_at(payload, "agent_type") in (None, "general-purpose")
    return tools.SHELLS[0] if has_every_tool else None


def program_for(session: str, flags: Flags) -> str:
    """The bare name if the agent's shell surely finds this installation by it."""
    return bare_name.program(flags, lambda script: _shell_finds(session, script))


def _shell_finds(session: str, script: str) -> bool:
    """The shell takes its PATH from a snapshot, and then runs files that hooks and users write."""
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
