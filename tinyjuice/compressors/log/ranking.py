"""What goes last when a log must be cut: totals, failures, and what stands next to them."""

from collections import Counter

from tinyjuice.compressors.log.sheet import Sheet, kind_of
from tinyjuice.view import failures
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

# A build of many modules prints totals for each, and only the last ones are its own.
_CLOSING_TOTALS = 6
# A failure's message and place follow it, and what was going on precedes it.
_LINES_AFTER, _LINES_BEFORE = 14, 3
_TAIL_LINES = 12
# Failures that differ only in their numbers are distinct this many times, and then repeats.
_PER_KIND = 10


def rank(sheet: Sheet) -> None:
    """Rank the lines that no format claimed."""
    draft, aside = sheet.draft, sheet.aside.as_list(len(sheet.lines))
    _rank_by_words(sheet)
    for index, lower in sheet.aside.items():
        draft.ranking.set(index, lower)
    reports = list(filter(draft.is_visible, draft.ranking.with_rank(Rank.FAILURE)))
    for index in reports[:_PER_KIND]:
        label = draft.hidden.get(index - 1)
        if label and label.reason is HideReason.ROUTINE and not sheet.claimed[index]:
            sheet.show(index - 1, Rank.CONTEXT)
    worded = [index for index in draft.visible() if sheet.lines[index] and aside[index] is None]
    _rank_neighbours(draft, worded, set(reports), _LINES_AFTER)
    _rank_neighbours(draft, worded[::-1], set(reports), _LINES_BEFORE)
    for distance, index in enumerate(reversed(worded[-_TAIL_LINES:])):
        draft.ranking.promote(index, Rank.EXPLANATION, distance)


def _rank_by_words(sheet: Sheet) -> None:
    draft, left = sheet.draft, [pair for pair in sheet.unclaimed() if pair[0] not in sheet.aside]
    texts = [line for _, line in left]
    seen: set[str] = set()
    kinds: Counter[bytes] = Counter()
    for position, strength in failures.scan(texts).items():
        index, line = left[position]
        # Every kind of failure gets a line before any gets a second.
        earlier = kinds[kind := kind_of(line)]
        kinds[kind] += 1
        # The names of tests may differ only in a number too.
        is_repeat = line in seen or (earlier >= _PER_KIND and not sheet.is_report)
        seen.add(line)
        if strength is failures.Strength.REPORT:
            draft.keep(index, Rank.REPEATED_FAILURE if is_repeat else Rank.FAILURE, earlier)
        elif not is_repeat:
            draft.keep(index, Rank.EXPLANATION, _LINES_BEFORE + earlier)
    for index, line in left:
        if "warn" in line or "WARN" in line or "Warn" in line:
            earlier = kinds[kind := kind_of(line)]
            kinds[kind] += 1
            draft.keep(index, Rank.CONTEXT if earlier < _PER_KIND else Rank.ORDINARY, earlier)
    for position in failures.totals(texts):
        draft.keep(left[position][0], Rank.TOTALS)
    totals = draft.ranking.with_rank(Rank.TOTALS)
    for index in totals[:-_CLOSING_TOTALS]:
        line = sheet.lines[index]
        if failures.is_totals(line):
            draft.ranking.set(index, Rank.FAILURE if failures.is_failure(line) else Rank.CONTEXT)


def _rank_neighbours(draft: Draft, order: list[int], reports: set[int], reach: int) -> None:
    """Raise the `reach` lines that come after each report in `order`, the nearest most."""
    steps, report = reach, 0
    for index in order:
        if index in reports:
            steps, report = 0, index
        elif steps < reach and abs(index - report) <= reach * 4:
            # Lines near a repeated failure rank below all the lines near its first occurrence.
            distance = (
                (steps + reach * draft.ranking.distances.get(report, 0)) * _LINES_AFTER // reach
            )
            draft.ranking.promote(index, Rank.EXPLANATION, distance)
            steps += 1
