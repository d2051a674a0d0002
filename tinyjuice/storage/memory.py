"""What one model context has been shown, as checksums of lines.

Format 3 is `repeats/v3/SESSION/AGENT` in the cache, a line for each result with the fields of
`Result`, separated by tabs. It is only a cache: whatever cannot be read counts as never shown.
"""

import contextlib
import os
import time
import zlib
from array import array
from collections.abc import Callable, Iterable

from tinyjuice.base.record import Record
from tinyjuice.storage import files, paths

FOLDER, FORMAT = "repeats", "v3"
# Hosts also drop old tool results without telling hooks, so only recent ones are trusted.
MAX_AGE_SECONDS = 30 * 60
MAX_LINES = 30_000
# Each line has two checksums of eight digits.
_BYTES_PER_LINE = 16
_FINGERPRINT_DIGITS = 5


class Result(Record):
    # When the model got its lines. If some were behind a reference, when it first got those.
    when: float
    # What a reference calls it: printable, and safe to keep on disk.
    name: str
    # Tells a rerun from another call with the same name. See `Memory.fingerprint`.
    fingerprint: str
    # The host's id of the call, or "".
    call_id: str
    # Its lines as they were shown, and the same without line numbers or signs if they had any.
    lines: "array[int]"
    bare_lines: "array[int]"
    # As `Draft.failed_tests`.
    failed_tests: tuple[str, ...] | None = None


def checksums(lines: Iterable[str]) -> "array[int]":
    return array("I", (zlib.crc32(line.encode("utf-8", "surrogatepass")) for line in lines))


class Memory:
    """Lasts as long as the process. `StoredMemory` lasts between hooks."""

    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        self.clock = clock or time.time
        # The call being answered. If two of our hooks run on it, the other may have added it.
        self.call_id = ""
        self._salt = ""
        # Whether the model still has the result of a call, where a host can lose some.
        self.still_has: Callable[[str], bool] | None = None
        # What `reads/seen.py` notes of each file, in a rehearsal.
        self.files: dict[str, object] = {}
        self._results: list[Result] = []

    def recall(self) -> list[Result]:
        """The results that the model surely has, newest first, up to `MAX_LINES` in all."""
        recent, room, oldest = [], MAX_LINES, self.clock() - MAX_AGE_SECONDS
        for result in reversed(self._load()):
            if (room := room - len(result.lines)) < 0:
                break
            if result.when >= oldest and not (self.call_id and result.call_id == self.call_id):
                recent.append(result)
        return [one for one in recent if not self.still_has or self.still_has(one.call_id)]

    def fingerprint(self, command: str) -> str:
        """Too short to confirm a guessed password, and salted with the context's unstored id."""
        return _digest(f"{self._salt}\0{command}")[:_FINGERPRINT_DIGITS]

    def add(self, result: Result) -> None:
        self._results.append(result)

    def _load(self) -> list[Result]:
        return self._results


class Sessions:
    """A folder in the cache that has a folder for each session."""

    def __init__(self, *names: str) -> None:
        self._names = names

    @property
    def root(self) -> str:
        return os.path.join(paths.cache_dir(), *self._names)

    def folder_of(self, context: str) -> str:
        return os.path.join(self.root, _digest(context.partition("/")[0]))

    def file_of(self, context: str, *about: str) -> str:
        return os.path.join(self.folder_of(context), _digest("\0".join((context, *about))))

    def remove_stale(self, max_age: float) -> None:
        """A folder that was changed lately is in use, so its files are not looked at."""
        cutoff = time.time() - max_age
        for name in files.names_in(self.root):
            with contextlib.suppress(OSError):
                if os.path.getmtime(folder := os.path.join(self.root, name)) < cutoff:
                    _remove_older(folder, cutoff)


SESSIONS = Sessions(FOLDER, FORMAT)


class StoredMemory(Memory):
    def __init__(
        self,
        context: str,
        call_id: str | None = None,
        still_has: Callable[[str], bool] | None = None,
    ) -> None:
        """`context` is "SESSION", or "SESSION/AGENT" in a sub-agent."""
        super().__init__()
        self.call_id, self.still_has = _field(call_id or ""), still_has
        self._salt = context
        self._path = SESSIONS.file_of(context)

    def add(self, result: Result) -> None:
        fields = [f"{result.when:.0f}", result.name, result.fingerprint, result.call_id]
        fields += [result.lines.tobytes().hex(), result.bare_lines.tobytes().hex()]
        if result.failed_tests is not None:
            fields += ["failed", *map(_field, result.failed_tests)]
        record = ("\t".join(fields) + "\n").encode()
        with contextlib.suppress(OSError):
            # Parallel hooks cannot tear one append. A file that is too long starts again.
            if files.append(self._path, record) > 2 * MAX_LINES * _BYTES_PER_LINE:
                files.write_atomic(self._path, record)

    def _load(self) -> list[Result]:
        results = []
        with contextlib.suppress(OSError), open(self._path, "rb") as file:
            for record in file.read().split(b"\n")[:-1]:
                with contextlib.suppress(ValueError):
                    when, name, fingerprint, call, lines, bare, *tests = record.decode().split("\t")
                    sums = array("I", bytes.fromhex(lines)), array("I", bytes.fromhex(bare))
                    failed = tuple(tests[1:]) if tests else None
                    results.append(Result(float(when), name, fingerprint, call, *sums, failed))
        return results


def forget(session: str) -> None:
    """The model no longer has this session's results, nor do its sub-agents."""
    _remove_older(SESSIONS.folder_of(session), float("inf"))


def forget_all() -> None:
    """Some model has lost its results, and its session is not known."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(SESSIONS.root):
            _remove_older(os.path.join(SESSIONS.root, name), float("inf"))


def _digest(name: str) -> str:
    return files.digest(name.encode("utf-8", "surrogatepass"))


def _field(text: str) -> str:
    return text if text.isprintable() else ascii(text)[1:-1]


def _remove_older(folder: str, cutoff: float) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(folder):
            with contextlib.suppress(FileNotFoundError):
                if os.path.getmtime(path := os.path.join(folder, name)) < cutoff:
                    os.unlink(path)
    with contextlib.suppress(OSError):  # still in use
        os.rmdir(folder)
