"""Finds transcripts, and reads each as a stream of events."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import orjson

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.base import limits
from tinyjuice.reports.transcripts import OtherFormat, readers
from tinyjuice.reports.transcripts.events import Event

_OPENING_BYTES = 64
_MAX_RECORD_BYTES = limits.MAX_INPUT_BYTES
_MALFORMED = (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError)


def default_folders() -> list[Path]:
    return [folder for host in readers().values() for folder in host.folders()]


def transcripts_in(places: Iterable[Path]) -> list[Path]:
    """Each file once. Folders are searched at every depth."""
    patterns = [
        "*.jsonl",
        *(one.PATTERN for one in readers().values() if isinstance(one, OtherFormat)),
    ]
    found = (
        sorted(path for pattern in patterns for path in place.rglob(pattern))
        if place.is_dir()
        else [place]
        for place in places
    )
    return list(
        dict.fromkeys(path.resolve() for paths in found for path in paths if path.is_file())
    )


class Reading:
    """Reads files, and counts what it could not. `advance` is told of each number of bytes read."""

    def __init__(self, advance: Callable[[int], None] = lambda size: None, failures: bool = True):
        self._readers, self._advance = readers(), advance
        self._flags = Flags(() if failures else ("--no-failures",))
        self.transcripts = self.unreadable_lines = 0
        # For each file that gave nothing, why.
        self.skipped_files: dict[str, str] = {}

    def events(self, path: Path) -> Iterator[tuple[str, float, Event]]:
        """Each event of a transcript, after its model context and its time. Raises OSError."""
        readers = {host: host.Reader(path, self._flags) for host in self._readers.values()}
        recognised, unreadable, when = False, 0, 0.0
        for line in self._records(path):
            try:
                record = _parsed(line) if isinstance(line, bytes) else line
                reader = next((r for host, r in readers.items() if host.recognises(record)), None)
                if reader is None:
                    continue
                recognised = True
                if "timestamp" in record:
                    when = datetime.fromisoformat(record["timestamp"]).timestamp()
                events = [(reader.context_of(record), when, e) for e in reader.events(record)]
            except _MALFORMED:
                unreadable += 1
                continue
            yield from events
        self.unreadable_lines += unreadable
        self.transcripts += recognised
        if not recognised:
            hosts = " or ".join(self._readers)
            why = f"no line of it is a JSON record of a conversation in {hosts}"
            self.skipped_files[str(path)] = why

    def _records(self, path: Path) -> Iterator[bytes | Json]:
        """A line is not yet parsed, so that a bad one costs only itself."""
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
        for host in self._readers.values():
            if isinstance(host, OtherFormat) and (records := host.stored_records(path, opening)):
                try:
                    yield from records
                except _MALFORMED:
                    raise OSError("it is cut short or damaged") from None
                self._advance(path.stat().st_size)
                return
        yield from self._lines(path)

    def _lines(self, path: Path) -> Iterator[bytes]:
        """A line past the limit comes cut short, which makes it unreadable."""
        with path.open("rb") as file:
            starts_line = True
            while piece := file.readline(_MAX_RECORD_BYTES):
                self._advance(len(piece))
                if starts_line and piece.strip():
                    yield piece
                starts_line = piece.endswith(b"\n")


def _parsed(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # it refuses the lone surrogates that Node writes
        return json.loads(line)
