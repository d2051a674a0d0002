"""The lines of an outline as they are written, each under the line that it depends on."""

from collections.abc import Callable

from tinyjuice import limits
from tinyjuice.compressors.json.values import Span
from tinyjuice.view.draft import Clip, Draft, Rank


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.origins: list[Span] = []
        self.ranks: list[int] = []
        self.hidden: dict[int, str] = {}
        self.clips: dict[int, Clip] = {}
        # What to do about each table and text if the whole is past its budget.
        self.thinners: list[Callable[[], None]] = []
        self._parents: list[int | None] = []
        # The last line written at each depth.
        self._trail: list[int] = []

    def add(self, text: str, depth: int, span: Span) -> int:
        index = len(self.lines)
        if index >= limits.MAX_INPUT_LINES:
            raise limits.LimitError(f"more than {limits.MAX_INPUT_LINES} JSON values")
        del self._trail[depth:]
        self._parents.append(self._trail[-1] if self._trail else None)
        self._trail.append(index)
        self.lines.append(" " * depth + text if text else "")
        self.origins.append(span)
        # The shape of a document says more than its depths.
        self.ranks.append(max(Rank.CONTEXT - depth, Rank.ORDINARY))
        return index

    def thin_out(self) -> None:
        for thinner in self.thinners:
            thinner()

    def keep(self, index: int, rank: int) -> None:
        self.ranks[index] = max(self.ranks[index], rank)

    def outrank(self, index: int, rank: int) -> None:
        """Rank a line just above `rank`, but never so that it comes to count as a failure."""
        self.keep(index, rank if rank + 1 == Rank.REPEATED_FAILURE else rank + 1)

    def draft(self) -> Draft:
        """A line outranks those under it, and they go with it into a gap."""
        for index in reversed(range(len(self.lines))):
            if (parent := self._parents[index]) is not None:
                self.outrank(parent, self.ranks[index])
        draft = Draft("smartcrusher", self.lines, self.origins)
        draft.ranks, draft.hidden, draft.clips = self.ranks, self.hidden, self.clips
        for index, parent in enumerate(self._parents):
            if parent in self.hidden and index not in self.hidden:
                self.hidden[index] = "nested lines"
        return draft
