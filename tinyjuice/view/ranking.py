"""How much each line of a draft matters. A ranking hides nothing: `allocator.py` acts on it."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from enum import IntEnum
from itertools import compress, count, repeat
from operator import is_
from typing import Final, Self, TypeVar

from tinyjuice.view import labels
from tinyjuice.view.labels import Label

_Value = TypeVar("_Value")


class ByLine(MutableMapping[int, _Value]):
    """A value, never None, for any number of lines: 8 bytes each, where a dict takes about 80."""

    def __init__(self) -> None:
        self._values: list[_Value | None] = []

    def __getitem__(self, index: int) -> _Value:
        if 0 <= index < len(self._values) and (value := self._values[index]) is not None:
            return value
        raise KeyError(index)

    def __contains__(self, index: object) -> bool:
        values = self._values
        return isinstance(index, int) and 0 <= index < len(values) and values[index] is not None

    def __setitem__(self, index: int, value: _Value) -> None:
        if index >= len(self._values):
            self._reach(index)
        self._values[index] = value

    def __delitem__(self, index: int) -> None:
        if index not in self:
            raise KeyError(index)
        self._values[index] = None

    def __iter__(self) -> Iterator[int]:
        return (index for index, value in enumerate(self._values) if value is not None)

    def __len__(self) -> int:
        return sum(value is not None for value in self._values)

    def __ior__(self, other: Mapping[int, _Value]) -> Self:
        for index, value in other.items():
            self[index] = value
        return self

    def fill(self, indexes: Sequence[int], value: _Value, replace: bool = True) -> None:
        """Give all these lines one value. Without `replace`, only those that have none."""
        values = self._values
        if (last := max(indexes, default=0)) >= len(values):
            self._reach(last)
        for index in indexes:
            if replace or values[index] is None:
                values[index] = value

    def as_list(self, size: int) -> list[_Value | None]:
        """The value of each of the first `size` lines, for a loop over all of them."""
        return self._values[:size] + [None] * (size - len(self._values))

    def _reach(self, index: int) -> None:
        self._values += [None] * (index + 1 + index // 8 - len(self._values))


class Rank(IntEnum):
    """What stays longest when a view is past its budget. `allocator.py` has each rank's room."""

    # Goes as soon as anything has to, because a summary or its look-alikes say enough.
    SPARE = 0
    # One more of many look-alikes.
    FILLER = 1
    ORDINARY = 2
    # A sample, such as a table's first rows, or a warning.
    CONTEXT = 3
    OUTLIER = 4
    NOTABLE = 5
    # What the command asked for.
    ANSWER = 6
    # A title, or a record's name.
    HEADING = 7
    # The next three are served together, by distance. A cause has the distance 0.
    # A part of a failure, what a failed test printed, or a line beside a failure.
    EXPLANATION = 8
    # One more failure of a kind that was shown many times.
    REPEATED_FAILURE = 9
    FAILURE = 10
    # The tool's totals or its verdict.
    TOTALS = 11
    # A line that was read from a file: only the host's cap cuts it.
    EXACT = 12


FAILURES = (Rank.REPEATED_FAILURE, Rank.FAILURE)
EVIDENCE = (Rank.FAILURE, Rank.REPEATED_FAILURE, Rank.EXPLANATION)
_VITAL = frozenset((Rank.OUTLIER, Rank.HEADING, *FAILURES, Rank.TOTALS, Rank.EXACT))


class Ranking:
    """Every line starts as `Rank.ORDINARY`. The tables are read directly and written by methods."""

    def __init__(self, size: int) -> None:
        # Tokens past which the lowest ranks are cut. None leaves only the host's cap.
        self.budget: int | None = None
        # Whether the view is about a failure and nothing else, as that of a failed CI job is.
        self.is_focused = False
        # What a gap calls cut lines that have no label of their own.
        self.default_label = labels.CUT
        # Whether a known format accounts for the output, so that its ranks can be trusted.
        self.is_understood = False

        self._ranks = [Rank.ORDINARY] * size
        self._distances: dict[int, int] = {}
        self._parents: ByLine[int] = ByLine()
        self._labels: ByLine[Label] = ByLine()
        self._summarised: list[Sequence[int]] = []
        self._outliers: dict[int, int] = {}

        self.ranks: Final[Sequence[Rank]] = self._ranks
        # The order within a rank: the lowest distance stays longest. It is 0 unless given.
        self.distances: Final[Mapping[int, int]] = self._distances
        # The line that gives another its meaning, such as its title. Together they are one unit.
        self.parents: Final[Mapping[int, int]] = self._parents
        # What a gap calls a line if it is cut.
        self.labels: Final[Mapping[int, Label]] = self._labels
        # The lines that each summary covers. Their outliers were ranked field by field.
        self.summarised: Final[Sequence[Sequence[int]]] = self._summarised
        # Each outlier's distance. One that has a higher rank too is served in both tiers.
        self.outliers: Final[Mapping[int, int]] = self._outliers

    def set(self, index: int, rank: Rank, distance: int | None = None) -> None:
        """Give a line this rank, higher or lower than it had."""
        self._ranks[index] = rank
        if distance is not None:
            self._distances[index] = distance

    def set_all(self, indexes: Iterable[int], rank: Rank) -> None:
        ranks = self._ranks
        for index in indexes:
            ranks[index] = rank

    def reset_all(self, indexes: Sequence[int], rank: Rank) -> None:
        """Give lines this rank, and forget their distances."""
        self.set_all(indexes, rank)
        for index in list(filter(self._distances.__contains__, indexes)):
            self._distances.pop(index, None)

    def promote(self, index: int, rank: Rank, distance: int = 0) -> None:
        """Give a line this rank and distance, unless it already stands higher."""
        if rank is Rank.OUTLIER:
            self._outliers[index] = min(distance, self._outliers.get(index, distance))
        own, own_distance = self._ranks[index], self._distances.get(index, 0)
        if rank in EVIDENCE and own in EVIDENCE:
            self._ranks[index], self._distances[index] = max(rank, own), min(distance, own_distance)
        elif (rank, -distance) > (own, -own_distance):
            self._ranks[index], self._distances[index] = rank, distance

    def attach(self, index: int, parent: int, replace: bool = True) -> None:
        """Never show this line without `parent`. Without `replace`, an earlier parent stays."""
        if replace or index not in self._parents:
            self._parents[index] = parent

    def attach_all(self, indexes: Sequence[int], parent: int, replace: bool = True) -> None:
        self._parents.fill(indexes, parent, replace)

    def label(self, index: int, label: Label) -> None:
        """Say what a gap calls this line if it is cut."""
        self._labels[index] = label

    def label_all(self, indexes: Sequence[int], label: Label, replace: bool = True) -> None:
        self._labels.fill(indexes, label, replace)

    def mark_summarised(self, indexes: Sequence[int]) -> None:
        self._summarised.append(indexes)

    def with_rank(self, rank: Rank, among: Sequence[int] | None = None) -> list[int]:
        ranks = self._ranks if among is None else map(self._ranks.__getitem__, among)
        return list(compress(among or count(), map(is_, ranks, repeat(rank))))

    def is_vital(self, index: int) -> bool:
        """Whether a line must be shown in its own words, and not folded or referred back."""
        return self._ranks[index] in _VITAL or index in self._outliers

    def has_failures(self) -> bool:
        return any(rank in self._ranks for rank in FAILURES)

    def label_of_each(self) -> list[Label | None]:
        return self._labels.as_list(len(self._ranks))

    def add_line(self) -> None:
        self._ranks.append(Rank.ORDINARY)

    def splice(self, part: "Ranking", start: int) -> None:
        """Take over the ranking of a stretch that begins at line `start`."""
        span = range(start, start + len(part.ranks))
        self._ranks[start : span.stop] = part.ranks
        self._distances |= {start + at: distance for at, distance in part.distances.items()}
        self._parents |= {start + at: start + parent for at, parent in part.parents.items()}
        self._outliers |= {start + at: distance for at, distance in part.outliers.items()}
        self._labels.fill(span, part.default_label)
        self._labels |= {start + at: label for at, label in part.labels.items()}
        self._summarised += ([start + at for at in lines] for lines in part.summarised)
