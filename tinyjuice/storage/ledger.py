"""A local record of what the hooks did: metadata only. docs/savings.md describes format 1.

Whoever records has first asked the policy whether the ledger is on.
"""

import contextlib
import json
import os
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import FAULTS, Reason
from tinyjuice.base.text import to_bytes
from tinyjuice.base.types import CompressOutput
from tinyjuice.shell import family
from tinyjuice.storage import files, paths, store
from tinyjuice.view import tokens

if TYPE_CHECKING:
    from tinyjuice.storage.ledger_entries import Entry

MAX_BYTES = 16 * 1024 * 1024
_SEGMENT_BYTES = 1024 * 1024
# Full segments are named by their time in digits, so this name sorts after them all.
_CURRENT = "current.jsonl"
MAX_GAPS = 2000
_FAILED_CLAIMS = "failed-claims"
_LONGEST_REASON = 120
_RECENT_SECONDS = 7 * 24 * 3600
_SAMPLES, _SAMPLE_CHARS = 64, 4096


def folder() -> str:
    return os.path.join(paths.state_dir(), "ledger", "v1")


def record(call: ToolCall, result: CompressOutput, seconds: float) -> None:
    """Enter one call. Never raises."""
    with contextlib.suppress(Exception):
        _enter_call(call, result, seconds)


def record_fault(host: str, reason: str) -> None:
    """Enter a hook's fault, for `doctor`. Never raises."""
    with contextlib.suppress(Exception):
        named = reason if reason.partition(":")[0] in FAULTS else Reason.FAULT.detailed(reason)
        _append(host=host, reason=_without_quotations(named))


def record_failed_claims(host: str, compressor: str, counts: dict[str, int]) -> None:
    """Enter how many claims of each kind failed the audit, for `doctor`. Never raises.

    The entry has no family, so no release counts it as a result.
    """
    claims = tuple((kind, count) for kind, count in counts.items() if count)
    if claims:
        with contextlib.suppress(Exception):
            _append(host=host, reason=_FAILED_CLAIMS, compressor=compressor, claims=claims)


def record_ageing(host: str, size: int, freed: int, originals: list[str]) -> None:
    """Enter one ageing of a conversation of `size` tokens. Never raises.

    The entry has no family, so no release counts it as a result.
    """
    with contextlib.suppress(Exception):
        named = tuple(dict.fromkeys(originals))
        _append(host=host, reason=Reason.AGED, before=size, after=size - freed, originals=named)


def _enter_call(call: ToolCall, result: CompressOutput, seconds: float) -> None:
    before = _estimate(call.output if call.reader.host_shows is None else call.reader.host_shows)
    originals: tuple[str, ...] = (result.ccr_token,) if result.ccr_token else ()
    if result.reason == Reason.RETRIEVAL and not originals:
        originals = _asked_for(call.asked_token or call.command or "")
    _append(
        host=call.host,
        reason=Reason.COMPRESSED if result.applied else _without_quotations(result.reason),
        family=family.of(call),
        session=call.session and _session_mark(call.session),
        rule=result.rule_id or "",
        compressor=result.compressor,
        kind=result.content_kind.value,
        original_bytes=result.original_bytes,
        before=before,
        after=_estimate(result.text) if result.applied else before,
        microseconds=round(seconds * 1e6),
        lossy=result.lossy,
        originals=originals,
        gaps=result.gaps[:MAX_GAPS],
    )


def _session_mark(session: str) -> str:
    return f"{zlib.crc32(to_bytes(session)):08x}"


def saved_in(session: str, since: float) -> int:
    """The tokens that views saved in a conversation which began at `since`, less its retrievals."""
    saved, mark = 0, f'"session":"{_session_mark(session)}"'.encode()
    for path in segments():
        with contextlib.suppress(OSError):
            lines = files.read(path).split(b"\n") if os.path.getmtime(path) >= since else []
            for line in lines:
                if mark in line and line.endswith(b"}"):
                    entry = json.loads(line)
                    before = 0 if entry["reason"] == Reason.RETRIEVAL else entry.get("before", 0)
                    saved += before - entry.get("after", 0)
    return saved


def _estimate(text: str) -> int:
    """A huge text is sampled, so that keeping accounts never holds up a hook."""
    if len(text) <= 2 * _SAMPLES * _SAMPLE_CHARS:
        return tokens.estimate(text)
    starts = range(0, len(text), len(text) // _SAMPLES)
    sample = "".join(text[start : start + _SAMPLE_CHARS] for start in starts)
    return tokens.estimate(sample) * len(text) // len(sample)


def _without_quotations(reason: str) -> str:
    """Only a fault keeps its detail, and only up to where it may quote a value or a path."""
    code = reason.partition(":")[0]
    words = (reason if code in FAULTS else code)[:_LONGEST_REASON].split(" ")
    plain = takewhile(lambda word: all(c.isalnum() or c in "-_.,:" for c in word), words)
    return " ".join(plain).rstrip(" ,:")


def _asked_for(command: str) -> tuple[str, ...]:
    """The tokens in a command. A long number that names no original is just an argument."""
    numbers = "".join(char if char.isdigit() else " " for char in command).split()
    found = dict.fromkeys(filter(store.is_token, numbers))
    return tuple(token for token in found if store.holds(token))


def _append(**given: object) -> None:
    """The names are those of `Entry`."""
    fields = {"time": int(time.time())} | {name: value for name, value in given.items() if value}
    # The line feed comes first, so that a write torn by a full disk spoils no later entry.
    # orjson would take longer to import than a hook spends here.
    line = "\n" + json.dumps(fields, separators=(",", ":"))
    current = os.path.join(folder(), _CURRENT)
    if files.append(current, line.encode()) < _SEGMENT_BYTES:
        return
    # The name is unique, so hooks that get here together cannot overwrite each other's segment.
    # Windows renames and deletes no open file: then a later hook does it.
    os.rename(current, os.path.join(folder(), f"{time.time_ns():020}-{os.getpid()}.jsonl"))
    room = MAX_BYTES - _SEGMENT_BYTES
    for path in segments():
        with contextlib.suppress(FileNotFoundError, PermissionError):
            room -= os.path.getsize(path)
            if room < 0:
                os.unlink(path)


def segments() -> list[str]:
    """Newest first."""
    try:
        names = [name for name in os.listdir(folder()) if name.endswith(".jsonl")]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(folder(), name) for name in sorted(names, reverse=True)]


def is_full(segment: str) -> bool:
    """Whether hooks have stopped writing to it."""
    return os.path.basename(segment) != _CURRENT


def read(written_since: float = 0) -> "Iterator[Entry | None]":
    """Every entry, newest first, with None for each damaged line. Raises OSError if unreadable.

    Segments that were last written before `written_since` are passed over.
    """
    for path in segments():
        with contextlib.suppress(FileNotFoundError):
            if os.path.getmtime(path) >= written_since:
                yield from read_segment(path)


def read_segment(path: str) -> "Iterator[Entry | None]":
    """As `read`, for one segment."""
    from tinyjuice.storage import ledger_entries

    try:
        return ledger_entries.newest_first(files.read(path))
    except FileNotFoundError:  # a hook has just renamed or dropped it
        return iter(())


def recent(seconds: int) -> "Iterator[Entry]":
    """The entries of the last `seconds`, newest first."""
    start = time.time() - seconds
    return (entry for entry in read(start) if entry and entry.time >= start)


def recent_faults() -> list[str]:
    """One line for each kind of fault in the last week, the latest first."""
    counts: Counter[tuple[str, str]] = Counter()
    latest: dict[tuple[str, str], int] = {}
    try:
        for entry in recent(_RECENT_SECONDS):
            if entry.is_fault:
                counts[entry.host, entry.reason] += 1
                latest.setdefault((entry.host, entry.reason), entry.time)
    except OSError as error:
        return [f"the ledger in {folder()} cannot be read: {error.strerror}"]
    return [
        f"{host}: {reason} ({f'{count} times, last' if count > 1 else 'once,'} at "
        f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(latest[host, reason]))})"
        for (host, reason), count in counts.items()
    ]


def recent_failed_claims() -> str | None:
    """One line on the claims that failed the audit in the last week, if any did."""
    counts: Counter[str] = Counter()
    with contextlib.suppress(OSError):  # `recent_faults` reports it
        for entry in recent(_RECENT_SECONDS):
            counts.update({f"{kind} by {entry.compressor}": n for kind, n in entry.claims})
    if not counts:
        return None
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
    return f"claims that failed in the last week, whose lines were shown instead: {kinds}"
