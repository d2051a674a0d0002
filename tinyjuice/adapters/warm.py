"""`tinyjuice hook HOST --lines`: a hook that stays running, to spare each call the imports.

A line in is a hook's payload. A line out is `{"reply": …}`, with `"last": true` if this process
then ends, or `{"stale": true, "last": true}` if a new process must be asked instead. It works on
one payload at a time: `install/client.js` starts more processes for calls that cannot wait.
"""

import faulthandler
import gc
import os
import sys
import time

from tinyjuice.adapters import hook
from tinyjuice.base import hosts, limits, streams

# Python seldom gives memory back, so the process ends after heavy work. Beside such work a new
# start costs little.
_HEAVY_CPU_SECONDS = 0.25
# The deadline's signal cannot stop a loop in C, and a host that was killed cannot stop us.
_WATCHDOG_SECONDS = 2 * limits.HOOK_DEADLINE_SECONDS


class _LoadedCode:
    """The files of the imported modules, so that an upgrade is noticed."""

    def __init__(self) -> None:
        self._modules: set[str] = set()
        self._stamps: dict[str, object] = {}

    def note_imports(self) -> None:
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            path = getattr(sys.modules.get(name), "__file__", None)
            if path and name.partition(".")[0] not in sys.stdlib_module_names:
                self._stamps[path] = _stamp(path)

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def serve(host: str, flags: list[str]) -> None:
    """Answer until the input ends, as it does when the host exits or is killed."""
    # The replies get a descriptor of their own, since a user's `ml_callback` may print.
    replies = streams.writer(os.dup(sys.stdout.fileno()), owns=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    code = _LoadedCode()
    code.note_imports()
    is_last = False
    while not is_last and (payload := sys.stdin.buffer.readline()).endswith(b"\n"):
        if host in hosts.HOSTS and hosts.HOSTS[host].needs_no_work(payload, flags):
            line = '{"reply":null}'
        elif is_last := code.has_changed():
            line = '{"stale":true,"last":true}'
        else:
            buffer = bytearray(payload)
            del payload
            reply, is_last = _work(host, buffer, flags)
            code.note_imports()
            line = f'{{"reply":{reply or "null"},"last":{"true" if is_last else "false"}}}'
        replies.write(f"{line}\n".encode())
        replies.flush()


def _work(host: str, payload: bytearray, flags: list[str]) -> tuple[str | None, bool]:
    """The reply, and whether this process should end after it."""
    started, cpu_before = time.monotonic(), time.process_time()
    faulthandler.dump_traceback_later(_WATCHDOG_SECONDS, exit=True)
    gc.disable()
    reply = hook.reply_to(host, payload, flags)
    gc.enable()
    faulthandler.cancel_dump_traceback_later()
    is_heavy = time.process_time() - cpu_before > _HEAVY_CPU_SECONDS
    # Work that a deadline cut off may have left a thread running, or a cache half filled.
    may_be_cut_off = time.monotonic() - started >= limits.ML_DEADLINE_SECONDS
    return reply and reply.rstrip(), is_heavy or may_be_cut_off
