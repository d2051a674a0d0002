"""Cuts a draft that is past its budget or the host's cap: the lowest ranks go, bulk first."""

from collections.abc import Iterator
from itertools import compress, count, groupby
from operator import not_

from tinyjuice.view import clipping, labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import FAILURES, Rank
from tinyjuice.view.structure import Structure

# These ranks have room of their own, in budgets, so that nothing else can crowd them out.
_OWN_ROOM = {
    Rank.EXACT: 1e6,
    Rank.TOTALS: 4.0,
    Rank.OUTLIER: 0.6,
    Rank.HEADING: 0.5,
    Rank.EXPLANATION: 0.5,
}
# Other lines stay while the whole view is within its budget, or for these ranks this share of it.
_SHARED_ROOM = {Rank.SPARE: 0, Rank.FILLER: 0.3, Rank.OUTLIER: 0, Rank.HEADING: 0}
# The width to which long lines are clipped before other lines give way to them.
_LINE_CHARS = {Rank.EXACT: 10**9, Rank.TOTALS: 12_000, Rank.FAILURE: 1_500}
_OTHER_LINE_CHARS = 500
# A rank is given up after this many of its lines did not fit.
_MAX_MISSES = 8
# More records than this cannot all be named, and a few whole ones say more than some of the names.
_MAX_SUBTITLES = 250
_WHOLE_RECORDS, _RECORD_LINES = 10, 6
# Under a host's cap, failures leave up to this share of it to odd lines, such as a verdict.
_ODD_SHARE_OF_CAP = 0.1
_CUT_LABELS = {
    **dict.fromkeys(FAILURES, labels.CUT_FAILURES),
    Rank.OUTLIER: labels.CUT_OUTLIERS,
    Rank.HEADING: labels.CUT_HEADINGS,
}


class Cut:
    """Ranks a draft's headings once; `to` can then be called with less and less room."""

    def __init__(self, draft: Draft, odd_parts: dict[int, str]) -> None:
        self._draft = draft
        self._odd_parts = odd_parts
        # A format's own headings and parents say more than a guess from the layout does.
        is_plain = draft.origins is None and not draft.headings
        is_plain = is_plain and draft.ranking.default_label.reason is not HideReason.PROSE
        texts = [text or "" for text in draft.shown] if is_plain else []
        self._structure = Structure(texts) if is_plain else None
        if self._structure and not draft.ranking.is_understood:
            _rank_headings(draft, self._structure)
        self._by_rank: dict[Rank, list[int]] = {}
        # A blank line goes with the line above it, or it would stay alone with its heading.
        for index in compress(count(), map(not_, draft.lines)):
            if index and draft.ranking.ranks[index] is Rank.ORDINARY:
                draft.ranking.set(index, min(draft.ranking.ranks[index - 1], Rank.ORDINARY))
        for rank, indexes in groupby(draft.visible(), draft.ranking.ranks.__getitem__):
            self._by_rank.setdefault(rank, []).extend(indexes)
        for index, (rank, _) in draft.ranking.former.items():
            if draft.ranking.ranks[index] is Rank.OUTLIER and draft.is_visible(index):
                self._by_rank.setdefault(rank, []).append(index)
        self._hidden_before = dict(draft.hidden)
        self._kept: set[int] = set()

    def to(self, room: int, limit: int) -> None:
        """Keep about `room` characters of ordinary lines, and at most about `limit` of all."""
        draft = self._draft
        self._kept = set()
        spent = sum(map(len, draft.prefaces.values()))
        names = sum(len(name) + MARKER_CHARS for name in set(draft.headings.values()))
        draft.names_every_heading &= names < min(limit // 2, room * 2)
        spent += names // 2 if draft.names_every_heading else 0
        for rank in sorted(self._by_rank, reverse=True):
            own = draft.ranking.failure_room if rank is Rank.FAILURE else _OWN_ROOM.get(rank, 0)
            shared = _SHARED_ROOM.get(rank, 1)
            most = max(spent + int(room * own), int(room * shared))
            if rank is Rank.FAILURE and most > limit - (reserved := self._odd_room(limit)):
                most = limit - reserved
            if spent < min(most, limit):
                spent = self._fill(rank, spent, min(most, limit), limit)
        ranks, named = draft.ranking.ranks, draft.ranking.label_of_each()
        for indexes in self._by_rank.values():
            for index in indexes:
                label = _CUT_LABELS.get(ranks[index]) or named[index]
                draft.hide([index], label or draft.ranking.default_label)
        for index, label in self._hidden_before.items():
            draft.hide([index], label)
        draft.unhide(self._kept)

    def _odd_room(self, limit: int) -> int:
        if self._draft.ranking.is_understood:  # its verdict is ranked as one
            return 0
        texts = (self._draft.shown[at] or "" for at in self._by_rank.get(Rank.OUTLIER, ()))
        return min(sum(len(text) + MARKER_CHARS for text in texts), int(limit * _ODD_SHARE_OF_CAP))

    def _fill(self, rank: Rank, spent: int, most: int, limit: int) -> int:
        distances, last = self._draft.ranking.distances, len(self._draft.lines) - 1
        if own := {at: far for at, (one, far) in self._draft.ranking.former.items() if one is rank}:
            distances = {**distances, **own}
        # Among equals, both ends of an output say more than its middle.
        order = sorted(
            self._by_rank[rank], key=lambda at: distances.get(at, 0) * last + min(at, last - at)
        )
        misses = 0
        for index in order:
            needed = sorted({index, *self._context(index)} - self._kept)
            cost = 0
            for at in needed:
                cost += self._cost(at, limit)
                self._kept.add(at)
            if spent + cost <= most:
                spent += cost
                continue
            self._kept.difference_update(needed)
            if (misses := misses + 1) == _MAX_MISSES:
                break
        return spent

    def _context(self, index: int) -> Iterator[int]:
        """The lines without which this one would stand under another's heading."""
        draft = self._draft
        if self._structure and index not in draft.ranking.parents:
            for at in self._structure.above(index):
                if draft.shown[at] and at not in self._hidden_before:
                    yield at
        met = {index}
        while index in draft.ranking.parents and (index := draft.ranking.parents[index]) not in met:
            met.add(index)
            yield index

    def _cost(self, index: int, limit: int) -> int:
        """A line opens a stretch, which costs a marker, or extends one, or joins two."""
        draft = self._draft
        text = draft.shown[index] or ""
        width = min(_LINE_CHARS.get(draft.ranking.ranks[index], _OTHER_LINE_CHARS), limit // 3)
        if len(text) > width and "\n" not in text:
            self._clip(index, text, width)
        size = len(text)
        if (windows := draft.clips.get(index)) is not None:
            size = sum(stop - start + MARKER_CHARS for start, stop in windows)
        heading = draft.headings.get(index)
        neighbours = [at for step in (-1, 1) if (at := self._neighbour(index, step)) in self._kept]
        if heading and not draft.names_every_heading and not neighbours:
            size += len(heading)
        return size + 1 + (1 - len(neighbours)) * MARKER_CHARS

    def _neighbour(self, index: int, step: int) -> int:
        """The next line that way which was not folded or dropped, if one is near."""
        shown = self._draft.shown
        near = range(index + step, index + step * _MAX_MISSES, step)
        return next((at for at in near if not 0 <= at < len(shown) or shown[at] is not None), -1)

    def _clip(self, index: int, text: str, width: int) -> None:
        from tinyjuice.view import failures

        given = self._draft.clips.get(index)
        if given is None or sum(stop - start for start, stop in given) > width * _MAX_MISSES:
            part = self._odd_parts.get(index)
            centres = [text.rfind(part) if part else -1, failures.first_word_in(text, width)]
            centres += clipping.differences(self._draft.shown, index)
            windows = clipping.ends(text, width, *(at for at in centres if at >= 0))
            if windows is not None:
                self._draft.clip(index, windows)


def _rank_headings(draft: Draft, structure: Structure) -> None:
    subtitles = structure.subtitles
    if len(subtitles) > _MAX_SUBTITLES:
        for index in range(min(subtitles[_WHOLE_RECORDS], _WHOLE_RECORDS * _RECORD_LINES)):
            draft.ranking.promote(index, Rank.ORDINARY)
        subtitles = []
    for distance, indexes in enumerate((structure.titles, subtitles)):
        for index in indexes:
            if any(map(str.isalnum, draft.lines[index])):
                draft.ranking.promote(index, Rank.HEADING, distance)
            elif index + 1 < len(draft.lines):
                draft.ranking.promote(index + 1, Rank.HEADING, distance)
