"""Readers of the hosts' transcripts. Each turns one file's records into the events of `events`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, runtime_checkable

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.base import hosts
from tinyjuice.reports.transcripts.events import Event


class RecordReader(Protocol):
    """Reads one file's records, in order. It builds calls with its host's adapter."""

    def context_of(self, record: Json) -> str:
        """Which model context of the file the record belongs to."""

    def events(self, record: Json) -> Iterator[Event]: ...


class Transcripts(Protocol):
    """What `adapters/HOST/transcript.py` provides, for a host whose history we can read."""

    @property
    def Reader(self) -> Callable[[Path, Flags], RecordReader]: ...

    def folders(self) -> list[Path]:
        """Where the host keeps its transcripts."""

    def recognises(self, record: Json) -> bool: ...


@runtime_checkable
class OtherFormat(Protocol):
    """What that module also provides if its host's history is not in JSON lines."""

    # The names of such files in the host's folders.
    PATTERN: str

    def stored_records(self, path: Path, opening: bytes) -> Iterator[Json] | None:
        """The records of the file that starts with these bytes, or None if it is another kind."""


def readers() -> dict[str, Transcripts]:
    modules = {host: hosts.module_name(host, "transcript") for host in hosts.HOSTS}
    return {host: import_module(module) for host, module in modules.items() if find_spec(module)}
