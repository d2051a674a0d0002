"""The ledger's sums by day, host and family.

A full segment never changes, so its sums are kept in `ledger/sums`. That is only a cache: whatever
does not match its segment, the time zone or its own checksum is worked out again.
"""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from operator import attrgetter
from typing import Any, NamedTuple

import orjson

from tinyjuice.base.reasons import Reason
from tinyjuice.reports.tally import Books, Tally, ageing_in, results_in
from tinyjuice.storage import ledger, stamped
from tinyjuice.storage.ledger_entries import Entry

GROUPINGS = ("by_day", "by_host", "by_family")
_CACHE_FORMAT = 2
# A retrieval's view may be in another segment, so these fields of both are cached as a "link".
_LINK_FIELDS = ("originals", "reason", "time", "host", "family", "before", "after")


@dataclass
class Summary:
    groups: dict[str, dict[str, Tally]] = field(
        default_factory=lambda: {title: defaultdict(Tally) for title in GROUPINGS}
    )
    ageing: Tally = field(default_factory=Tally)
    # Views that showed more than the host would have.
    longer: int = 0
    damaged_lines: int = 0


class _Sums(NamedTuple):
    # For each grouping and name, the fields of a Tally.
    groups: list[dict[str, dict[str, int]]]
    longer: int


class _Segment(NamedTuple):
    sums: _Sums
    damaged_lines: int
    first_time: int
    last_time: int
    links: list[Any]


def since(start: float) -> Summary:
    """Raises OSError if the ledger cannot be read."""
    summary, links = Summary(), []
    segments = ledger.segments()
    for path in reversed(segments):
        segment = _cached(path) if ledger.is_full(path) else _summarise(path)
        summary.damaged_lines += segment.damaged_lines
        links += segment.links
        if segment.first_time >= start:
            _add(summary, segment.sums)
        elif segment.last_time >= start:
            _add(summary, _sums(Books(results_in(_entries(path)[0], start), [])))
    linked = _linked(links)
    _add(summary, _sums(Books([], Books.of(linked, start).retrievals)))
    summary.ageing = ageing_in(linked, start)
    _forget_all_but(segments)
    return summary


def _add(summary: Summary, sums: _Sums) -> None:
    summary.longer += sums.longer
    for title, rows in zip(GROUPINGS, sums.groups, strict=True):
        for name, figures in rows.items():
            summary.groups[title][name].add(Tally(**figures))


def _sums(books: Books) -> _Sums:
    keys: list[Callable[[Entry], str]] = [_local_day(), attrgetter("host"), attrgetter("family")]
    groups = [{name: vars(sums) for name, sums in books.totals(key).items()} for key in keys]
    return _Sums(groups, sum(entry.after > entry.before for entry in books.results))


def _local_day() -> Callable[[Entry], str]:
    """Entries come in order of time, so most fall on the same day as the one before."""
    first = last = 0.0
    name = ""

    def day_of(entry: Entry) -> str:
        nonlocal first, last, name
        if not first <= entry.time < last:
            day = date.fromtimestamp(entry.time)
            first, name = entry.time, day.isoformat()
            last = datetime.combine(day, datetime.max.time()).timestamp()
        return name

    return day_of


def _entries(path: str) -> tuple[list[Entry], int]:
    """Oldest first, with the number of damaged lines."""
    lines = list(ledger.read_segment(path))
    entries = list(filter(None, reversed(lines)))
    return entries, len(lines) - len(entries)


def _summarise(path: str) -> _Segment:
    entries, damaged = _entries(path)
    times = [entry.time for entry in entries] or [0]
    retrieval, link = Reason.RETRIEVAL, attrgetter(*_LINK_FIELDS)
    links = [link(entry) for entry in entries if entry.originals or entry.reason == retrieval]
    sums = _sums(Books(results_in(entries), []))
    return _Segment(sums, damaged, min(times), max(times), links)


def _linked(links: list[Any]) -> list[Entry]:
    """The retrievals, the views that any of them asked for, and the ageings."""
    retrieval = Reason.RETRIEVAL
    asked = {token for link in links if link[1] == retrieval for token in link[0]}
    always = (retrieval, Reason.AGED)
    wanted = (link for link in links if link[1] in always or not asked.isdisjoint(link[0]))
    return [Entry(**dict(zip(_LINK_FIELDS, link, strict=True))) for link in wanted]


def _folder() -> str:
    return os.path.join(os.path.dirname(ledger.folder()), "sums")


def _cached(path: str) -> _Segment:
    zone = (os.environ.get("TZ"), time.tzname, time.timezone, time.altzone)
    stamp = _CACHE_FORMAT, stamped.status(path), zone
    cache = os.path.join(_folder(), os.path.basename(path))
    sums, *rest = stamped.cached(cache, stamp, lambda: _summarise(path), orjson.loads)
    return _Segment(_Sums(*sums), *rest)


def _forget_all_but(segments: list[str]) -> None:
    with contextlib.suppress(OSError):
        for name in set(os.listdir(_folder())) - set(map(os.path.basename, segments)):
            os.unlink(os.path.join(_folder(), name))
