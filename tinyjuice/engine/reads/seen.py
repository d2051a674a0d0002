"""What one model context got of each file that it read.

Format 1 is `reads/v1/SESSION/FILE` in the cache, the fields of `Seen` as JSON. It is only a
cache: a note that cannot be read counts as none.
"""

import contextlib
import json
import os
import time
from typing import Self

from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.base.text import to_bytes
from tinyjuice.storage import files, memory
from tinyjuice.storage.memory import Memory, StoredMemory

# As long as Claude Code keeps a conversation that could be resumed.
_KEPT_SECONDS = 30 * 24 * 3600
_SESSIONS = memory.Sessions("reads", "v1")


class Seen(Record):
    # A file that has been asked for whole is not outlined again.
    was_asked_whole: bool = False
    # Whether the last read of it left lines out, in which case the next one is exact.
    was_cut: bool = False
    # The last call that read it.
    call_id: str = ""
    # Of the original, if a read of it was cut.
    token: str = ""
    # The first and the last line that an outline stood for, and no read has shown since.
    unseen: tuple[int, int] | None = None
    # Whether a Write over it has been stopped.
    was_warned: bool = False

    def after_reading(self, first: int, last: int, is_whole: bool) -> Self:
        if self.unseen is None or is_whole:
            return self.replace(unseen=None)
        low, high = self.unseen
        low, high = last + 1 if first <= low <= last else low, high
        high = first - 1 if first <= high <= last else high
        return self.replace(unseen=(low, high) if low <= high else None)


class Notes:
    """Each file's `Seen`, kept in memory for `replay`. `StoredNotes` keeps them between hooks."""

    def __init__(self, kept: dict[str, object]) -> None:
        self._kept = kept

    def get(self, path: str) -> Seen | None:
        found = self._kept.get(path)
        return found if isinstance(found, Seen) else None

    def put(self, path: str, seen: Seen) -> None:
        self._kept[path] = seen


class StoredNotes(Notes):
    def __init__(self, context: str, max_age: float = _KEPT_SECONDS) -> None:
        """`context` is as `Reader.context`."""
        self._context = context
        self._max_age = max_age

    def get(self, path: str) -> Seen | None:
        return _load(_SESSIONS.file_of(self._context, path), self._max_age)

    def put(self, path: str, seen: Seen) -> None:
        """A failure is not caught: a read must not be cut unless the next can be whole."""
        if not os.path.isdir(_SESSIONS.folder_of(self._context)):
            _SESSIONS.remove_stale(_KEPT_SECONDS)
        _save(_SESSIONS.file_of(self._context, path), seen)


def of(call: ToolCall, shown: Memory | None) -> Notes:
    if shown is not None and not isinstance(shown, StoredMemory):
        return Notes(shown.files)
    if call.reader.context:
        return StoredNotes(call.reader.context)
    # Conversations in one folder then share notes, which at worst gives one of them a whole file.
    return StoredNotes(files.digest(to_bytes(f"{call.host} {call.cwd}")), memory.MAX_AGE_SECONDS)


def forget(session: str) -> None:
    """The model has lost its reads. What it never saw of a file, it has still not seen."""
    folder = _SESSIONS.folder_of(session)
    for name in files.names_in(folder):
        path = os.path.join(folder, name)
        with contextlib.suppress(OSError):
            if (seen := _load(path, _KEPT_SECONDS)) and seen.unseen:
                _save(path, seen.replace(was_asked_whole=False))
            else:
                os.unlink(path)


def _load(path: str, max_age: float) -> Seen | None:
    with contextlib.suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
        if os.path.getmtime(path) > time.time() - max_age:
            seen = Seen(**json.load(file))
            return seen.replace(unseen=seen.unseen and tuple(seen.unseen))
    return None


def _save(path: str, seen: Seen) -> None:
    files.write_atomic(path, json.dumps(vars(seen)).encode())
