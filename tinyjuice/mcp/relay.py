"""`tinyjuice mcp -- COMMAND`: carries lines between a client and a server until the server ends.

Threads read the two pipes, so neither side can block the other. The main thread makes the views
and writes all that the client gets, in the order in which it came.
"""

import contextlib
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import IO

from tinyjuice.adapters import Json
from tinyjuice.mcp import wire
from tinyjuice.mcp.conversation import Conversation

# Once the client has gone, the server has this long to end, and as long again after SIGTERM.
GRACE_SECONDS = 10.0
# Once the server has ended, how long to wait for output from children that share its pipe.
_LINGER_SECONDS = 1.0
_QUEUED_LINES = 16


class _End(Enum):
    OUTPUT = auto()
    SERVER = auto()


class Relay:
    def __init__(self, server: subprocess.Popen[bytes], requests: IO[bytes], replies: IO[bytes]):
        self._server, self._requests, self._replies = server, requests, replies
        self._conversation = Conversation()
        # A piece of the server's output, a call of our tool, or an end.
        self._events = queue.Queue[tuple[bytes, bool] | Json | _End](_QUEUED_LINES)
        # Our own answers wait while a very long line of the server's is half written.
        self._held: list[bytes] = []
        self._is_mid_line = False

    def run(self) -> int:
        """Returns the server's status as `Popen` gives it."""
        for task in (self._read_client, self._read_server, self._await_server):
            _start(task)
        ends: set[_End] = set()
        # Only time spent waiting for the server counts, so a slow client still gets all its output.
        wait_left = _LINGER_SECONDS
        while len(ends) < len(_End):
            has_ended, started = _End.SERVER in ends, time.monotonic()
            try:
                event = self._events.get(timeout=max(wait_left, 0) if has_ended else None)
            except queue.Empty:
                break
            wait_left -= time.monotonic() - started if has_ended else 0
            if isinstance(event, _End):
                ends.add(event)
            if event is _End.OUTPUT:
                self._close_replies()
            elif isinstance(event, tuple):
                self._pass_on(*event)
            elif isinstance(event, dict):
                self._held.append(self._conversation.answer(event))
            while self._held and not self._is_mid_line:
                self._write(self._held.pop(0))
        return self._server.wait()

    def _pass_on(self, piece: bytes, is_whole: bool) -> None:
        self._write(self._conversation.from_server(piece) if is_whole else piece)
        self._is_mid_line = not piece.endswith(b"\n")

    def _write(self, data: bytes) -> None:
        if self._replies.closed:
            return
        try:
            self._replies.write(data)
            self._replies.flush()
        except OSError:  # the client has stopped reading
            self._close_replies()
            _start(self._stop_server)

    def _close_replies(self) -> None:
        with contextlib.suppress(OSError):
            self._replies.close()

    def _read_client(self) -> None:
        assert self._server.stdin
        with contextlib.suppress(OSError), self._server.stdin as pipe:
            for piece, is_whole in wire.pieces(self._requests):
                if is_whole and (request := self._conversation.from_client(piece)):
                    self._events.put(request)
                else:
                    pipe.write(piece)
                    pipe.flush()
        self._stop_server()

    def _read_server(self) -> None:
        assert self._server.stdout
        for piece in wire.pieces(self._server.stdout):
            self._events.put(piece)
        self._events.put(_End.OUTPUT)

    def _await_server(self) -> None:
        self._server.wait()
        self._events.put(_End.SERVER)

    def _stop_server(self) -> None:
        for stop in (self._server.terminate, self._server.kill):
            time.sleep(GRACE_SECONDS)
            stop()


def _start(task: Callable[[], None]) -> None:
    threading.Thread(target=task, daemon=True).start()
