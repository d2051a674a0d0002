"""A draft under way, and which of its lines a format has already dealt with."""

from collections.abc import Iterable, Iterator
from itertools import compress, islice
from operator import itemgetter

from tinyjuice.base.text import Haystack
from tinyjuice.view import tokens
from tinyjuice.view.clues import Seen
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import Label
from tinyjuice.view.ranking import ByLine, Rank

# Patterns see no more of a line than its start and its end.
_START_CHARS, _END_CHARS = 2_000, 300
_FEW_LINES = 20
_NEGATED = bytes.maketrans(b"\0\1", b"\1\0")


def is_underline(line: str) -> bool:
    """Whether a line only points at part of the one above it."""
    return ("^" in line or "~" in line) and not line.strip(" \t^~|-")


class Sheet:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.draft = Draft("log", job.lines)
        self.claimed = bytearray(len(job.lines))
        # Set by a format whose every finding is something to fix: a test runner's or a linter's.
        self.is_report = False
        self.is_ci = False
        # Whether some failed tests are counted but not named, or named but not counted.
        self.is_partial = False
        self.failures_met = 0
        # What the failures that were read have said, and those of their lines that stay in place.
        self.seen = Seen()
        self.evidence: list[int] = []
        # The lines at which one step of a job ends and another begins.
        self.walls: set[int] = set()
        # Bulk, with its rank. Above `Rank.SPARE` it may be what a failed test printed.
        self.aside: ByLine[Rank] = ByLine()
        self._movable = range(0)
        if "\x1b" in job.text or ("\r" in job.text and any("\r" in line for line in job.lines)):
            from tinyjuice.compressors import redrawing

            redrawing.keep_last_frames(self.draft, job)
            for index in self.draft.hidden:
                self.claimed[index] = True
        # The lines for patterns to read, and the same as one text, with a line feed at each end.
        self.lines: list[str] = []
        self._text = Haystack("")
        self.read_again()

    def read_again(self) -> None:
        """Take the lines from what is now shown, as after their prefixes were removed."""
        shown, literal = self.draft.shown, self.job.literal
        for index, text in enumerate(shown):
            if text and text[-1].isspace() and index not in literal:
                self.draft.restate(index, text.rstrip())
        self.lines = [text or "" for text in shown]
        if max(map(len, self.lines), default=0) > _START_CHARS:
            self.lines = list(map(_both_ends, self.lines))
        self._text = Haystack("\n".join(["", *self.lines, ""]))

    def has(self, *marks: str) -> bool:
        return any(map(self._text.__contains__, marks))

    def has_unclaimed(self, *marks: str) -> bool:
        """Whether a mark is in what is left. While much is left, whether it is anywhere."""
        if not self.has(*marks):
            return False
        left = [line for _, line in islice(self.unclaimed(), _FEW_LINES)]
        text = "\n".join(["", *left, ""])
        return len(left) == _FEW_LINES or any(mark in text for mark in marks)

    def unclaimed(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank and not claimed when this is called, with their indexes."""
        is_free = self.claimed.translate(_NEGATED)
        return filter(itemgetter(1), compress(enumerate(self.lines), is_free))

    def known_share(self) -> float:
        filled = len(self.lines) - self.lines.count("")
        return sum(map(bool, compress(self.lines, self.claimed))) / max(filled, 1)

    def is_past(self, budget: int) -> bool:
        """Whether the lines still shown come to more than `budget` tokens."""
        # No more lines than this are needed to tell, as each is at least one token.
        sample = self.draft.visible()[: budget + 1]
        return tokens.estimate("\n".join(map(self.shown, sample))) > budget

    def line(self, index: int) -> str:
        """A line for patterns; empty past either end."""
        return self.lines[index] if 0 <= index < len(self.lines) else ""

    def next_filled(self, index: int, step: int = 1) -> int | None:
        """The nearest line that way which is not blank."""
        others = range(index + step, len(self.lines) if step > 0 else -1, step)
        return next((at for at in others if self.lines[at]), None)

    def shown(self, index: int) -> str:
        return self.draft.shown[index] or ""

    def show(
        self, index: int, rank: Rank = Rank.ORDINARY, text: str | None = None, distance: int = 0
    ) -> None:
        self.claimed[index] = True
        self.draft.keep(index, rank, distance)
        if text is not None:
            self.restate(index, text)

    def restate(self, index: int, text: str) -> None:
        """Word a line more briefly, unless every character of it counts."""
        if index not in self.job.literal:
            self.draft.restate(index, text)

    def hide(self, indexes: Iterable[int], label: Label) -> None:
        filled = []
        for index in indexes:
            self.claimed[index] = True
            if self.lines[index]:
                filled.append(index)
        self.draft.hide(filled, label)

    def set_aside(
        self, indexes: Iterable[int], label: Label, under: int, rank: Rank = Rank.SPARE
    ) -> None:
        """Let lines go first if anything must. Other formats may still claim them."""
        lines = list(indexes)
        self.aside.fill(lines, rank)
        self.draft.ranking.label_all(lines, label)
        self.draft.ranking.attach_all([index for index in lines if index != under], under)

    def allow_moves(self, first: int, last: int) -> None:
        """Claim that order means nothing among these lines."""
        if first not in self._movable or last not in self._movable:
            self.draft.allow_moves(range(first, last + 1))
            self._movable = range(first, last + 1)

    def fold(self, index: int, into: int) -> None:
        self.claimed[index] = True
        self.draft.unhide([index])
        self.draft.fold(index, into)

    def lift(self, index: int, under: int, text: str) -> None:
        self.claimed[index] = True
        self.draft.lift(index, under, text)

    def drop(self, index: int) -> None:
        """Drop decoration, unless it is part of a diff."""
        self.claimed[index] = True
        if not self.is_in_diff(index):
            self.draft.drop(index)

    def is_in_diff(self, index: int) -> bool:
        literal = self.job.literal
        return index in literal or (index - 1 in literal and index + 1 in literal)

    def clip(self, index: int, width: int) -> None:
        """Show about `width` characters of a long line."""
        if len(text := self.shown(index)) <= width:
            return
        from tinyjuice.view import clipping

        centres = clipping.differences(self.draft.shown, index)
        if (windows := clipping.ends(text, width, *centres)) is not None:
            self.draft.clip(index, windows)


def _both_ends(line: str) -> str:
    return line[:_START_CHARS] + line[max(_START_CHARS, len(line) - _END_CHARS) :]
