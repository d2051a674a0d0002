"""Sums over ledger entries, with each retrieval charged to the view or ageing behind it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import TypeVar

from tinyjuice.base.reasons import Reason
from tinyjuice.storage.ledger_entries import Entry

NO_VIEW = "(view not in the ledger)"

# Looking up a member of an enum is slow, and these are compared with every entry.
_VIEW, _RETRIEVAL, _AGED = Reason.COMPRESSED, Reason.RETRIEVAL, Reason.AGED

Key = TypeVar("Key")


@dataclass
class Tally:
    results: int = 0
    views: int = 0
    tokens_before: int = 0
    tokens_after: int = 0
    views_retrieved: int = 0
    tokens_retrieved: int = 0

    @property
    def net_saved(self) -> int:
        return self.tokens_before - self.tokens_after - self.tokens_retrieved

    @property
    def net_percent(self) -> float | None:
        return round(100 * self.net_saved / self.tokens_before, 1) if self.tokens_before else None

    def add(self, other: "Tally") -> None:
        self.results += other.results
        self.views += other.views
        self.tokens_before += other.tokens_before
        self.tokens_after += other.tokens_after
        self.views_retrieved += other.views_retrieved
        self.tokens_retrieved += other.tokens_retrieved

    def figures(self) -> dict[str, object]:
        return asdict(self) | {"net_saved": self.net_saved, "net_percent": self.net_percent}


def summed(amounts: Iterable[Tally]) -> Tally:
    sums = Tally()
    for amount in amounts:
        sums.add(amount)
    return sums


# An amount, with the entry that says under which day, host and family it is counted.
Posting = tuple[Entry, Tally]


@dataclass(frozen=True)
class Books:
    """The results and retrievals of a period, oldest first."""

    # Plain entries: there may be 70,000, and making a `Posting` of each would be slow.
    results: list[Entry]
    retrievals: list[Posting]

    @classmethod
    def of(cls, entries: list[Entry], start: float = 0) -> "Books":
        """`entries` are oldest first. Those before `start` may hold a later retrieval's view."""
        retrievals = [
            (entry, amount)
            for entry, amount in _retrievals(entries)
            if entry.time >= start and entry.reason != _AGED
        ]
        return cls(results_in(entries, start), retrievals)

    def __bool__(self) -> bool:
        return bool(self.results or self.retrievals)

    def total(self) -> Tally:
        return summed(self.totals(lambda entry: "").values())

    def totals(self, key: Callable[[Entry], str]) -> dict[str, Tally]:
        groups: dict[str, Tally] = defaultdict(Tally)
        for entry in self.results:
            sums = groups[key(entry)]
            sums.results += 1
            sums.tokens_before += entry.before
            sums.tokens_after += entry.after
            if entry.reason == _VIEW:
                sums.views += 1
        for entry, amount in self.retrievals:
            groups[key(entry)].add(amount)
        return dict(groups)

    def split(self, key: Callable[[Entry], Key]) -> "dict[Key, Books]":
        results: dict[Key, list[Entry]] = defaultdict(list)
        retrievals: dict[Key, list[Posting]] = defaultdict(list)
        for entry in self.results:
            results[key(entry)].append(entry)
        for posted in self.retrievals:
            retrievals[key(posted[0])].append(posted)
        return {name: Books(results[name], retrievals[name]) for name in [*results, *retrievals]}

    def only(self, is_wanted: Callable[[Entry], bool]) -> "Books":
        return self.split(is_wanted).get(True, Books([], []))


def ageing_in(entries: list[Entry], start: float = 0) -> Tally:
    """Each ageing counts as a result, and each of its stubs as a view."""
    ageings = [
        (entry, Tally(1, len(entry.originals), entry.before, entry.after))
        for entry in entries
        if entry.reason == _AGED
    ]
    postings = (*ageings, *_retrievals(entries))
    return summed(sums for entry, sums in postings if entry.reason == _AGED and entry.time >= start)


def results_in(entries: list[Entry], start: float = 0) -> list[Entry]:
    # The entries of faults and of ageing have no family.
    return [e for e in entries if e.family and e.time >= start and e.reason != _RETRIEVAL]


def _retrievals(entries: list[Entry]) -> Iterator[Posting]:
    views: dict[str, Entry] = {}
    retrieved: set[str] = set()
    for entry in entries:
        if entry.reason != _RETRIEVAL:
            for token in entry.originals:
                views[token] = entry
                retrieved.discard(token)
            continue
        asked = [token for token in entry.originals if token in views]
        if not asked:
            yield entry._replace(family=NO_VIEW), Tally(tokens_retrieved=entry.after)
        for position, token in enumerate(asked):
            view = views[token]
            share = (entry.after + position) // len(asked)
            if token not in retrieved:
                # Counted at the view's time, so that no period has more retrieved views than views.
                retrieved.add(token)
                yield view, Tally(views_retrieved=1)
            yield view._replace(time=entry.time, host=entry.host), Tally(tokens_retrieved=share)
