"""What all test runs have: a row for each test or file, and totals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log.labels import PASSED, PROGRESS
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import failures
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

SKIPPED = Label("skipped tests", HideReason.ROUTINE)
FILES = Label("passing files", HideReason.ROUTINE)
SUITES = Label("passing suites", HideReason.ROUTINE)
# These three only accompany other rows, and go when those do.
STARTED = Label("lines that start a test", HideReason.DETAIL, "line that starts a test")
TITLES = Label("lines of suites", HideReason.DETAIL, "line of a suite")
TIMINGS = Label("lines of timing", HideReason.DETAIL, "line of timing")
PRINTED = Label("lines that tests printed", HideReason.CUT, "line that a test printed")

Rows = dict[int, Label]
# A mark that the line has, a pattern for the whole line less its indent, and what the line is.
Layout = tuple[str, str, Label]

# A screenful of names is the answer to "did my new tests run?", and the agent may want one next.
_MIN_PASSES = 20
# Fewer rows are enough to hide if each is a file or suite, or if a test takes several lines.
_MIN_GROUPS, _MIN_BESIDE_FAILURES = 8, 5
_TICKS = ("✓ ", "✔ ", "√ ")


def find(sheet: Sheet, *layouts: Layout) -> Rows:
    """The unclaimed lines that a layout explains. The first that fits names the line."""
    wanted = [(mark, re.compile(form), label) for mark, form, label in layouts if sheet.has(mark)]
    rows = {}
    for index, line in sheet.unclaimed() if wanted else ():
        for mark, pattern, label in wanted:
            if mark in line and pattern.fullmatch(line.lstrip()):
                rows[index] = label
                break
    return rows


def matches(sheet: Sheet, mark: str, form: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The unclaimed lines that have `mark` and that `form` explains, indent and all."""
    for index, line in sheet.unclaimed() if sheet.has(mark) else ():
        if mark in line and (found := re.fullmatch(form, line)):
            yield index, found


def ticks(sheet: Sheet) -> Rows:
    """Scripts and bundlers print ticks too, but neither indent nor time them as runners do."""
    return {
        index: PASSED
        for index, line in sheet.unclaimed()
        if line.lstrip().startswith(_TICKS) and (line[0] == " " or line.endswith(("ms)", "s]")))
    }


def hide(sheet: Sheet, rows: Rows, has_failures: bool = False) -> None:
    """Hide the rows of each kind that there are many of."""
    counts = Counter(rows.values())
    fewest = dict.fromkeys(counts, _MIN_GROUPS) | {PASSED: _MIN_PASSES, SKIPPED: _MIN_PASSES}
    if has_failures or STARTED in counts:
        fewest[FILES] = fewest[SUITES] = _MIN_BESIDE_FAILURES
    if STARTED in counts:
        fewest[PASSED] = _MIN_GROUPS
    many = {
        label
        for label, count in counts.items()
        if count >= fewest[label] and label.reason is HideReason.ROUTINE
    }
    going = {
        PROGRESS,
        *many,
        *(label for label in counts if label.reason is not HideReason.ROUTINE),
    }
    if not many:
        going -= {TITLES}
    staying = {index for index, label in rows.items() if label not in going}
    staying.update(_read_as_failures(sheet, rows))
    if STARTED in counts:
        staying.update(_around_output(sheet, rows))
    for index in staying:
        sheet.show(index, Rank.FILLER if rows[index] in going else Rank.ORDINARY)
    for label in going & counts.keys():
        sheet.hide((at for at, own in rows.items() if own is label and at not in staying), label)
    if PASSED in many and sheet.has(*_TICKS):
        _hide_titles(sheet, rows)


def _read_as_failures(sheet: Sheet, rows: Rows) -> Iterator[int]:
    routine = [index for index, label in rows.items() if label.reason is HideReason.ROUTINE]
    for position, strength in failures.scan([sheet.lines[at] for at in routine]).items():
        if strength is failures.Strength.REPORT:
            yield routine[position]


def _around_output(sheet: Sheet, rows: Rows) -> Iterator[int]:
    """The rows that name a test which printed something, or which never finished."""
    has_printed = False
    for index in sorted(rows):
        if has_printed and rows[index] in (PASSED, SKIPPED):
            yield index
        has_printed = False
        if rows[index] is STARTED:
            following = sheet.next_filled(index)
            if following is None or not (following in rows or sheet.claimed[following]):
                has_printed = True
                yield index


def _hide_titles(sheet: Sheet, rows: Rows) -> None:
    """The titles above ticks, each a step less indented, if nothing under them is shown."""
    lines = sheet.lines
    for index in sorted(rows, reverse=True):
        if not lines[index].lstrip().startswith(_TICKS):
            continue
        while index > 0 and not sheet.claimed[index - 1]:
            depth = indent_of(lines[index - 1])
            if not depth or depth + 2 != indent_of(lines[index]) or not _is_bare(sheet, index - 1):
                break
            index -= 1
            sheet.hide([index], TITLES)


def _is_bare(sheet: Sheet, title: int) -> bool:
    for index in range(title + 1, len(sheet.lines)):
        if indent_of(sheet.lines[index]) <= indent_of(sheet.lines[title]):
            break
        if index not in sheet.draft.hidden:
            return False
    return not failures.is_failure(sheet.lines[title])


def totals(sheet: Sheet, indexes: Iterable[int]) -> None:
    for index in indexes:
        sheet.show(index, Rank.TOTALS)
        sheet.is_report = True


def count_before(word: str, line: str) -> int:
    """3 for `failed` in `3 failed, 9 passed`, and 0 if the line has no such count."""
    number = line.partition(f" {word}")[0].rpartition(" ")[2] if f" {word}" in line else ""
    return int(number) if number.isdecimal() else 0


def record(sheet: Sheet, names: Sequence[str], counts: Sequence[int]) -> None:
    """Note the failed tests, if there are as many as the run's lines of totals have counted."""
    if not (names or counts):
        return
    draft = sheet.draft
    sheet.is_partial |= not counts or len(names) != sum(counts)
    draft.failed_tests = None if sheet.is_partial else [*(draft.failed_tests or ()), *names]
