"""Looks for outliers in all that a draft is about to hide, and ranks them."""

from collections.abc import Sequence
from itertools import chain, compress

from tinyjuice.view import outliers
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

# At most this many hidden lines come back, the most surprising first, whatever the budget.
# Where there are more, they are a pattern and no longer exceptions.
_MOST_UNHIDDEN = 12
# A less surprising line is only the first of its kind, or differs in a name.
_NOTEWORTHY = 2.0
# Of a group of look-alikes, this many at each end stand for the rest.
_EXAMPLES = 2
# Summarised lines get a second look only while that is quick, and not in a rewrite, whose
# values were parsed and not guessed.
_MOST_SURVEYED_TWICE = 20_000
# How far above a line its unit may start, where no format has said whose line it is.
_UNIT_LINES = 6


def rescue(draft: Draft, will_be_cut: bool) -> dict[int, str]:
    """Returns each outlier with the part of it that is unusual, or ""."""
    ranking = draft.ranking
    will_be_cut = will_be_cut and ranking.default_label.reason is not HideReason.PROSE
    has_candidates = will_be_cut or any(_may_come_back(draft, at) for at in draft.hidden)
    if not has_candidates or len(draft.lines) < outliers.MIN_ALIKE:
        return {}
    # A shorter text is what a line has of its own, without the prefix that all lines share.
    texts = [
        line if text is None or len(text) > len(line) or "\n" in text else text
        for line, text in zip(draft.lines, draft.shown, strict=True)
    ]
    is_unsummarised = bytearray(b"\1") * len(texts)
    for index in chain.from_iterable(ranking.summarised):
        is_unsummarised[index] = False
    among: Sequence[int] = range(len(texts))
    if is_unsummarised.count(0) > _MOST_SURVEYED_TWICE or draft.origins is not None:
        among = list(compress(among, is_unsummarised))
    found = outliers.survey(texts, among)
    if will_be_cut:
        _rank_down_look_alikes(draft, found.alike)
    parts, unhidden = {}, 0
    for index, (surprise, part) in sorted(found.outliers.items(), key=lambda item: -item[1][0]):
        if surprise < outliers.STRIKING and (index in draft.hidden or not is_unsummarised[index]):
            continue
        if index in draft.hidden and unhidden < _MOST_UNHIDDEN and _may_come_back(draft, index):
            unhidden += 1
            _bring_back(draft, texts, index)
        shown_at = draft.folded_into.get(index, index)
        # Where a known format ranked a line as spare, its being the first of a kind is no news.
        is_example = surprise < _NOTEWORTHY
        is_dismissed = ranking.is_understood and ranking.ranks[shown_at] is Rank.SPARE
        if draft.is_visible(shown_at) and not (is_example and is_dismissed):
            rank = Rank.ORDINARY if is_example else Rank.OUTLIER
            ranking.promote(shown_at, rank, outliers.distance(surprise))
            parts[shown_at] = part
    return parts


def _may_come_back(draft: Draft, index: int) -> bool:
    reason = draft.hidden[index].reason
    if reason is HideReason.QUOTED:
        # An indented or numbered line of source means nothing alone.
        return (draft.shown[index] or "")[:1].isalpha()
    if reason is HideReason.CUT:
        return not draft.is_document() and draft.ranking.ranks[index] > Rank.SPARE
    return reason in (HideReason.ROUTINE, HideReason.DETAIL)


def _bring_back(draft: Draft, texts: list[str], index: int) -> None:
    """Unhide a line's unit. With no parent, that is the nearby line which it is indented under."""
    parents = draft.ranking.parents
    if index not in parents:
        from tinyjuice.view.structure import less_indented

        above = next(less_indented(texts, index, index - _UNIT_LINES), None)
        if above is not None and above in draft.hidden:
            draft.ranking.attach(index, above)
    at: int | None = index
    while at is not None and not draft.is_visible(at):
        draft.unhide([at])
        if draft.shown[at] is None:
            # The line that it was folded into still has its words, so that claim stands.
            draft.restate(at, draft.lines[at])
        at = parents.get(at)


def _rank_down_look_alikes(draft: Draft, groups: list[list[int]]) -> None:
    ranks = draft.ranking.ranks
    for group in groups:
        for index in group[_EXAMPLES:-_EXAMPLES]:
            # A line with a distance was put in its place by a compressor that knows better.
            if ranks[index] is Rank.ORDINARY and index not in draft.ranking.distances:
                draft.ranking.set(index, Rank.FILLER)
