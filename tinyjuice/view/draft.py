"""A compressor's result: a claim about each line, which the audit checks before it is written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import compress, filterfalse
from typing import Final, TypeVar

from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank, Ranking

# A first and a last line of the original, counted from 1.
Span = tuple[int, int]
# The stretches of a long line that are shown, each as the start and the stop of a slice.
Windows = tuple[tuple[int, int], ...]
# For a gap over these lines, a flag of `retrieve` that says more than their range does.
Locator = Callable[[Sequence[int]], str | None]

_Value = TypeVar("_Value")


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

    The tables of claims are read directly and written by methods; mypy refuses any other write.
    What should stay if the view must be cut is no claim, and goes in `ranking`.

    `lines` are the original's, one for one, unless `origins` is given. Then the draft is a rewrite
    (JSON as a table, say), and `origins[i]` is what line `i` stands for, or None if it has no lines
    of its own.
    """

    def __init__(
        self,
        compressor: str,
        lines: list[str],
        origins: list[Span | None] | None = None,
        locate: Locator | None = None,
    ) -> None:
        self.compressor = compressor
        self.lines = lines
        self.origins = origins
        self.locate = locate
        self.ranking: Final = Ranking(len(lines))
        # Whether a heading is written even if all of its lines are cut.
        self.names_every_heading = True
        # The names of all tests that failed, if this is a whole run's report.
        self.failed_tests: list[str] | None = None
        # In a failed run with no failure that we can read, the lines that stand out, once sought.
        self.suspects: list[int] | None = None

        self._shown: list[str | None] = list(lines)
        self._hidden: dict[int, Label] = {}
        self._folded_into: dict[int, int] = {}
        self._unordered: set[int] = set()
        self._headings: dict[int, str] = {}
        self._prefaces: dict[int, str] = {}
        self._omissions: dict[str, str | None] = {}
        self._omitted: dict[int, str] = {}
        self._clips: dict[int, Windows] = {}
        self._embedded: dict[int, View] = {}
        self._owners: dict[int, str] = {}
        self._listed: set[int] = set()

        # The text for each line, which may hold line feeds. None if it is folded or dropped.
        self.shown: Final[Sequence[str | None]] = self._shown
        self.hidden: Final[Mapping[int, Label]] = self._hidden
        # For a folded line, the line whose text has its words. It joins a gap if that line does.
        self.folded_into: Final[Mapping[int, int]] = self._folded_into
        self.unordered: Final[Set[int]] = self._unordered
        self.headings: Final[Mapping[int, str]] = self._headings
        self.prefaces: Final[Mapping[int, str]] = self._prefaces
        self.omissions: Final[Mapping[str, str | None]] = self._omissions
        # The lines that went whole with an omission, each with its name.
        self.omitted: Final[Mapping[int, str]] = self._omitted
        self.clips: Final[Mapping[int, Windows]] = self._clips
        self.embedded: Final[Mapping[int, View]] = self._embedded
        # The failed test that each hidden line belongs to. Printed above it in a lossless view.
        self.owners: Final[Mapping[int, str]] = self._owners
        self.listed: Final[Set[int]] = self._listed

    def restate(self, index: int, text: str) -> None:
        """Claim that `text`, with the line's heading and the legends, has all of its words."""
        self._shown[index] = text

    def fold(self, index: int, into: int) -> None:
        """Claim that the text of line `into` has all the words of this one."""
        self._shown[index] = None
        self._folded_into[index] = into

    def lift(self, index: int, under: int, text: str) -> None:
        """Show a line right under another, which saves splitting the gap that it stands in."""
        self._shown[under] = f"{self._shown[under]}\n{text}"
        self._hidden.pop(index, None)
        self.fold(index, under)

    def drop(self, index: int) -> None:
        """Claim that a line is blank or a rule, and needs no marker."""
        self._shown[index] = None
        self._hidden.pop(index, None)

    def hide(self, indexes: Iterable[int], label: Label) -> None:
        self._hidden.update(dict.fromkeys(indexes, label))

    def unhide(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            self._hidden.pop(index, None)

    def keep(self, index: int, rank: Rank, distance: int = 0) -> None:
        """Take a line out of its gap, at this rank or the better one that it already has."""
        self._hidden.pop(index, None)
        self.ranking.promote(index, rank, distance)

    def clip(self, index: int, windows: Windows | None) -> None:
        """Show only these stretches of a long line. None shows all of it."""
        if windows is None:
            self._clips.pop(index, None)
        else:
            self._clips[index] = windows

    def allow_moves(self, indexes: Iterable[int]) -> None:
        """Claim that order means nothing among these lines, so one may be folded across others."""
        self._unordered.update(indexes)

    def head(self, indexes: Iterable[int], heading: str) -> None:
        """Write `heading`, such as a file's name, once above each run of these lines."""
        self._headings.update(dict.fromkeys(indexes, heading))

    def preface(self, index: int, text: str, first: bool = False) -> None:
        """Write a legend or a note before a line, whatever becomes of the line.

        It follows any that the line has, unless `first`. The index after the last line is the end.
        """
        texts = [self._prefaces.get(index), text]
        self._prefaces[index] = "\n".join(filter(None, texts[::-1] if first else texts))

    def leave_out(self, name: str, pattern: str | None = None, lines: Iterable[int] = ()) -> None:
        """Let restated lines lack what `pattern` matches. The view says so, once, by `name`.

        A rewrite gives no pattern. If whole `lines` go so, the view also says where they are.
        """
        self._omissions[name] = pattern
        self._omitted.update(dict.fromkeys(lines, name))

    def attribute(self, indexes: Iterable[int], test: str) -> None:
        self._owners.update(dict.fromkeys(indexes, test))

    def list_together(self, indexes: Iterable[int], is_listed: bool = True) -> None:
        """Let the gaps around these lines share one marker, under which the lines are listed."""
        (self._listed.update if is_listed else self._listed.difference_update)(indexes)

    def embed(self, span: range, view: View) -> None:
        """Put a finished view, which had its own audit, in the place of these lines."""
        self._shown[span.start], self._embedded[span.start] = view.body, view
        for index in span[1:]:
            self.fold(index, into=span.start)

    def add_line(self, text: str) -> None:
        """Lengthen a rewrite. Its maker adds the line's origin."""
        self.lines.append(text)
        self._shown.append(text)
        self.ranking.add_line()

    def restore(self, index: int) -> None:
        """Withdraw every claim about a line, and show it as it was."""
        self._shown[index] = self.lines[index]
        for claims in (
            self._hidden,
            self._folded_into,
            self._headings,
            self._clips,
            self._embedded,
        ):
            claims.pop(index, None)

    def withdraw_omissions(self) -> None:
        self._omissions.clear()
        self._omitted.clear()

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back the wordings, folds and headings that are given from now."""
        shown, folded, headings = self._shown[:], dict(self._folded_into), dict(self._headings)

        def roll_back() -> None:
            self._shown[:] = shown
            self._folded_into.clear()
            self._folded_into.update(folded)
            self._headings.clear()
            self._headings.update(headings)

        return roll_back

    def splice(self, part: "Draft", start: int) -> None:
        """Take over all that is claimed and ranked in a stretch that begins at line `start`."""
        self._shown[start : start + len(part.lines)] = part.shown
        self._hidden |= _shifted(part.hidden, start)
        self._folded_into |= {start + at: start + into for at, into in part.folded_into.items()}
        self._unordered |= {start + at for at in part.unordered}
        self._headings |= _shifted(part.headings, start)
        for index, text in part.prefaces.items():
            self.preface(start + index, text)
        self._omissions |= part.omissions
        self._omitted |= _shifted(part.omitted, start)
        self._clips |= _shifted(part.clips, start)
        self._embedded |= _shifted(part.embedded, start)
        self._owners |= _shifted(part.owners, start)
        self._listed |= {start + at for at in part.listed}
        self.names_every_heading &= part.names_every_heading
        self.ranking.splice(part.ranking, start)

    def is_document(self) -> bool:
        """Whether it is JSON, a page, a diff or source, whose lines are no events or records."""
        return self.origins is not None or self.ranking.default_label.reason is HideReason.PROSE

    def is_visible(self, index: int) -> bool:
        return self._shown[index] is not None and index not in self._hidden

    def visible(self) -> list[int]:
        shown, every = self._shown, range(len(self._shown))
        others = filterfalse(self._hidden.__contains__, every) if self._hidden else every
        return [at for at in others if shown[at] is not None]

    def hidden_as(self, *reasons: HideReason) -> list[int]:
        labels = {label for label in set(self._hidden.values()) if label.reason in reasons}
        return list(compress(self._hidden, map(labels.__contains__, self._hidden.values())))

    def origin(self, index: int) -> Span | None:
        return (index + 1, index + 1) if self.origins is None else self.origins[index]

    def span(self, indexes: Sequence[int]) -> Span | None:
        """The original's lines that hold all of these. They ascend, but their origins need not."""
        if self.origins is None:
            return indexes[0] + 1, indexes[-1] + 1
        origins = [self.origins[index] for index in indexes]
        if not (origins[0] and origins[-1]):
            return None
        firsts, lasts = zip(*filter(None, origins), strict=True)
        return min(firsts), max(lasts)

    def folds(self) -> dict[int, list[int]]:
        """For each line that others are folded into, those others."""
        found: dict[int, list[int]] = {}
        for index, into in self._folded_into.items():
            found.setdefault(into, []).append(index)
        return found


def _shifted(by_line: Mapping[int, _Value], start: int) -> dict[int, _Value]:
    return {start + index: value for index, value in by_line.items()}
