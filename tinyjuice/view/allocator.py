"""Spends a view's room. Compressors only rank lines; this alone decides which of them are cut.

It takes or leaves *units*: a line together with the titles and parents that give it meaning.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import compress, count, groupby, pairwise
from operator import not_

from tinyjuice.view import clipping, clues, failures, labels, outliers
from tinyjuice.view.draft import Draft
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import EVIDENCE, FAILURES, Rank
from tinyjuice.view.structure import Structure, less_indented

# The ranks that are served together, in order. Within a tier the lowest distance goes first.
_TIERS = (
    (Rank.EXACT,),
    (Rank.TOTALS,),
    EVIDENCE,
    *((rank,) for rank in reversed(Rank) if Rank.SPARE < rank < Rank.EXPLANATION),
)
# For each rank, in budgets: how much it may always take, and the size up to which it may fill
# the view beyond that.
_ROOM = {
    Rank.EXACT: (1e6, 1.0),
    Rank.TOTALS: (4.0, 1.0),
    Rank.FAILURE: (4.0, 1.0),
    Rank.REPEATED_FAILURE: (0.0, 1.0),
    Rank.EXPLANATION: (0.5, 1.0),
    Rank.HEADING: (0.5, 0.0),
    Rank.ANSWER: (0.5, 1.0),
    Rank.NOTABLE: (0.0, 1.0),
    Rank.OUTLIER: (0.8, 0.0),
    Rank.CONTEXT: (0.0, 1.0),
    Rank.ORDINARY: (0.0, 1.0),
    Rank.FILLER: (0.0, 0.3),
}
# The same for a view that is about a failure and nothing else.
_FOCUSED_ROOM = dict.fromkeys(Rank, (0.0, 0.0)) | {
    Rank.TOTALS: (1.0, 1.0),
    Rank.FAILURE: (1.3, 1.0),
    Rank.REPEATED_FAILURE: (0.0, 1.0),
    Rank.EXPLANATION: (0.3, 1.0),
    Rank.NOTABLE: (0.1, 0.9),
    Rank.OUTLIER: (0.08, 0.0),
    Rank.CONTEXT: (0.0, 0.7),
}
# What one more gap costs the reader besides its marker, in characters. It is charged to outliers
# and samples, so that they extend what is shown rather than scatter.
_DOUBT_CHARS = 150
_SAMPLED = (Rank.OUTLIER, Rank.ORDINARY, Rank.FILLER)
# A striking outlier is worth its gap. Any other costs this many times its price, so few are shown.
_STRIKING_DISTANCE, _WEAK_OUTLIER_FACTOR = outliers.distance(outliers.STRIKING), 4
# Under a host's cap, earlier tiers leave this share of it to outliers, if they need it.
_OUTLIERS_SHARE_OF_CAP = 0.1
# Long lines are clipped to a width, or to a share of the cap, before other lines give way to them.
_WIDTHS = {
    Rank.EXACT: (10**9, 3),
    Rank.TOTALS: (12_000, 3),
    Rank.FAILURE: (1_500, 5),
    Rank.EXPLANATION: (500, 12),
}
_OTHER_WIDTH = (500, 3)
# A rank is given up after this many of its units did not fit.
_MAX_MISSES = 8
# More records than this cannot all be named, and a few whole ones say more than some of the names.
_MAX_SUBTITLES = 250
_WHOLE_RECORDS, _RECORD_LINES = 10, 6
# This many like lines, each between two gaps, are listed under one marker.
_MIN_LISTED = 3
_CUT_LABELS = {
    **dict.fromkeys(FAILURES, labels.CUT_FAILURES),
    Rank.OUTLIER: labels.CUT_OUTLIERS,
    Rank.HEADING: labels.CUT_HEADINGS,
}


class Allocator:
    """Sorts a draft's lines once. `fill` can then be called with less and less room."""

    def __init__(self, draft: Draft, unusual_parts: dict[int, str]) -> None:
        self._draft, self._ranking = draft, draft.ranking
        self._unusual_parts = unusual_parts
        ranking = draft.ranking
        is_text = not draft.is_document()
        self._texts = [text or "" for text in draft.shown] if is_text else []
        # A format's own headings and parents say more than a guess from the layout does.
        is_guessed = is_text and not (draft.headings or ranking.is_focused)
        self._structure = Structure(self._texts) if is_guessed else None
        if self._structure and not ranking.is_understood:
            _rank_headings(draft, self._structure)
        # A blank line goes with the line above it, or it would stay alone with its heading.
        for index in compress(count(), map(not_, draft.lines)):
            if index and ranking.ranks[index] is Rank.ORDINARY:
                ranking.set(index, min(ranking.ranks[index - 1], Rank.ORDINARY))
        self._by_rank: dict[Rank, list[int]] = {rank: [] for rank in Rank}
        for rank, indexes in groupby(draft.visible(), ranking.ranks.__getitem__):
            self._by_rank[rank] += indexes
        self._outliers = dict.fromkeys(self._by_rank[Rank.OUTLIER], 0) | {
            at: distance for at, distance in ranking.outliers.items() if draft.is_visible(at)
        }
        self._hidden_before = dict(draft.hidden)
        self._listed: list[int] = []
        self._kept: set[int] = set()
        self._size = 0

    def fill(self, room: int, limit: int) -> None:
        """Keep about `room` characters of ordinary lines, and at most about `limit` of all."""
        draft = self._draft
        self._kept = set()
        self._size = sum(map(len, draft.prefaces.values()))
        names = sum(len(name) + MARKER_CHARS for name in set(draft.headings.values()))
        draft.names_every_heading &= names < min(limit // 2, room * 2)
        self._size += names // 2 if draft.names_every_heading else 0
        reserved = self._room_for_outliers(limit)
        for tier in _TIERS:
            is_ahead = Rank.OUTLIER < tier[0] < Rank.TOTALS
            self._serve(tier, room, limit - reserved * is_ahead)
            # While a known failure lacks room, what passed gets none.
            is_short = tier is EVIDENCE and not self._kept.issuperset(self._by_rank[Rank.FAILURE])
            if is_short and self._ranking.is_understood and limit <= room:
                break
        self._hide_the_rest()

    def _room_for_outliers(self, limit: int) -> int:
        """Known failures come first. In unknown output, an outlier may be the failure."""
        ranking = self._ranking
        if ranking.is_focused or (ranking.is_understood and self._by_rank[Rank.FAILURE]):
            return 0
        needed = sum(len(self._draft.shown[at] or "") + MARKER_CHARS for at in self._outliers)
        return min(needed, int(limit * _OUTLIERS_SHARE_OF_CAP))

    def _serve(self, tier: tuple[Rank, ...], room: int, limit: int) -> None:
        shares = _FOCUSED_ROOM if self._ranking.is_focused else _ROOM
        doubt = self._doubt(tier[0], room)
        own = {rank: shares[rank][0] * room for rank in tier}
        most = {rank: shares[rank][1] * room for rank in tier}
        misses = {rank: 0 for rank in tier if own[rank] or self._size < most[rank]}
        doubted, kinds = 0, Counter[Hashable]()
        for index, rank in self._in_order(list(misses)) if self._size < limit else ():
            if rank not in misses or index in self._kept:
                continue
            unit = sorted(set(self._unit(index)) - self._kept)
            if not self._draft.shown[index] and self._neighbour(index, -1) not in self._kept:
                continue  # a blank line is not worth ending a gap
            size = gaps = 0
            for at in unit:
                size += self._length(at, limit)
                gaps += self._new_gaps(at)
                self._kept.add(at)
            if rank in FAILURES and len(unit) == 1:
                kinds[kind := self._likeness(index)] += 1
                gaps = min(gaps, 0) if kind and kinds[kind] > _MIN_LISTED else gaps
            size += gaps * MARKER_CHARS
            price = size + max(gaps, 0) * doubt
            if rank is Rank.OUTLIER:
                is_striking = self._outliers[index] <= _STRIKING_DISTANCE
                price = size if is_striking else price * _WEAK_OUTLIER_FACTOR
            has_room = price <= own[rank] or self._size + doubted + price <= most[rank]
            if has_room and self._size + size <= limit:
                own[rank] -= price
                self._size, doubted = self._size + size, doubted + price - size
                continue
            self._kept.difference_update(unit)
            misses[rank] += 1
            if misses[rank] == _MAX_MISSES:
                del misses[rank]
                if not misses:
                    return

    def _doubt(self, rank: Rank, room: int) -> int:
        """Lines that can all be shown are worth their gaps. A mere sample of them is not."""
        if rank not in _SAMPLED or not self._texts:
            return 0
        lines = self._by_rank[rank]
        gaps = sum(later - index > 1 for index, later in pairwise(lines))
        size = sum(len(self._texts[at]) + 1 for at in lines) + gaps * MARKER_CHARS
        is_whole = rank is not Rank.OUTLIER and self._size + size <= room * _ROOM[rank][1]
        return 0 if is_whole else _DOUBT_CHARS

    def _in_order(self, ranks: list[Rank]) -> Iterator[tuple[int, Rank]]:
        """Among equals, both ends of an output say more than its middle."""
        size = len(self._draft.lines)
        if ranks == [Rank.OUTLIER]:
            order = sorted(
                self._outliers, key=lambda at: (self._outliers[at], min(at, size - 1 - at))
            )
            return ((index, Rank.OUTLIER) for index in order)
        distances, own = self._ranking.distances, self._ranking.ranks
        order = sorted(
            (index for rank in ranks for index in self._by_rank[rank]),
            key=lambda at: (distances.get(at, 0), -own[at], min(at, size - 1 - at)),
        )
        return ((index, own[index]) for index in order)

    def _unit(self, index: int) -> Iterator[int]:
        """A line, and those without which it would seem to stand under another's heading."""
        parents, met = self._ranking.parents, set[int]()
        is_evidence = bool(self._texts) and self._ranking.ranks[index] in EVIDENCE
        while index >= 0 and index not in met:
            parent = parents.get(index, -1)
            above: Iterable[int] = ()
            if self._structure and parent < 0 and (is_evidence or not met):
                above = self._structure.above(index)
            elif is_evidence:
                above = less_indented(self._texts, index, parent)
            yield from (at for at in above if self._texts[at] and at not in self._hidden_before)
            yield index
            met.add(index)
            index = self._draft.folded_into.get(parent, parent)

    def _length(self, index: int, limit: int) -> int:
        draft = self._draft
        text = draft.shown[index] or ""
        widest, share = _WIDTHS.get(self._ranking.ranks[index], _OTHER_WIDTH)
        if len(text) > (width := min(widest, limit // share)) and "\n" not in text:
            self._clip(index, text, width)
        size = len(text) + 1
        if (windows := draft.clips.get(index)) is not None:
            size = sum(stop - start + MARKER_CHARS for start, stop in windows)
        heading = draft.headings.get(index)
        if heading and not draft.names_every_heading and self._new_gaps(index) > 0:
            size += len(heading)
        return size

    def _new_gaps(self, index: int) -> int:
        """1 if a line splits a gap, 0 if it extends a shown stretch, and -1 if it joins two."""
        return 1 - sum(self._neighbour(index, step) in self._kept for step in (-1, 1))

    def _neighbour(self, index: int, step: int) -> int:
        """The next line that way which was not folded or dropped, if one is near."""
        shown = self._draft.shown
        near = range(index + step, index + step * _MAX_MISSES, step)
        return next((at for at in near if not 0 <= at < len(shown) or shown[at] is not None), -1)

    def _clip(self, index: int, text: str, width: int) -> None:
        given = self._draft.clips.get(index)
        if given is None or sum(stop - start for start, stop in given) > width * _MAX_MISSES:
            part = self._unusual_parts.get(index)
            centres = [text.rfind(part) if part else -1, failures.first_word_in(text, width)]
            centres += clipping.differences(self._draft.shown, index)
            if windows := clipping.ends(text, width, *(at for at in centres if at >= 0)):
                self._draft.clip(index, windows)

    def _hide_the_rest(self) -> None:
        draft, ranking = self._draft, self._ranking
        named = ranking.label_of_each()
        for rank, indexes in self._by_rank.items():
            for label, run in groupby(indexes, named.__getitem__):
                draft.hide(run, _CUT_LABELS.get(rank) or label or ranking.default_label)
        draft.unhide(self._kept)
        draft.list_together(self._listed, False)
        self._listed = list(self._scattered()) if self._texts else []
        draft.list_together(self._listed)

    def _scattered(self) -> Iterator[int]:
        """Like lines that would each stand between two gaps, but for the last of each series."""
        islands: list[list[int]] = []
        for index in sorted(at for at in self._kept if self._texts[at]):
            if islands and not any(map(self._draft.hidden.get, range(islands[-1][-1], index))):
                islands[-1].append(index)
            else:
                islands.append([index])
        summarised = {at for lines in self._ranking.summarised for at in lines} & self._kept

        def likeness(island: list[int]) -> Hashable:
            found = {self._likeness(index, index in summarised) for index in island}
            return found.pop() if len(found) == 1 and len(island) <= _MIN_LISTED else None

        for kind, group in groupby(islands, likeness):
            if kind and len(series := list(group)) >= _MIN_LISTED:
                yield from (index for island, _ in pairwise(series) for index in island)

    def _likeness(self, index: int, is_record: bool = False) -> Hashable:
        """Equal for the records of one table, or lines of one kind, under the same titles."""
        text = self._draft.shown[index] or ""
        rank = self._ranking.ranks[index]
        # A title would seem to head nothing, and an indented line to belong to its neighbour.
        needs_its_place = rank is Rank.HEADING or (rank <= Rank.ORDINARY and text[:1].isspace())
        if "\n" in text or (needs_its_place and not is_record):
            return None
        titles = frozenset(self._unit(index)) - {index}
        return is_record or clues.kind_of(text), titles, self._draft.headings.get(index)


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
