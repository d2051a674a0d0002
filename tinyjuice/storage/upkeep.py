"""Removes what has expired. Every call that reaches the engine does this, storing or not."""

import contextlib
import os
import time

from tinyjuice.storage import caches, handover, memory, store

# A process that answers many calls need not look at the disk for each.
_PAUSE_SECONDS = 60
_last_run: dict[str, float] = {}


def run() -> None:
    """Usually this only reads a few file times. Never raises OSError."""
    if abs(time.time() - _last_run.get(store.folder(), 0)) < _PAUSE_SECONDS:
        return
    _last_run[store.folder()] = time.time()
    store.sweep_if_due()
    handover.expire()
    memory.SESSIONS.remove_stale(memory.MAX_AGE_SECONDS)
    for cache in caches.known():
        with contextlib.suppress(OSError):
            _remove_old_formats(os.path.join(cache, memory.FOLDER))


def _remove_old_formats(repeats: str) -> None:
    """Earlier formats of the memory of repeats kept words of commands that could be passwords."""
    for name in set(os.listdir(repeats)) - {memory.FORMAT}:
        import shutil

        shutil.rmtree(os.path.join(repeats, name), ignore_errors=True)
