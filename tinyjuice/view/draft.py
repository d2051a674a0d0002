"""A compressor's result: a claim about each line, which the audit checks before it is written."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum

from tinyjuice.view import labels
from tinyjuice.view.by_line import ByLine
from tinyjuice.view.labels import Label

# A first and a last line of the original, counted from 1.
Span = tuple[int, int]
# The stretches of a long line that are shown, each as the start and the stop of a slice.
Windows = tuple[tuple[int, int], ...]


class Rank(IntEnum):
    """What stays longest when a view is past its budget. `cutting.py` has each rank's room."""

    # Goes as soon as anything has to, because a summary or its look-alikes speak for it.
    SPARE = 0
    FILLER = 1
    ORDINARY = 2
    CONTEXT = 3
    NOTABLE = 4
    # Stands next to a failure, or is a part of one.
    EXPLANATION = 5
    REPEATED_FAILURE = 6
    HEADING = 7
    ODD = 8
    FAILURE = 9
    # The tool's totals or its verdict.
    TOTALS = 10
    # A line that was read from a file: only the host's cap cuts it.
    EXACT = 11


FAILURES = (Rank.REPEATED_FAILURE, Rank.FAILURE)


class View:
    def __init__(self) -> None:
        self.body = ""
        self.lossy = False
        # The original's lines that the body leaves out, whole or in part.
        self.gaps: list[Span] = []
        # Each marker for whole lines, with the draft's lines that it stands for.
        self.markers: list[tuple[str, Sequence[int]]] = []
        # The claims that did not pass the audit, by kind.
        self.failed_claims: Counter[str] = Counter()


class Draft:
    """Starts with every line shown as it is. Words of our own go in square brackets.

    `lines` are the original's, one for one, unless `origins` is given. Then the draft is a rewrite
    (JSON as a table, say), and `origins[i]` is what line `i` stands for, or None if it has no lines
    of its own.
    """

    def __init__(
        self, compressor: str, lines: list[str], origins: list[Span | None] | None = None
    ) -> None:
        self.compressor = compressor
        self.lines = lines
        self.origins = origins
        # The text for each line, which may hold line feeds. None if it is folded or dropped.
        self.shown: list[str | None] = list(lines)
        self.hidden: dict[int, Label] = {}
        # For a folded line, the line that speaks for it. It joins a gap if that line does.
        self.speakers: dict[int, int] = {}
        # Lines among which order means nothing, so that one may be folded across the others.
        self.unordered: set[int] = set()
        # Text such as a file's name, written once above each run of lines that share it.
        self.headings: dict[int, str] = {}
        # Whether a heading is written even if all of its lines are cut.
        self.names_every_heading = True
        # Text written before a line whatever becomes of the line, such as a legend.
        self.prefaces: dict[int, str] = {}
        # Words of a rule's own, after the last line.
        self.closing = ""
        # What is left out of every line, by name: a pattern, or None in a rewrite.
        self.omissions: dict[str, str | None] = {}
        self.clips: dict[int, Windows] = {}
        # Lines whose text is a finished view of a stretch, which had its own audit.
        self.embedded: dict[int, View] = {}

        # Tokens past which the lowest ranks are cut. None leaves only the host's cap.
        self.budget: int | None = None
        # How many budgets its failures may fill besides.
        self.failure_room = 4.0
        self.ranks: list[Rank] = [Rank.ORDINARY] * len(lines)
        # Within a rank the lowest distance stays longest. It is 0 unless it is given.
        self.distances: dict[int, int] = {}
        # The lines that each summary speaks for. Their odd ones are ranked already, field by field.
        self.summarised: list[Sequence[int]] = []
        # For an odd line, the rank and distance at which it has a second turn if odd lines abound.
        self.own_places: dict[int, tuple[Rank, int]] = {}
        # A line that cannot be understood without another is never shown without it.
        self.parents: ByLine[int] = ByLine()
        # For a hidden line whose heading was folded elsewhere, whose it is, should it be shown.
        self.owners: dict[int, str] = {}
        # What lines are called if they are cut: some by name, and the rest.
        self.cut_labels: ByLine[Label] = ByLine()
        self.cut_label = labels.CUT
        # For a gap over these lines, a flag of `retrieve` that says more than their range does.
        self.locate: Callable[[Sequence[int]], str | None] | None = None
        # Whether a format that we know accounts for the output, so that its failures are ranked.
        self.is_understood = False
        # In a failed run with no failure that we can read, the lines that stand out, once sought.
        self.strangers: list[int] | None = None
        # The names of all tests that failed, if this is a whole run's report.
        self.failed_tests: list[str] | None = None

    def restate(self, index: int, text: str) -> None:
        """Claim that `text`, with the line's heading and the legends, has all of its words."""
        self.shown[index] = text

    def fold(self, index: int, into: int) -> None:
        """Claim that the text of line `into` has all the words of this one."""
        self.shown[index] = None
        self.speakers[index] = into

    def lift(self, index: int, under: int, text: str) -> None:
        """Show a line right under another, which saves splitting the gap that it stands in."""
        self.shown[under] = f"{self.shown[under]}\n{text}"
        self.hidden.pop(index, None)
        self.fold(index, under)

    def drop(self, index: int) -> None:
        """Claim that a line is blank or a rule, and needs no marker."""
        self.shown[index] = None
        self.hidden.pop(index, None)

    def hide(self, indexes: Iterable[int], label: Label) -> None:
        self.hidden.update(dict.fromkeys(indexes, label))

    def leave_out(self, name: str, pattern: str | None = None) -> None:
        """Let restated lines lack what `pattern` matches. The view says so, once, by `name`."""
        self.omissions[name] = pattern

    def keep(self, index: int, rank: Rank, distance: int = 0) -> None:
        """Take a line out of its gap, at this rank or the better one that it already has."""
        self.hidden.pop(index, None)
        self.raise_rank(index, rank, distance)

    def raise_rank(self, index: int, rank: Rank, distance: int = 0) -> None:
        if (rank, -distance) > (self.ranks[index], -self.distances.get(index, 0)):
            self.ranks[index], self.distances[index] = rank, distance

    def restore(self, index: int) -> None:
        """Withdraw every claim about a line, and show it as it was."""
        self.shown[index] = self.lines[index]
        for claims in (self.hidden, self.speakers, self.headings, self.clips, self.embedded):
            claims.pop(index, None)

    def is_visible(self, index: int) -> bool:
        return self.shown[index] is not None and index not in self.hidden

    def visible(self) -> list[int]:
        hidden = self.hidden
        return [at for at, text in enumerate(self.shown) if text is not None and at not in hidden]

    def ranked(self, rank: Rank) -> list[int]:
        return [at for at, own in enumerate(self.ranks) if own is rank]

    def origin(self, index: int) -> Span | None:
        return (index + 1, index + 1) if self.origins is None else self.origins[index]

    def span(self, indexes: Sequence[int]) -> Span | None:
        """The original's lines that hold all of these, which a rewrite may have reordered."""
        if self.origins is None:
            return min(indexes) + 1, max(indexes) + 1
        origins = [self.origins[index] for index in indexes]
        if not (origins[0] and origins[-1]):
            return None
        firsts, lasts = zip(*filter(None, origins), strict=True)
        return min(firsts), max(lasts)

    def spoken_for(self) -> dict[int, list[int]]:
        """For each line that speaks for others, those others."""
        found: dict[int, list[int]] = {}
        for index, speaker in self.speakers.items():
            found.setdefault(speaker, []).append(index)
        return found
