"""The ledger's lines, read back. Hooks only write them, and never pay for importing this."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple

import orjson

from tinyjuice.base.reasons import FAULTS, Reason

# Lines are read in batches that fit the processor's cache.
_BATCH_LINES = 128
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


def newest_first(segment: bytes) -> Iterator[Entry | None]:
    """None stands for a damaged line."""
    lines = list(filter(bytes.strip, segment.split(b"\n")))[::-1]
    batches = (lines[at : at + _BATCH_LINES] for at in range(0, len(lines), _BATCH_LINES))
    return chain.from_iterable(map(_parse, batches))


def _parse(lines: list[bytes]) -> Iterable[Entry | None]:
    """Many lines at once, which is several times faster. Halving finds the damaged ones."""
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
