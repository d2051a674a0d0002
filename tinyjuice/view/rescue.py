"""Looks at all that a draft is about to hide, and keeps the odd lines."""

from collections.abc import Sequence
from itertools import chain, compress

from tinyjuice.view import outliers
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import NOISE, OTHER, HideReason
from tinyjuice.view.ranking import Rank
from tinyjuice.view.structure import less_indented

# At most this many odd lines come back out of noise, the oddest first, whatever the budget.
# Where there are more, they are a pattern and no longer exceptions.
_MOST_FROM_NOISE = 12
# Less surprising lines are only the first of their kind, or odd in a name.
_NOTEWORTHY = 2.0
# Of a group of look-alikes, this many at each end stand for the rest.
_EXAMPLES = 2
# Summarised lines get a second look only while that is quick, and not in a rewrite, whose
# values were parsed and not guessed.
_MOST_SURVEYED_TWICE = 20_000
_DISTANCE_SCALE = 1000
_UNIT_LINES = 6


def rescue(draft: Draft, will_be_cut: bool) -> dict[int, str]:
    """Returns the odd lines, each with the part of it that is odd, or ""."""
    has_noise = any(label.reason in NOISE for label in draft.hidden.values())
    if will_be_cut and draft.ranking.default_label.reason is HideReason.PROSE:
        will_be_cut = False
    if not (has_noise or will_be_cut) or len(draft.lines) < outliers.MIN_ALIKE:
        return {}
    # A line's restated text is what it has of its own, without the prefix that all lines share.
    texts = [
        line if text is None or "\n" in text else text
        for line, text in zip(draft.lines, draft.shown, strict=True)
    ]
    is_unsummarised = bytearray(b"\1") * len(texts)
    for index in chain.from_iterable(draft.ranking.summarised):
        is_unsummarised[index] = False
    among: Sequence[int] = range(len(texts))
    if is_unsummarised.count(0) > _MOST_SURVEYED_TWICE or draft.origins is not None:
        among = list(compress(among, is_unsummarised))
    found = outliers.survey(texts, among)
    if will_be_cut:
        _rank_down_look_alikes(draft, found.alike)
    noise = {at for at in found.odd if at in draft.hidden and draft.hidden[at].reason in NOISE}
    kept, from_noise = {}, 0
    for index, (surprise, part) in sorted(found.odd.items(), key=lambda item: -item[1][0]):
        distance = round(_DISTANCE_SCALE / surprise)
        if index in noise:
            if draft.hidden.get(index, OTHER).reason is HideReason.QUOTED:
                continue
            if surprise < outliers.STRIKING or from_noise == _MOST_FROM_NOISE:
                continue
            from_noise += 1
            _bring_back(draft, texts, index)
        elif not is_unsummarised[index] and surprise < outliers.STRIKING:
            continue
        speaker = draft.folded_into.get(index, index)
        # Where a known format ranked a line as spare, its being the first of a kind is no news.
        is_example = surprise < _NOTEWORTHY and draft.ranking.ranks[speaker] is Rank.SPARE
        if draft.is_visible(speaker) and not (is_example and draft.ranking.is_understood):
            draft.ranking.promote(
                speaker, Rank.OUTLIER if surprise >= _NOTEWORTHY else Rank.ORDINARY, distance
            )
            kept[speaker] = part
    return kept


def _bring_back(draft: Draft, texts: list[str], index: int) -> None:
    """Unhide a line's unit. With no parent, that is the nearby line which it is indented under."""
    parents = draft.ranking.parents
    if index not in parents:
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
