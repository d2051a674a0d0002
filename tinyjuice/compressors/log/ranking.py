"""What goes last when a log must be cut: totals, failures, and what stands next to them."""

from tinyjuice.compressors.log.sheet import ROUTINE, Sheet, kind_of
from tinyjuice.view import failures
from tinyjuice.view.draft import Rank

_CLOSING_TOTALS = 6
_LINES_AFTER = 14
_LINES_BEFORE = 3
_TAIL_LINES = 12
_MESSAGE_LINES = 2
# Failures that differ only in their numbers are distinct this many times, and then repeats.
_PER_KIND = 10
# Just below the ranks that a gap counts as failures.
_TOP_CONTEXT = Rank.REPEATED_FAILURE - 1


def rank_lines(sheet: Sheet) -> list[int]:
    """Rank the lines that no pass claimed. Returns every line that reports a failure."""
    _rank_by_words(sheet)
    ranks = sheet.draft.ranks
    reports = [index for index in sheet.visible() if ranks[index] >= Rank.REPEATED_FAILURE]
    distinct = [index for index in reports if ranks[index] >= Rank.FAILURE]
    for index in [at for at in distinct if ranks[at] < Rank.TOTALS][:_PER_KIND]:
        # What was going on when it went wrong.
        if sheet.draft.hidden.get(index - 1) in ROUTINE:
            sheet.show(index - 1, Rank.CONTEXT)
    visible = sheet.visible()
    _rank_following(sheet, visible, set(distinct), _LINES_AFTER, _TOP_CONTEXT)
    _rank_following(sheet, visible[::-1], set(distinct), _LINES_BEFORE, _TOP_CONTEXT - 5)
    for distance, index in enumerate(reversed(visible[-_TAIL_LINES:])):
        sheet.draft.keep(index, _TOP_CONTEXT - distance // 3)
    if sheet.is_test_run:
        _rank_messages(sheet, distinct)
    return reports


def _rank_by_words(sheet: Sheet) -> None:
    draft, totals = sheet.draft, []
    seen: set[str] = set()
    kinds: dict[bytes, int] = {}
    for index, line in sheet.unclaimed():
        if failures.is_totals(line):
            totals.append(index)
            continue
        level = failures.REPORT if _is_numbered(sheet, line) else failures.strength(line)
        if level:
            kind = kind_of(line)
            count = kinds[kind] = kinds.get(kind, 0) + 1
            # The names of tests may differ only in a number too.
            is_repeat = line in seen or (count > _PER_KIND and not sheet.is_test_run)
            seen.add(line)
            if level == failures.MENTION:
                draft.keep(index, Rank.CONTEXT if is_repeat else _TOP_CONTEXT - 2)
            else:
                first = Rank.FAILURE + (count <= _PER_KIND)
                draft.keep(index, Rank.REPEATED_FAILURE if is_repeat else first)
        elif "warn" in line or "WARN" in line or "Warn" in line:
            draft.keep(index, Rank.CONTEXT)
    # A build of many modules prints totals for each.
    for position, index in enumerate(reversed(totals)):
        is_kept = position < _CLOSING_TOTALS or failures.is_failure(sheet.lines[index])
        draft.keep(index, Rank.TOTALS if is_kept else Rank.CONTEXT)


def _is_numbered(sheet: Sheet, line: str) -> bool:
    """`3) adds tax`: how mocha, RSpec, JUnit and PHPUnit name a failed test."""
    number, bracket, _ = line.lstrip()[:8].partition(") ")
    return sheet.is_test_run and bool(bracket) and number.isdigit()


def _rank_messages(sheet: Sheet, reports: list[int]) -> None:
    """A failure's message and place need not hold a word that gives them away."""
    seen: set[str] = set()
    for report in reports:
        following = [at for at in range(report + 1, report + 5) if sheet.line(at)]
        for index in () if sheet.claimed[report] else following[:_MESSAGE_LINES]:
            if sheet.draft.is_visible(index) and sheet.lines[index] not in seen:
                seen.add(sheet.lines[index])
                sheet.draft.keep(index, Rank.FAILURE)


def _rank_following(
    sheet: Sheet, order: list[int], reports: set[int], reach: int, top: int
) -> None:
    """Raise the lines that come after a report in `order`: the nearer, the higher, up to `top`."""
    ranks, distance, origin = sheet.draft.ranks, reach, 0
    for index in order:
        if index in reports:
            distance, origin = 0, index
        elif distance < reach and abs(index - origin) <= reach * 4:
            ranks[index] = max(ranks[index], top - distance)
            distance += 1
