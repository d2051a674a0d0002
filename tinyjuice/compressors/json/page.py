"""The lines of an outline as they are written, each under the line that it depends on."""

from collections.abc import Callable

from tinyjuice import limits
from tinyjuice.compressors.json.values import Span
from tinyjuice.view.draft import Draft, Rank, Windows
from tinyjuice.view.labels import Label


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.origins: list[Span] = []
        self.ranks: list[Rank] = []
        self.cut_labels: dict[int, Label] = {}
        self.clips: dict[int, Windows] = {}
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
        self.ranks.append(Rank.ORDINARY if depth else Rank.CONTEXT)
        return index

    def thin_out(self) -> None:
        for thinner in self.thinners:
            thinner()

    def keep(self, index: int, rank: Rank) -> None:
        self.ranks[index] = max(self.ranks[index], rank)

    def draft(self) -> Draft:
        draft = Draft("smartcrusher", self.lines, self.origins)
        draft.ranks, draft.cut_labels, draft.clips = self.ranks, self.cut_labels, self.clips
        draft.parents = {at: up for at, up in enumerate(self._parents) if up is not None}
        return draft

    def spare(self, indexes: list[int], label: Label) -> None:
        for index in indexes:
            self.ranks[index], self.cut_labels[index] = Rank.SPARE, label
