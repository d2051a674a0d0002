"""Sums over ledger entries, with each retrieval charged to the view that it asked for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass

from tinyjuice.storage.ledger import Entry

NO_VIEW = "(view not in the ledger)"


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
        sums = vars(self)
        for name, value in vars(other).items():
            sums[name] += value

    def figures(self) -> dict[str, object]:
        return asdict(self) | {"net_saved": self.net_saved, "net_percent": self.net_percent}


# An amount, and the entry whose time, host, family and reducer it is booked under.
Posting = tuple[Entry, Tally]


def postings(entries: Iterable[Entry]) -> Iterator[Posting]:
    """`entries` come oldest first."""
    views: dict[str, Entry] = {}
    not_yet_retrieved: set[str] = set()
    for entry in entries:
        if not entry.is_retrieval:
            views.update(dict.fromkeys(entry.originals, entry))
            not_yet_retrieved.update(entry.originals)
            if entry.family:  # a hook that faulted measured nothing
                yield entry, Tally(1, int(entry.is_view), entry.before, entry.after)
            continue
        asked = [token for token in entry.originals if token in views]
        if not asked:
            yield entry.replace(family=NO_VIEW), Tally(tokens_retrieved=entry.after)
        for position, token in enumerate(asked):
            view = views[token]
            share = (entry.after + position) // len(asked)
            if token in not_yet_retrieved:
                # Counted at the view's time, so that no period has more retrieved views than views.
                not_yet_retrieved.remove(token)
                yield view, Tally(views_retrieved=1)
            yield view.replace(time=entry.time, host=entry.host), Tally(tokens_retrieved=share)


def total(posted: Iterable[Posting]) -> Tally:
    return grouped(posted, lambda entry: "").get("", Tally())


def grouped(posted: Iterable[Posting], key: Callable[[Entry], str]) -> dict[str, Tally]:
    groups: dict[str, Tally] = defaultdict(Tally)
    for entry, amount in posted:
        groups[key(entry)].add(amount)
    return dict(groups)
