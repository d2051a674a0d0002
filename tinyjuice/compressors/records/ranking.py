"""Failures among records that no format explains."""

from collections import Counter

from tinyjuice.compressors.records import columns
from tinyjuice.view import failures, labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.ranking import Rank

# Failures that differ only in their numbers may each name another victim, so this many stay.
_PER_KIND = 10
_CLOSING_TOTALS = 6


def rank_failures(draft: Draft) -> None:
    """Further failures of a kind are records like any other, and their summary counts them."""
    seen: set[str] = set()
    kinds: Counter[str] = Counter()
    for index, strength in failures.scan(draft.lines).items():
        line = draft.lines[index]
        kind = columns.without_digits(line)
        earlier = kinds[kind]
        if line in seen or earlier >= _PER_KIND:
            if strength is failures.Strength.REPORT:
                draft.ranking.label(index, labels.CUT_FAILURES)
            continue
        seen.add(line)
        kinds[kind] += 1
        if strength is failures.Strength.MENTION:
            draft.ranking.promote(index, Rank.EXPLANATION, earlier)
            continue
        draft.ranking.promote(index, Rank.FAILURE, earlier)
        # What was going on, and the start of the explanation.
        for near in (index - 1, index + 1):
            if 0 <= near < len(draft.lines) and not earlier:
                draft.ranking.promote(near, Rank.CONTEXT)
    for index in failures.totals(draft.lines)[-_CLOSING_TOTALS:]:
        draft.ranking.promote(index, Rank.TOTALS)
