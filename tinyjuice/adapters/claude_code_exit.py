"""Failed commands in Claude Code, which no hook can replace.

The host's shell writes to a file that the host reads once the shell has ended. An EXIT trap puts
the view into that file. None of this is documented, so on any doubt the file is left alone.
"""

import contextlib
import os
import re
import shlex
import stat

from tinyjuice import deadline, limits, shell
from tinyjuice.adapters.command import Flags, hook_argv
from tinyjuice.adapters.payloads import cap_within, read_saved, view
from tinyjuice.call import ToolCall
from tinyjuice.text import from_bytes, to_bytes

NAME = "claude-code-exit"

_OUTPUT = "/proc/self/fd/1"
# Of a failure the host keeps the first 30,000 characters, and shows the two ends of those.
_KEPT_CHARS, _END_CHARS = 30_000, 5_000
_MARGIN = 200
_MAX_VIEW_CHARS = 2 * _END_CHARS - _MARGIN
# The host takes their status 1 for a success, which the hook sees and which may be longer.
_ANSWERS_WITH_1 = ("grep", "rg", "diff", "find")


def set_trap(session: str, flags: Flags, settings_files: list[str]) -> None:
    """Add the trap to the file that the host's shell runs before each command."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path or not os.path.isdir("/proc/self/fd"):
        return
    hook = hook_argv(NAME, "--program", flags.program, "--session", session)
    hook += ["--kept-chars", str(_kept_chars(settings_files))]
    # A trap that does not call `exit` keeps the status. The braces hide it from `set -x`.
    action = (
        f"{{ __tinyjuice=$?; [ $__tinyjuice = 0 ] || {shlex.join(hook)} --exit-code $__tinyjuice"
        ' <<<"${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}" || true; } 2>/dev/null'
    )
    # A shell has one EXIT trap, and another tool's is left in place.
    line = f'\ncase "$(trap)" in *EXIT*) ;; *) trap {shlex.quote(action)} EXIT ;; esac\n'
    with open(path, "a+b") as file:
        file.seek(0)
        if to_bytes(line) not in file.read():  # a compacted session starts again
            file.write(to_bytes(line))


def _kept_chars(settings_files: list[str]) -> int:
    """How much of a failure the host keeps, which the user may have changed."""
    kept = os.environ.get("BASH_MAX_OUTPUT_LENGTH", "")
    for path in settings_files:
        if found := re.search(r'"bashOutputMaxChars"\s*:\s*(\d+)', read_saved(path)):
            kept = found[1]
    return int(kept) if kept.isdecimal() else _KEPT_CHARS


def answer(script: str, flags: Flags) -> None:
    command, exit_code = _command_in(script), int(flags.value("--exit-code"))
    if command is None or _counts_as_success(command, exit_code):
        return
    if not _is_hosts_file(flags.value("--session")) or _has_other_writer():
        return
    _restore_environment()
    size, output = os.fstat(1).st_size, read_saved(_OUTPUT)
    call = ToolCall("claude-code", "", command=command, cwd=os.getcwd(), program=flags.program)
    call = with_failure(call, output, exit_code, int(flags.value("--kept-chars")))
    if (text := view(call)) is not None and os.fstat(1).st_size == size:
        deadline.lift()
        # Over the old text and then cut, so that a full disk cannot leave the file empty.
        with open(_OUTPUT, "r+b") as file:
            file.write(to_bytes(text))
            file.truncate()


def with_failure(
    call: ToolCall, output: str, exit_code: int, kept_chars: int = _KEPT_CHARS
) -> ToolCall:
    """The call with a failed command's output, the cap on its view, and what the host shows."""
    shown = output[:kept_chars]
    if len(shown) > 2 * _END_CHARS:
        shown = shown[:_END_CHARS] + shown[-_END_CHARS:]
    cap = cap_within(min(kept_chars - _MARGIN, _MAX_VIEW_CHARS), output)
    return call.replace(output=output, exit_code=exit_code, max_chars=cap, host_shows=shown)


def _counts_as_success(command: str, exit_code: int) -> bool:
    last = shell.read(command).commands[-1:]
    return exit_code == 1 and any(stage.program in _ANSWERS_WITH_1 for stage in last)


def _command_in(script: str) -> str | None:
    """The agent's command, which the host's script holds as the argument of its last `eval`."""
    if len(script) > limits.MAX_COMMAND_CHARS:
        return None
    try:
        words = shlex.split(script)
    except ValueError:
        return None
    found = [
        words[n + 1] for n in range(1, len(words) - 1) if words[n - 1 : n + 1] == ["&&", "eval"]
    ]
    return found[-1] if found else None


def _is_hosts_file(session: str) -> bool:
    """After `exec >build.log`, standard output is a file of the user's."""
    status = os.fstat(1)
    own_name = rf"/.*/{re.escape(session)}/tasks/\w+\.output"
    return (
        stat.S_ISREG(status.st_mode)
        and status.st_nlink == 1
        and re.fullmatch(own_name, os.readlink(_OUTPUT)) is not None
    )


def _has_other_writer() -> bool:
    """Whether a child that the command left running still has the file as its output."""
    name, ours = os.readlink(_OUTPUT), (os.getpid(), os.getppid())
    for process in os.listdir("/proc"):
        if process.isdecimal() and int(process) not in ours:
            with contextlib.suppress(OSError):  # it has ended, or is another user's
                if any(os.readlink(f"/proc/{process}/fd/{n}") == name for n in (1, 2)):
                    return True
    return False


def _restore_environment() -> None:
    """The command may have exported another HOME, but `retrieve` will run with the first."""
    with open(f"/proc/{os.getppid()}/environ", "rb") as file:
        pairs = [entry.partition("=") for entry in from_bytes(file.read()).split("\0")]
    os.environ.clear()
    os.environ.update({name: value for name, _, value in pairs if name})
