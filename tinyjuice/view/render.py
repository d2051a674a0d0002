"""The one renderer: cuts a draft to its budget and the host's cap, and marks every gap."""

from collections import Counter

from tinyjuice.record import Record
from tinyjuice.view import markers, tokens
from tinyjuice.view.draft import Clip, Draft, Rank

# About what a gap marker costs, in characters of ordinary output.
_MARKER_CHARS = 40
# In a view that must be cut, long lines are clipped before other lines give way to them.
_CLIPPED_LINE_CHARS = 600
# No longer text is as cheap as a marker, whatever the estimate says of a rule or a long word.
_SHORT_RUN_CHARS = 100
_FAILURE_OVERRUN = 4
_CUT_FAILURES = "more failure lines"
_LABELS_PER_GAP = 3


class View(Record):
    body: str
    lossy: bool
    gaps: tuple[tuple[int, int], ...]
    # Indexes of the draft's lines that the body does not show whole.
    unseen: set[int]
    # The draft's gaps together with what was cut.
    hidden: dict[int, str]


def render(draft: Draft, max_chars: int | None = None, lossless: bool = False) -> View:
    """With `lossless`, gaps are filled in again and nothing is cut, whatever the size."""
    if lossless:
        return _Writer(draft, {}).write({})
    view = _Writer(draft, draft.clips).write(draft.hidden)
    room = limit = len(view.body) if max_chars is None else max_chars
    if draft.budget is not None and (size := tokens.estimate(view.body)) > draft.budget:
        room = min(limit, len(view.body) * draft.budget // size)
    return view if len(view.body) <= room else _cut(draft, room, limit)


def _cut(draft: Draft, room: int, limit: int) -> View:
    """Keep the highest ranks that fit `room` characters, and never exceed `limit`."""
    count = len(draft.lines)
    order = [index for index in range(count) if draft.is_visible(index)]
    # Among equals, both ends of an output say more than its middle.
    order.sort(key=lambda index: (-draft.ranks[index], min(index, count - index)))
    headings = sum(len(heading) + _MARKER_CHARS for heading in set(draft.headings.values()))
    name_every_heading, label = headings < limit, draft.cut_label
    line_room = max(room - headings // 2, room // 2)
    keep = _affordable(draft, order, line_room, min(limit, room * _FAILURE_OVERRUN))
    clip = Clip(min(_CLIPPED_LINE_CHARS, limit // 3))
    long = (index for index in order if len(draft.shown[index] or "") > clip.width)
    clips = {index: clip for index in long if "\n" not in (draft.shown[index] or "")} | draft.clips
    while True:
        cut = {
            index: _CUT_FAILURES if draft.ranks[index] >= Rank.REPEATED_FAILURE else label
            for index in order[keep:]
        }
        view = _Writer(draft, clips, name_every_heading).write(draft.hidden | cut)
        if len(view.body) <= limit or keep == 0:
            return view
        keep = int(keep * min(0.95, limit / len(view.body)))


def _affordable(draft: Draft, order: list[int], room: int, failure_room: int) -> int:
    """How many lines from the front of `order` fit, counting the gaps that they leave."""
    spent, kept = 0, set()
    for position, index in enumerate(order):
        neighbours = (index - 1 in kept) + (index + 1 in kept)
        text = draft.shown[index] or ""
        clip = draft.clips.get(index, Clip(_CLIPPED_LINE_CHARS))
        width = clip.lead + clip.width
        spent += (len(text) if "\n" in text else min(len(text), width)) + 1
        spent += (1 - neighbours) * _MARKER_CHARS // 2
        if spent > (failure_room if draft.ranks[index] >= Rank.FAILURE else room):
            return position
        kept.add(index)
    return len(order)


def _span(draft: Draft, run: list[int]) -> tuple[int, int] | None:
    """The original lines that hold all of `run`, which a rewrite may have put in another order."""
    if draft.origins is None:
        return run[0] + 1, run[-1] + 1
    origins = [draft.origins[index] for index in run]
    if not (origins[0] and origins[-1]):
        return None
    firsts, lasts = zip(*filter(None, origins), strict=True)
    return min(firsts), max(lasts)


class _Writer:
    def __init__(
        self, draft: Draft, clips: dict[int, Clip], name_every_heading: bool = True
    ) -> None:
        self.draft = draft
        self.clips = clips
        self.name_every_heading = name_every_heading
        self.out: list[str] = []
        self.gaps: list[tuple[int, int]] = []
        self.unseen: set[int] = set()
        self.heading: str | None = None

    def write(self, hidden: dict[int, str]) -> View:
        draft = self.draft
        orphans = {line: hidden[into] for line, into in draft.folded_into.items() if into in hidden}
        hidden = orphans | hidden
        run: list[int] = []
        for index, text in enumerate(draft.shown):
            if index in draft.prefaces:
                self._gap(run, hidden)
                self.out.append(draft.prefaces[index])
                self.heading = None
            if index in hidden:
                if run and self._starts_new_group(run[-1], index):
                    self._gap(run, hidden)
                run.append(index)
            elif text is not None:
                self._gap(run, hidden)
                self._line(index, text)
        self._gap(run, hidden)
        lossy = draft.lossy or bool(self.unseen)
        body = markers.disarm_footers("\n".join(self.out))
        return View(body, lossy, tuple(self.gaps), self.unseen, hidden)

    def _starts_new_group(self, previous: int, index: int) -> bool:
        headings = self.draft.headings
        return self.name_every_heading and headings.get(previous) != headings.get(index)

    def _enter(self, heading: str | None) -> None:
        if heading != self.heading:
            # A blank line ends a group, so that what follows is not read as part of it.
            self.out.append("" if heading is None else markers.disarm(heading))
            self.heading = heading

    def _line(self, index: int, text: str) -> None:
        if self.draft.headings:
            self._enter(self.draft.headings.get(index))
        if "[…" in text and "[…" in self.draft.lines[index]:
            text = markers.disarm(text)
        if (clip := self.clips.get(index)) and len(text) > clip.lead + clip.width + _MARKER_CHARS:
            origin, rest = self.draft.origin(index), text[clip.lead :]
            text = text[: clip.lead] + markers.clip(rest, clip.width, origin, clip.centre)
            self.unseen.add(index)
            if origin:
                self.gaps.append(origin)
        self.out.append(text)

    def _gap(self, run: list[int], hidden: dict[int, str]) -> None:
        """Write the marker for `run`, if there is one, and empty it."""
        if run:
            self._mark(run, hidden)
            run.clear()

    def _mark(self, run: list[int], hidden: dict[int, str]) -> None:
        draft = self.draft
        labels = Counter(hidden[index] for index in run)
        # Cut failures are always counted, however few they are.
        ranked = sorted(labels.items(), key=lambda pair: (pair[0] != _CUT_FAILURES, -pair[1]))
        lines = _span(draft, run)
        marker = markers.gap(ranked[:_LABELS_PER_GAP], lines)
        if self._cheaper_to_show(run, marker):
            for index in run:
                if (text := draft.shown[index]) is not None:
                    self._line(index, text)
            return
        if draft.headings:
            self._enter(draft.headings.get(run[0]) if self.name_every_heading else None)
        self.out.append(marker)
        self.unseen.update(run)
        if lines:
            self.gaps.append(lines)

    def _cheaper_to_show(self, run: list[int], marker: str) -> bool:
        draft = self.draft
        if len(run) > _MARKER_CHARS or any(index in draft.folded_into for index in run):
            return False
        text = "\n".join(filter(None, (draft.shown[index] for index in run)))
        if len(text) > _SHORT_RUN_CHARS:
            return False
        return len(text) <= len(marker) or tokens.estimate(text) <= tokens.estimate(marker)
