"""Results from the hosts' transcripts as ledger entries, so that `discover` needs no ledger."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tinyjuice.base import deadline
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import HOOK_FLOOR
from tinyjuice.engine import pipeline
from tinyjuice.reports.transcripts import files
from tinyjuice.reports.transcripts.events import Returned
from tinyjuice.shell import family
from tinyjuice.storage.ledger_entries import Entry
from tinyjuice.storage.memory import Memory
from tinyjuice.view import markers, tokens

# Only the newest conversations are read, which takes seconds where all of them could take minutes.
_MAX_BYTES = 64 * 2**20


def newest_transcripts(start: float) -> list[Path]:
    """Those in the hosts' own folders that have changed since `start`."""
    found = []
    for path in files.transcripts_in(files.default_folders()):
        with contextlib.suppress(OSError):  # a host may have just removed it
            found.append((path.stat().st_mtime, path.stat().st_size, path))
    newest, room = [], _MAX_BYTES
    for changed, size, path in sorted(found, reverse=True):
        if changed >= start and room > 0:
            newest.append(path)
            room -= size
    return newest


def entries(paths: Iterable[Path], start: float, in_ledger: Iterable[Entry]) -> Iterator[Entry]:
    """What a hook would enter today for each command's result that the ledger does not have."""
    known = {_identity(entry) for entry in in_ledger}
    for when, call in _commands_run(paths):
        # A transcript need not give times.
        is_in_period = not 0 < when < start
        if is_in_period and (entry := _entry(call, when)) and _identity(entry) not in known:
            yield entry


def _identity(entry: Entry) -> tuple[str, str, int]:
    return entry.host, entry.family, entry.original_bytes


def _commands_run(paths: Iterable[Path]) -> Iterator[tuple[float, ToolCall]]:
    """Each once, though a forked conversation repeats them, and none that is a view already."""
    reading = files.Reading()
    seen: set[int] = set()
    for path in paths:
        with contextlib.suppress(OSError):
            for _, when, event in reading.events(path):
                if not isinstance(event, Returned) or len(event.shown) < HOOK_FLOOR:
                    continue
                key = hash((event.identity, event.shown))
                if key not in seen and markers.disarm_footers(event.shown) == event.shown:
                    seen.add(key)
                    yield from ((when, call) for call in event.hooked if call.command)


def _entry(call: ToolCall, when: float) -> Entry | None:
    try:
        with deadline.enforced():
            result = pipeline.rehearse(call, Memory())
    except Exception:  # a hook would leave this output alone too
        return None
    before = tokens.estimate(call.reader.host_shows or call.output)
    return Entry(
        time=int(when),
        host=call.host,
        reason=result.reason,
        family=family.of(call),
        rule=result.rule_id or "",
        compressor=result.compressor,
        kind=result.content_kind.value,
        original_bytes=result.original_bytes,
        before=before,
        after=tokens.estimate(result.text) if result.applied else before,
    )
