"""Jest."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 90
MARKS = ("\nTests: ", "\n  ● ", "\nPASS ", "\n PASS ")

_FILE = r" ?(PASS|FAIL) +(?:\S+ )?\S+\.\w+(?: \([\d.]+ m?s(?:, .*)?\))?"
_MANY_FILES, _SHORT_LINES = 4, 20
_NO_TESTS = "Test suite failed to run"


def claim(sheet: Sheet) -> None:
    totals = [at for at, _ in runs.matches(sheet, " total", r"Test(?:s| Suites): +.* total")]
    times = dict(runs.matches(sheet, "Time: ", r"Time: +[\d.]+ ?m?s.*")) if totals else {}
    runs.totals(sheet, list(times)[-1:])
    files = dict(runs.matches(sheet, "PASS ", _FILE)) | dict(runs.matches(sheet, "FAIL ", _FILE))
    files = dict(sorted(files.items()))
    if not (totals or files):
        return
    runs.totals(sheet, totals)
    rows, alone, sections = runs.ticks(sheet), [], []
    for start in () if sheet.job.reading.picks_lines else _hide_second_copies(sheet, list(files)):
        del files[start]
    passed = {start for start, row in files.items() if row[1] == "PASS"}
    by_file = {
        start: _read_file(sheet, range(start + 1, end), start in passed)
        for start, end in pairwise([-1, *files, len(sheet.lines)])
    }
    has_one_cause = _has_one_cause(sheet, [found for found in by_file.values() if found])
    for start, found in by_file.items():
        has_passed = start in passed
        if has_passed and start not in sheet.aside:
            rows[start] = runs.FILES
        elif start in files and len(found) == 1 and found[0].head[0] == start + 1:
            # With its file in its title, it can join failures of other files.
            found[0].put_under(start)
            alone += found
            continue
        elif start in files and found and has_one_cause:
            # Each failure names its file, so that all of them can be listed under their cause.
            found[0].add_place([start], place := f"[{sheet.shown(start).strip()}]")
            for failure in found[1:]:
                failure.places.add(failure.add_quoted(place))
            alone += found
            continue
        elif start in files:
            sheet.show(start, Rank.ORDINARY if has_passed else Rank.FAILURE)
        sections.append(found)
    everything = [*alone, *(failure for section in sections for failure in section)]
    causes.show(sheet, rows, alone, *sections)
    # A long run prints every failure once more at its end.
    distinct = {(one.name, one.texts()): one.name for one in everything if one.name != _NO_TESTS}
    counted = [line for at in totals if (line := sheet.lines[at]).startswith("Tests:")]
    runs.record(sheet, [*distinct.values()], [runs.count_before("failed", one) for one in counted])


def _hide_second_copies(sheet: Sheet, starts: list[int]) -> Iterator[int]:
    """A long run prints each failed file once more at its end. Yields the files that it hid."""
    printed: dict[str, set[str]] = {}
    for start, end in pairwise([*starts, len(sheet.lines)]):
        body = range(start, min(evidence.indented_under(sheet, start).stop, end))
        lines = set(sheet.lines[body.start : body.stop]) - {""}
        if len(lines) > 1 and lines <= printed.get(sheet.lines[start], set()):
            sheet.hide(body, causes.REPEATS)
            yield start
        printed.setdefault(sheet.lines[start], set()).update(sheet.lines[start:end])


def _has_one_cause(sheet: Sheet, files: list[list[Failure]]) -> bool:
    """Whether many files have short failures with one message, and printed nothing."""
    everything = [failure for found in files for failure in found]
    are_short = all(len(one.lines()) <= _SHORT_LINES and not one.is_skimmed for one in everything)
    is_shared = len(files) >= _MANY_FILES and len({one.message for one in everything}) == 1
    return is_shared and are_short and not sheet.aside and not sheet.job.reading.picks_lines


def _read_file(sheet: Sheet, body: range, has_passed: bool) -> list[Failure]:
    found, crossed = [], list[int]()
    for index in body:
        line = sheet.lines[index]
        if sheet.claimed[index] or index in sheet.aside:
            continue
        if line == "  ● Console" or (line.startswith("  console.") and " " not in line[2:]):
            block = range(index, evidence.indented_under(sheet, index).stop)
            is_files = has_passed and line == "  ● Console"
            rank = Rank.SPARE if is_files else Rank.FILLER
            sheet.set_aside(block, runs.PRINTED, index, rank)
            if is_files:
                sheet.set_aside([body.start - 1, index], runs.PRINTED, body.start - 1)
            sheet.show(index)
        elif line.startswith("  ● "):
            found.append(Failure(sheet, [index], line[4:]))
            evidence.read(sheet, found[-1], evidence.indented_under(sheet, index))
        elif line.lstrip().startswith(("✕ ", "× ")):
            crossed.append(index)
    by_name = {failure.name.rpartition(" › ")[2]: failure for failure in found}
    for index in crossed:
        if failure := by_name.get(re.sub(r" \([\d.]+ m?s\)$", "", sheet.lines[index].lstrip()[2:])):
            failure.rows.append(index)
    return found
