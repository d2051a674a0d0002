"""Readers of the hosts' transcripts. Each turns one file's records into the events of `events`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.reports.transcripts.events import Event


class RecordReader(Protocol):
    """Reads one file's records, in order. It builds calls with its host's adapter."""

    def context_of(self, record: Json) -> str:
        """Which model context of the file the record belongs to."""

    def events(self, record: Json) -> Iterator[Event]: ...


class Transcripts(Protocol):
    """What `reports/transcripts/NAME.py` provides. The host's `Installer` names the module."""

    @property
    def Reader(self) -> Callable[[Path, Flags], RecordReader]: ...

    def folders(self) -> list[Path]:
        """Where the host keeps its transcripts, as files of JSON lines."""

    def recognises(self, record: Json) -> bool: ...
