"""Failed commands in Claude Code, whose output no settings hook can replace.

The host's shell writes to a file that the host reads once the shell has ended. An EXIT trap puts
the view into that file. None of this is documented, so on any doubt the file is left alone.
"""

import json
import os
import shlex

from tinyjuice import shell
from tinyjuice.adapters.claude_code import config, footer, trap
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import cap_within, read_saved, view
from tinyjuice.base import deadline, limits
from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.text import to_bytes
from tinyjuice.storage import store

NAME = trap.HOOK

# Of a failure the host keeps the first 30,000 characters, and shows the two ends of those.
_KEPT_CHARS, _END_CHARS = config.DEFAULT_SHELL_CHARS, 5_000
_MARGIN = 200
_MAX_VIEW_CHARS = 2 * _END_CHARS - _MARGIN
# The host counts status 1 from these as a success. PostToolUse then gives the output its view,
# under the larger cap of a success.
_ANSWERS_WITH_1 = ("grep", "rg", "diff", "find")


def answer(script: str, flags: Flags) -> None:
    from tinyjuice.adapters.claude_code import output_file  # Windows lacks a module that it uses

    command, exit_code = _command_in(script), int(flags.value("--exit-code"))
    if command is None or _counts_as_success(command, exit_code):
        return
    _restore_environment(flags.value("--environment"))
    session = flags.value("--session")
    if (path := output_file.find(session)) is None or output_file.has_other_writer(path):
        return
    # Opened before the view is made: if a sandbox refuses this, no saving may enter the ledger.
    descriptor = output_file.open_for_writing(path)
    size, output = os.fstat(descriptor).st_size, read_saved(path)
    can_retrieve = not flags.has("--lossless") and _may_store()
    reader = Reader(program=footer.program_for(session, flags), can_retrieve=can_retrieve)
    call = ToolCall(
        config.NAME, "", command=command, cwd=os.getcwd(), session=session, reader=reader
    )
    text = view(with_failure(call, output, exit_code, int(flags.value("--kept-chars"))))
    if text is not None and os.fstat(descriptor).st_size == size:
        deadline.lift()
        output_file.rewrite(descriptor, to_bytes(text))


def _may_store() -> bool:
    """In the host's sandbox the store is read-only, unless the user has allowed it."""
    try:
        store.probe()
    except OSError:
        return False
    return True


def with_failure(
    call: ToolCall, output: str, exit_code: int, kept_chars: int = _KEPT_CHARS
) -> ToolCall:
    """The call with a failed command's output, the cap on its view, and what the host shows."""
    shown = output[:kept_chars]
    if len(shown) > 2 * _END_CHARS:
        shown = shown[:_END_CHARS] + shown[-_END_CHARS:]
    cap = cap_within(min(kept_chars - _MARGIN, _MAX_VIEW_CHARS), output)
    return call.replace(exit_code=exit_code).with_output(output, max_chars=cap, host_shows=shown)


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


def _restore_environment(saved: str) -> None:
    """The command may have exported another HOME, but `retrieve` will run with the first."""
    if saved:
        for name in [name for name in os.environ if name.startswith(trap.VARIABLES)]:
            del os.environ[name]
        os.environ.update(json.loads(saved))
