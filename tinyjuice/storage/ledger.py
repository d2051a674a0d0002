"""A local record of what the hooks did: metadata only. docs/savings.md describes format 1."""

import contextlib
import json
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat, takewhile
from typing import Any, NamedTuple

from tinyjuice.call import ToolCall
from tinyjuice.reasons import FAULTS, Reason
from tinyjuice.shell import family
from tinyjuice.storage import files, paths, store
from tinyjuice.types import CompressOutput
from tinyjuice.view import tokens

MAX_BYTES = 16 * 1024 * 1024
_SEGMENT_BYTES = 1024 * 1024
# Full segments are named by their time in digits, so this name sorts after them all.
_CURRENT = "current.jsonl"
MAX_GAPS = 2000
_FAILED_CLAIMS = "failed-claims"
_LONGEST_REASON = 120
_RECENT_SECONDS = 7 * 24 * 3600
# Lines are read in batches that fit the processor's cache.
_BATCH_LINES = 128
_SAMPLES, _SAMPLE_CHARS = 64, 4096
# No time, size or line number that we write comes near this, and any date below it can be printed.
_LARGEST_NUMBER = 10**10


class Entry(NamedTuple):
    time: int
    host: str
    reason: str
    family: str = ""
    rule: str = ""
    compressor: str = "none"
    kind: str = ""
    original_bytes: int = 0
    # Estimated tokens that the model gets without us, and with us.
    before: int = 0
    after: int = 0
    microseconds: int = 0
    lossy: bool = False
    # The token of this view, or those that this retrieval asked for.
    originals: tuple[str, ...] = ()
    gaps: tuple[tuple[int, int], ...] = ()
    # How many claims of each kind failed the audit.
    claims: tuple[tuple[str, int], ...] = ()

    @property
    def is_view(self) -> bool:
        return self.reason == Reason.COMPRESSED

    @property
    def is_fault(self) -> bool:
        return self.reason.partition(":")[0] in FAULTS


def folder() -> str:
    return os.path.join(paths.state_dir(), "ledger", "v1")


def _is_on() -> bool:
    return os.environ.get("TINYJUICE_LEDGER", "").strip().lower() not in ("0", "false", "no", "off")


def record(call: ToolCall, result: CompressOutput, seconds: float) -> None:
    """Enter one call. Never raises."""
    if _is_on():
        with contextlib.suppress(Exception):
            _append(_entry_for(call, result, seconds))


def record_fault(host: str, reason: str) -> None:
    """Enter a hook's fault, for `doctor`. Never raises."""
    if _is_on():
        with contextlib.suppress(Exception):
            named = reason if reason.partition(":")[0] in FAULTS else Reason.FAULT.detailed(reason)
            _append(Entry(int(time.time()), host, _without_quotations(named)))


def record_failed_claims(host: str, compressor: str, counts: dict[str, int]) -> None:
    """Enter how many claims of each kind failed the audit, for `doctor`. Never raises.

    As with `record`, the caller has asked the policy. The entry has no family, so no release
    counts it as a result.
    """
    claims = tuple((kind, count) for kind, count in counts.items() if count)
    if claims and _is_on():
        with contextlib.suppress(Exception):
            now = int(time.time())
            _append(Entry(now, host, _FAILED_CLAIMS, compressor=compressor, claims=claims))


def _entry_for(call: ToolCall, result: CompressOutput, seconds: float) -> Entry:
    before = _estimate(call.output if call.host_shows is None else call.host_shows)
    originals: tuple[str, ...] = (result.ccr_token,) if result.ccr_token else ()
    if result.reason == Reason.RETRIEVAL:
        originals = _asked_for(call.command or "")
    return Entry(
        time=int(time.time()),
        host=call.host,
        reason=Reason.COMPRESSED if result.applied else _without_quotations(result.reason),
        family=family.of(call),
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


def _append(entry: Entry) -> None:
    fields = {name: value for name, value in entry._asdict().items() if value}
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


def read(written_since: float = 0) -> Iterator[Entry | None]:
    """Every entry, newest first, with None for each damaged line. Raises OSError if unreadable.

    Segments that were last written before `written_since` are passed over.
    """
    for path in segments():
        with contextlib.suppress(FileNotFoundError):
            if os.path.getmtime(path) >= written_since:
                yield from read_segment(path)


def read_segment(path: str) -> Iterator[Entry | None]:
    """As `read`, for one segment."""
    try:
        lines = list(filter(bytes.strip, files.read(path).split(b"\n")))[::-1]
    except FileNotFoundError:  # a hook has just renamed or dropped it
        lines = []
    batches = (lines[at : at + _BATCH_LINES] for at in range(0, len(lines), _BATCH_LINES))
    return chain.from_iterable(map(_parse, batches))


def _parse(lines: list[bytes]) -> Iterable[Entry | None]:
    """Many lines at once, which is several times faster. Halving finds the damaged ones."""
    import orjson

    # orjson refuses half a surrogate pair, which a program's name may hold.
    loads = orjson.loads if len(lines) > 1 else json.loads
    try:
        return _entries(list(map(loads, lines)))
    except (ValueError, TypeError, RecursionError):
        middle = len(lines) // 2
        return chain(_parse(lines[:middle]), _parse(lines[middle:])) if middle else [None]


def _entries(rows: list[Any]) -> list[Entry]:
    """Checks a column at a time. Fields that a later release adds are passed over."""
    columns: dict[str, list[Any]] = {
        name: list(map(dict.get, rows, repeat(name), repeat(Entry._field_defaults.get(name))))
        for name in Entry._fields
    }
    columns["originals"] = list(map(tuple, columns["originals"]))
    for name in ("gaps", "claims"):
        columns[name] = [tuple(map(tuple, pairs)) if pairs else () for pairs in columns[name]]
    gaps, claims = (list(chain.from_iterable(columns[name])) for name in ("gaps", "claims"))
    counts = [*chain.from_iterable(gaps), *(count for _, count in claims)]
    texts = [*chain.from_iterable(columns["originals"]), *(kind for kind, _ in claims)]
    for name, kind in Entry.__annotations__.items():
        if kind in (int, str):
            (counts if kind is int else texts).extend(columns[name])
    if (
        set(map(len, gaps)) - {2}
        or set(map(type, texts)) - {str}
        or set(map(type, counts)) - {int}
        or (counts and not 0 <= min(counts) <= max(counts) < _LARGEST_NUMBER)
    ):
        raise ValueError("not entries of format 1")
    return list(map(tuple.__new__, repeat(Entry), zip(*columns.values(), strict=True)))


def recent(seconds: int) -> Iterator[Entry]:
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
