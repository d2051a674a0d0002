"""Runs a command as if it stood in our place: same input, same signals, same exit status."""

import contextlib
import errno
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, NoReturn

STDOUT, STDERR = 1, 2

_FORWARDED = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")
_CHUNK_BYTES = 64 * 1024
_POLL_SECONDS = 0.2
_LINGER_SECONDS = 1.0
_QUEUED_CHUNKS = 64


class StartError(Exception):
    def __init__(self, cause: OSError) -> None:
        super().__init__(cause.strerror)
        # As a shell reports it.
        self.status = 127 if isinstance(cause, FileNotFoundError) else 126


def startable(argv: list[str]) -> list[str] | str:
    """What to give `Popen`. Windows finds a script such as `npm.cmd` only by its whole name, and
    runs it through cmd.exe, which takes a bare `&` or `>` in an argument for its own."""
    found = shutil.which(argv[0]) if os.name == "nt" else None
    if found is None or not found.lower().endswith((".cmd", ".bat")):
        return argv
    line = " ".join(map(_quoted_for_cmd, [os.path.normpath(found), *argv[1:]]))
    if "\n" in line or any(name in os.environ for name in re.findall("%([^%:]+)(?=[%:])", line)):
        raise OSError(errno.EINVAL, "cmd.exe would change an argument with %NAME% or a line break")
    return line


def _quoted_for_cmd(word: str) -> str:
    if re.fullmatch(r"[\w@+./:\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def run(argv: list[str], take: Callable[[int, bytes], None] | None, merge: bool) -> int:
    """Gives `take` each piece of output with its stream, and returns the status as a shell would.

    With `merge`, both streams share one pipe, which keeps their order. Without `take`, the command
    writes to our own streams.
    """
    output = subprocess.PIPE if take else None
    errors = subprocess.STDOUT if take and merge else output
    try:
        # Descriptors stay open for `<(...)` and make's job server.
        child = subprocess.Popen(startable(argv), stdout=output, stderr=errors, close_fds=False)
    except OSError as error:
        raise StartError(error) from error
    signalled = forward_signals(child)
    pieces: queue.Queue[tuple[int, bytes]] = queue.Queue(maxsize=_QUEUED_CHUNKS)

    def pump(stream: int, pipe: IO[bytes]) -> None:
        while piece := os.read(pipe.fileno(), _CHUNK_BYTES):
            pieces.put((stream, piece))
        pieces.put((stream, b""))

    pipes = {s: pipe for s, pipe in ((STDOUT, child.stdout), (STDERR, child.stderr)) if pipe}
    for stream_and_pipe in pipes.items():
        threading.Thread(target=pump, args=stream_and_pipe, daemon=True).start()
    while take and pipes:
        # Once stopped, do not wait for the command's own children, which may go on writing.
        if signalled and child.poll() is not None:
            for stream, piece in _last_pieces(pieces):
                take(stream, piece)
            break
        with contextlib.suppress(queue.Empty):
            stream, piece = pieces.get(timeout=_POLL_SECONDS)
            if piece:
                take(stream, piece)
            else:
                pipes.pop(stream).close()
    status = child.wait()
    return 128 - status if status < 0 else status


def _last_pieces(pieces: queue.Queue[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    """What is queued or still in the pipes, gathered first because passing it on may block."""
    found: list[tuple[int, bytes]] = []
    end = time.monotonic() + _LINGER_SECONDS
    with contextlib.suppress(queue.Empty):
        while len(found) < 2 * _QUEUED_CHUNKS and time.monotonic() < end:
            found.append(pieces.get(timeout=_POLL_SECONDS))
    return found


def exit_as(status: int) -> NoReturn:
    """At a terminal, a shell's loop stops on Ctrl-C only if its command dies of the signal."""
    if os.name != "nt" and status == 128 + signal.SIGINT and _owns_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    sys.exit(signed(status))


def signed(status: int) -> int:
    """Windows reports a crash with a 32-bit status that Python can exit with only as a C int."""
    return status - 2**32 if status >= 2**31 else status


def forward_signals(child: subprocess.Popen[bytes]) -> list[int]:
    """Returns a list that collects the signals as they come."""
    received: list[int] = []

    def forward(number: int, frame: object) -> None:
        received.append(number)
        # The terminal has already sent its keys to both of us, and twice often means "abort".
        if not (signal.Signals(number).name in _FROM_KEYBOARD and _owns_terminal()):
            child.send_signal(number)

    for name in _FORWARDED:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), forward)
    return received


def _owns_terminal() -> bool:
    if os.name == "nt":
        return True
    with contextlib.suppress(OSError), open(os.ctermid(), "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
