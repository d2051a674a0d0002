"""What one model context has been shown, as checksums of lines.

Format 1 is `repeats/v1/SESSION/AGENT` in the cache, a line for each result: time, source and
checksums, separated by tabs. It is only a cache: whatever cannot be read counts as never shown.
"""

import contextlib
import hashlib
import os
import time
import zlib
from array import array
from collections.abc import Iterable

from tinyjuice.repeats import gutters
from tinyjuice.storage import files, paths

# Hosts also drop old tool results without telling hooks, so only recent ones are trusted.
MAX_AGE_SECONDS = 30 * 60
MAX_LINES = 30_000
_HEX_PER_LINE = 8
_SOURCE_CHARS = 40

Shown = tuple[str, "array[int]"]


def checksums(lines: Iterable[str]) -> "array[int]":
    return array("I", (zlib.crc32(line.encode("utf-8", "surrogatepass")) for line in lines))


class Memory:
    """Lasts as long as the process. `StoredMemory` lasts between hooks."""

    def __init__(self) -> None:
        self._results: list[Shown] = []

    def recall(self) -> list[Shown]:
        """Each result's source and lines, newest first, up to `MAX_LINES` in all."""
        recent, room = [], MAX_LINES
        for source, sums in reversed(self._load()):
            if (room := room - len(sums)) < 0:
                break
            recent.append((source, sums))
        return recent

    def remember(self, source: str, lines: list[str]) -> None:
        """Note that the model got these lines, in this order, from a command or a tool."""
        if len(lines) <= MAX_LINES:
            texts, breaks = gutters.strip(lines)
            for spelling in (texts, lines) if breaks else (lines,):
                self._save((_short(source), checksums(spelling)))

    def _load(self) -> list[Shown]:
        return self._results

    def _save(self, result: Shown) -> None:
        self._results.append(result)


class StoredMemory(Memory):
    def __init__(self, context: str) -> None:
        """`context` is "SESSION", or "SESSION/AGENT" in a sub-agent."""
        self._path = os.path.join(_session_folder(context.partition("/")[0]), _file_name(context))

    def _load(self) -> list[Shown]:
        results, oldest = [], time.time() - MAX_AGE_SECONDS
        with contextlib.suppress(OSError), open(self._path, "rb") as file:
            for record in file.read().split(b"\n")[:-1]:
                with contextlib.suppress(ValueError):
                    when, source, sums = record.decode().split("\t")
                    if float(when) >= oldest:
                        results.append((source, array("I", bytes.fromhex(sums))))
        return results

    def _save(self, result: Shown) -> None:
        record = f"{time.time():.0f}\t{result[0]}\t{result[1].tobytes().hex()}\n".encode()
        with contextlib.suppress(OSError):
            if not os.path.exists(self._path):
                _remove_stale_sessions()
            # One append is safe beside parallel hooks. Starting afresh only forgets.
            if files.append(self._path, record) > 3 * MAX_LINES * _HEX_PER_LINE:
                files.write_atomic(self._path, record)


def forget(session: str) -> None:
    """The model no longer has this session's results, nor do its sub-agents."""
    _remove_older(_session_folder(session.partition("/")[0]), float("inf"))


def _short(source: str) -> str:
    words = " ".join(source[: _SOURCE_CHARS * 4].split())
    plain = "".join(char for char in words if char.isprintable() and char not in "`[]")
    return plain if len(plain) <= _SOURCE_CHARS else f"{plain[:_SOURCE_CHARS]}…"


def _file_name(name: str) -> str:
    return hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _root() -> str:
    return os.path.join(paths.cache_dir(), "repeats", "v1")


def _session_folder(session: str) -> str:
    return os.path.join(_root(), _file_name(session))


def _remove_stale_sessions() -> None:
    with contextlib.suppress(FileNotFoundError):
        for name in os.listdir(_root()):
            _remove_older(os.path.join(_root(), name), time.time() - MAX_AGE_SECONDS)


def _remove_older(folder: str, cutoff: float) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(folder):
            with contextlib.suppress(FileNotFoundError):
                if os.path.getmtime(path := os.path.join(folder, name)) < cutoff:
                    os.unlink(path)
    with contextlib.suppress(OSError):  # still in use
        os.rmdir(folder)
