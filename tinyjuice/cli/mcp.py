"""`tinyjuice mcp`. A host starts it, so it loads no typer and prints nothing but the protocol."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import IO, NoReturn

from tinyjuice.base import streams
from tinyjuice.base.text import printable
from tinyjuice.cli import child

_PR_SET_PDEATHSIG = 1


def _command_in(arguments: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(
        "tinyjuice mcp",
        usage="%(prog)s [-- COMMAND...]",
        description="An MCP server on standard input and output, with the tool `retrieve`. Given"
        " the COMMAND of another such server, stand in front of it and compact its tool results.",
    )
    if arguments[:1] == ["--"] and arguments[1:]:
        return arguments[1:]
    if parser.parse_known_args(arguments)[1] or arguments:
        parser.error("write the server's command after --, as in: tinyjuice mcp -- npx SERVER")
    return []


def main(arguments: list[str]) -> NoReturn:
    command = _command_in(arguments)
    # The protocol gets a descriptor of its own: a user's `ml_callback` may print.
    replies = streams.writer(os.dup(child.STDOUT), owns=True)
    os.dup2(child.STDERR, child.STDOUT)
    if command:
        _exit_as(_proxy(command, replies))
    from tinyjuice.mcp import server

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with contextlib.suppress(BrokenPipeError):
        server.serve(sys.stdin.buffer, replies)
    _exit_as(0)


def _proxy(command: list[str], replies: IO[bytes]) -> int:
    try:
        server = subprocess.Popen(
            child.startable(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            preexec_fn=_dying_with_us(),
        )
    except OSError as error:
        print(printable(f"tinyjuice: cannot run {command[0]}: {error.strerror}"), file=sys.stderr)
        return child.StartError(error).status
    child.forward_signals(server)
    # Imported while the server starts.
    from tinyjuice.mcp.relay import Relay

    return Relay(server, sys.stdin.buffer, replies).run()


def _dying_with_us() -> Callable[[], object] | None:
    """SIGKILL cannot be forwarded, but Linux can send it to the server when we die."""
    if sys.platform != "linux":
        return None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _exit_as(status: int) -> NoReturn:
    """A negative status is the signal that the server died of."""
    if status < 0:
        with contextlib.suppress(OSError):  # SIGKILL takes no handler
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    # A normal exit would wait for the thread that still reads standard input.
    os._exit(child.signed(status))
