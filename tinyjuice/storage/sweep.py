"""Keeping a store within its age and its size, a little in each hook.

A sweep lists the folder, looks at each file, and then deletes. A hook that runs out of time leaves
the remaining work in the file `sweeping`, for the next. Hooks may do the same work twice, or lose
each other's progress, but a file is only ever deleted if it is as the sweep saw it.
"""

import contextlib
import os
import time
from collections.abc import Callable

from tinyjuice.storage import files

_TALLY, _STAMP, _PROGRESS = "tally", "swept", "sweeping"
_PROGRESS_FORMAT = "1"
_DAY = 24 * 3600
_ABANDONED_WRITE_SECONDS = 3600
_SECONDS_A_HOOK = 0.05
# A hook handles at least this many files, so that a sweep ends even on a slow disk.
_FILES_A_HOOK = 200

# A sweep leaves this share of the cap free. Each write appends to the tally file in proportion to
# its size, so the tally's length tells a hook when that room is used up, without a listing.
_SLACK = 0.1
_TALLY_FULL = 10_000


def noted_ttl(root: str, default: int) -> int:
    """The age limit under which hooks last swept this store."""
    try:
        return int(files.read(os.path.join(root, _STAMP)))
    except (OSError, ValueError):
        return default


class Sweep:
    """Removes what is older than `ttl` seconds, then the oldest above `cap`. 0 means no bound."""

    def __init__(
        self, root: str, is_token: Callable[[str], bool], ttl: int, cap: int, spare: str = ""
    ) -> None:
        self._root, self._is_token = root, is_token
        self._ttl, self._cap, self._spare = ttl, cap, spare
        self._unseen: list[str] = []
        # Each is "NANOSECONDS SIZE NAME". They stay text, since most hooks only pass them on.
        self._seen: list[str] = []
        self._doomed: list[str] = []
        self._removed: list[int] = []

    def after_writing(self, size: int) -> None:
        """Note that this many bytes were stored, and advance."""
        share = size / (self._cap * _SLACK) if self._cap else 0
        marks = min(int(share * _TALLY_FULL) + 1, _TALLY_FULL)
        self.advance(is_full=files.append(self._path(_TALLY), b"." * marks) >= _TALLY_FULL)

    def advance(self, is_full: bool = False) -> None:
        """Do a hook's share of any sweep that is due."""
        if not self._resume():
            if not is_full and self._is_recent():
                return
            files.write_atomic(self._path(_TALLY), b"")
            files.write_atomic(self._path(_STAMP), str(self._ttl).encode())
            self._unseen = self.own_files()
        until, done = time.monotonic() + _SECONDS_A_HOOK, 0
        while self._step(int(self._cap * (1 - _SLACK))):
            if (done := done + 1) >= _FILES_A_HOOK and time.monotonic() >= until:
                self._suspend()
                return
        self._close()

    def finish(self) -> list[int]:
        """A whole sweep. Returns the sizes of the originals that went."""
        self._unseen = self.own_files()
        while self._step(self._cap):
            pass
        self._close()
        return self._removed

    def own_files(self) -> list[str]:
        """Originals, bookkeeping and unfinished writes. Anything else in the folder is not ours."""
        try:
            return list(filter(self._is_own, os.listdir(self._root)))
        except FileNotFoundError:
            return []

    def _is_own(self, name: str) -> bool:
        stem = files.name_behind(name)
        return self._is_token(stem) or stem in (_TALLY, _STAMP, _PROGRESS)

    def _path(self, name: str) -> str:
        return os.path.join(self._root, name)

    def _is_recent(self) -> bool:
        """Whether a sweep began within a day and within the age limit, and wrote that limit."""
        try:
            # The stamp lies in the future if the clock was set back.
            age = abs(time.time() - os.path.getmtime(self._path(_STAMP)))
        except FileNotFoundError:
            return False
        return age < min(_DAY, self._ttl or _DAY) and noted_ttl(self._root, -1) >= 0

    def _resume(self) -> bool:
        try:
            version, *parts = files.read(self._path(_PROGRESS)).decode("ascii").split("\n")
            unseen, seen, doomed = (part.split(",") if part else [] for part in parts)
        except (FileNotFoundError, ValueError):
            return False
        if version != _PROGRESS_FORMAT:
            return False
        self._unseen, self._seen, self._doomed = unseen, seen, doomed
        return True

    def _suspend(self) -> None:
        parts = map(",".join, (self._unseen, self._seen, self._doomed))
        files.write_atomic(self._path(_PROGRESS), "\n".join((_PROGRESS_FORMAT, *parts)).encode())

    def _close(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            files.remove(self._path(_PROGRESS))

    def _step(self, cap: int) -> bool:
        """Returns whether there was anything left to do."""
        if not (self._unseen or self._seen or self._doomed):
            return False
        # Another sweep took the file, Windows has it open, or the progress file is damaged.
        with contextlib.suppress(OSError, ValueError, IndexError):
            if self._unseen:
                self._look_at(self._unseen.pop())
            elif self._seen:
                self._choose(cap)
            else:
                self._remove(self._doomed.pop())
        return True

    def _look_at(self, name: str) -> None:
        if not self._is_own(name):
            return
        path = self._path(name)
        stat = os.stat(path)
        age = time.time() - stat.st_mtime
        if age < -_DAY:  # a file dated in the future would never expire
            os.utime(path)
            stat = os.stat(path)
        if self._is_token(name):
            self._seen.append(f"{stat.st_mtime_ns:020} {stat.st_size} {name}")
        elif files.name_behind(name) != name and age > _ABANDONED_WRITE_SECONDS:
            os.unlink(path)

    def _choose(self, cap: int) -> None:
        seen, self._seen = sorted(self._seen), []
        total = sum(int(row.split(" ", 2)[1]) for row in seen)
        oldest = f"{time.time_ns() - self._ttl * 10**9:020}" if self._ttl else ""
        for row in seen:
            if row >= oldest and not 0 < cap < total:
                break
            _, size, name = row.split(" ")
            if name != self._spare:
                total -= int(size)
                self._doomed.append(row)
        self._doomed.reverse()

    def _remove(self, row: str) -> None:
        """Delete a file unless a hook has stored it again meanwhile, for a new view's footer."""
        nanoseconds, size, name = row.split(" ")
        path = self._path(name)
        if not self._is_token(name) or os.stat(path).st_mtime_ns != int(nanoseconds):
            return
        aside = files.temporary_name(path)
        os.rename(path, aside)
        if os.stat(aside).st_mtime_ns != int(nanoseconds):
            os.replace(aside, path)
            return
        os.unlink(aside)
        self._removed.append(int(size))
