"""A local record of what the hooks did: metadata only. docs/savings.md describes format 1."""

import contextlib
import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from tinyjuice.call import ToolCall
from tinyjuice.record import Record
from tinyjuice.shell import family
from tinyjuice.storage import files, paths, store
from tinyjuice.types import CompressOutput
from tinyjuice.view import tokens

MAX_BYTES = 16 * 1024 * 1024
_SEGMENT_BYTES = 1024 * 1024
# Full segments are named by their time in digits, so this name sorts after them all.
_CURRENT = "current.jsonl"
MAX_GAPS = 2000
_FAULTS = ("fault", "past-limit", "store-failed")
_FAILED_CLAIMS = "failed-claims"
_LONGEST_REASON = 120
_RECENT_SECONDS = 7 * 24 * 3600
_SAMPLES, _SAMPLE_CHARS = 64, 4096
# No time, size or line number that we write comes near this, and any date below it can be printed.
_LARGEST_NUMBER = 10**10


class Entry(Record):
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
        return self.reason == "compressed"

    @property
    def is_retrieval(self) -> bool:
        return self.reason == "retrieval"

    @property
    def is_fault(self) -> bool:
        return self.reason.partition(":")[0] in _FAULTS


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
            named = reason if reason.partition(":")[0] in _FAULTS else f"fault: {reason}"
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
    originals = (result.ccr_token,) if result.ccr_token else ()
    return Entry(
        time=int(time.time()),
        host=call.host,
        reason="compressed" if result.applied else _without_quotations(result.reason),
        family=family.of(call),
        rule=result.rule_id or "",
        compressor=result.compressor,
        kind=result.content_kind.value,
        original_bytes=result.original_bytes,
        before=before,
        after=_estimate(result.text) if result.applied else before,
        microseconds=round(seconds * 1e6),
        lossy=result.lossy,
        originals=_asked_for(call.command or "") if result.reason == "retrieval" else originals,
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
    words = (reason if code in _FAULTS else code)[:_LONGEST_REASON].split(" ")
    plain = takewhile(lambda word: all(c.isalnum() or c in "-_.,:" for c in word), words)
    return " ".join(plain).rstrip(" ,:")


def _asked_for(command: str) -> tuple[str, ...]:
    """The tokens in a command. A long number that names no original is just an argument."""
    numbers = "".join(char if char.isdigit() else " " for char in command).split()
    found = dict.fromkeys(filter(store.is_token, numbers))
    return tuple(token for token in found if store.holds(token))


def _append(entry: Entry) -> None:
    fields = {name: value for name, value in vars(entry).items() if value}
    # The line feed comes first, so that a write torn by a full disk spoils no later entry.
    line = "\n" + json.dumps(fields, separators=(",", ":"))
    current = os.path.join(folder(), _CURRENT)
    if files.append(current, line.encode()) < _SEGMENT_BYTES:
        return
    # The name is unique, so hooks that get here together cannot overwrite each other's segment.
    # Windows renames and deletes no open file: then a later hook does it.
    os.rename(current, os.path.join(folder(), f"{time.time_ns():020}-{os.getpid()}.jsonl"))
    room = MAX_BYTES - _SEGMENT_BYTES
    for path in _segments():
        with contextlib.suppress(FileNotFoundError, PermissionError):
            room -= os.path.getsize(path)
            if room < 0:
                os.unlink(path)


def _segments() -> list[str]:
    """Newest first."""
    try:
        names = [name for name in os.listdir(folder()) if name.endswith(".jsonl")]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(folder(), name) for name in sorted(names, reverse=True)]


def read(written_since: float = 0) -> Iterator[Entry | None]:
    """Every entry, newest first, with None for each damaged line. Raises OSError if unreadable.

    Segments that were last written before `written_since` are passed over.
    """
    for path in _segments():
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            if os.fstat(file.fileno()).st_mtime >= written_since:
                yield from (_parse(line) for line in reversed(file.readlines()) if line.strip())


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < _LARGEST_NUMBER


def _parse(line: bytes) -> Entry | None:
    try:
        # Fields that a later release adds are passed over.
        known = {name: value for name, value in json.loads(line).items() if name in Entry._fields}
        known["originals"] = tuple(known.get("originals", ()))
        known["gaps"] = tuple((first, last) for first, last in known.get("gaps", ()))
        known["claims"] = tuple((kind, count) for kind, count in known.get("claims", ()))
        entry = Entry(**known)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    texts = (entry.host, entry.reason, entry.family, entry.rule, entry.compressor, entry.kind)
    counts = [entry.time, entry.original_bytes, entry.before, entry.after, entry.microseconds]
    counts += [number for gap in entry.gaps for number in gap]
    counts += [count for _, count in entry.claims]
    are_texts = all(type(text) is str for text in texts + entry.originals)
    return entry if are_texts and all(map(_is_count, counts)) else None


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
