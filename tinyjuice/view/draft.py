"""A compressor's result: for each line, whether it is shown, folded away or part of a gap."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """What goes first when a view is past its budget. Any integer in between is a rank too."""

    FILLER = 10
    ORDINARY = 20
    CONTEXT = 30
    NOTABLE = 40
    REPEATED_FAILURE = 50
    # From here up, lines may overrun the budget several times before they are cut.
    FAILURE = 60
    TOTALS = 70


class Clip(NamedTuple):
    """Keep the first `lead` characters of a shown line, and `width` more around `centre`."""

    width: int
    centre: int = 0
    lead: int = 0


class Draft:
    """Starts with every line shown as it is. Only `render` writes gap markers.

    `lines` are the original's, one for one, unless `origins` is given. Then they are new text (a
    table, say), and `origins[i]` is the (first, last) original lines that line `i` stands for,
    counted from 1, or None where it has no lines of its own.
    """

    def __init__(
        self,
        compressor: str,
        lines: list[str],
        origins: list[tuple[int, int] | None] | None = None,
    ) -> None:
        self.compressor = compressor
        self.lines = lines
        self.origins = origins
        # The text for each line. It may hold line feeds. None folds the line away unmarked, which
        # is only for lines that say nothing (blanks, rules) or that another line says in full.
        self.shown: list[str | None] = list(lines)
        # For a line in a gap, what it is, as a plural that can follow a count: "passing tests".
        self.hidden: dict[int, str] = {}
        self.ranks: list[int] = [Rank.ORDINARY] * len(lines)
        # A heading, such as a file's name, is written once above each run of lines that share it.
        self.headings: dict[int, str] = {}
        # Folded lines that another line speaks for. They join a gap if that line does.
        self.folded_into: dict[int, int] = {}
        # Text written before a line whatever becomes of the line, such as a legend.
        self.prefaces: dict[int, str] = {}
        # Long lines of which only a window is shown.
        self.clips: dict[int, Clip] = {}
        # Tokens past which the lowest ranks are cut. None leaves only the host's cap.
        self.budget: int | None = None
        # What lines that are cut for their low rank are called.
        self.cut_label = ""
        # Set when the shown text itself leaves something out, as HTML without its markup does.
        self.lossy = False

    def fold(self, index: int, into: int | None = None) -> None:
        self.shown[index] = None
        if into is not None:
            self.folded_into[index] = into

    def hide(self, indexes: Iterable[int], label: str = "") -> None:
        self.hidden.update(dict.fromkeys(indexes, label))

    def keep(self, index: int, rank: int) -> None:
        """Show a line, at `rank` or the higher one that it already has."""
        self.hidden.pop(index, None)
        self.ranks[index] = max(self.ranks[index], rank)

    def is_visible(self, index: int) -> bool:
        return self.shown[index] is not None and index not in self.hidden

    def origin(self, index: int) -> tuple[int, int] | None:
        return (index + 1, index + 1) if self.origins is None else self.origins[index]
