"""Vitest."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 80
MARKS = (" Test Files ", "\n RUN  v", "\nstdout | ", "\nstderr | ", "⎯ Failed ", " tests) ")

_CLOCK = r" +Start at  [\d:]+|( +Duration  [\d.]+m?s)(?: \(transform .*\))?"
_FILE = r"✓ (?:\|?[\w@/-]+\|? +)?\S+ +\(\d+ tests?(?: \| \d+ (?:skipped|todo))*\)(?: +[\d.]+m?s)?"
_SKIPPED_FILE = r"↓ (?:\|?[\w@/-]+\|? +)?\S+ +\((\d+) tests? \| \1 skipped\)"
_FAILED_FILE = r" ❯ (\S+) +\(\d+ tests? \| \d+ failed\)(?: +[\d.]+m?s)?"
_MANY_FILES = 4
_SKIPPED_FILES = Label("skipped files", HideReason.ROUTINE)
_CONSOLE = ("stdout | ", "stderr | ")
_ROW_STARTS = (" ✓ ", " ❯ ", " ↓ ", " × ", "⎯⎯", " FAIL ", *_CONSOLE)


def claim(sheet: Sheet) -> None:
    totals = [at for at, _ in runs.matches(sheet, "Test", r" +(?:Test Files|Tests)  \d+ \w+.*\)")]
    runs.totals(sheet, totals)
    for index, clock in runs.matches(sheet, "  ", _CLOCK) if totals else ():
        sheet.draft.leave_out("start time and phases", r"Start at  [\d:]+$| \(transform .*\)$")
        if clock[1]:
            sheet.show(index, Rank.TOTALS if index > totals[-1] else Rank.ORDINARY, clock[1])
        else:
            sheet.drop(index)
    found = _failures(sheet)
    _claim_failed_rows(sheet, found)
    rows = runs.find(sheet, (" test", _FILE, runs.FILES), ("↓ ", _SKIPPED_FILE, _SKIPPED_FILES))
    if rows or sheet.is_report or sheet.has("\n RUN  v"):
        rows = runs.ticks(sheet) | rows
        _set_console_aside(sheet, {failure.name for failure in found})
        sheet.is_report = True
    causes.show(sheet, rows, found)
    counted = [line for at in totals if (line := sheet.lines[at]).lstrip().startswith("Tests ")]
    names = [name for one in found for name in one.name.split("\n") if " > " in name]
    runs.record(sheet, names, [runs.count_before("failed", line) for line in counted])


def _failures(sheet: Sheet) -> list[Failure]:
    """Tests that failed in the same way are listed together, above one message."""
    heads = [at for at, line in sheet.unclaimed() if line.startswith(" FAIL  ")]
    if not sheet.has("⎯⎯"):
        return []
    for index, line in sheet.unclaimed():
        if line.startswith("⎯⎯") and (title := line.strip("⎯ ")):
            if re.fullmatch(r"\[\d+/\d+\]", title) and index not in sheet.job.literal:
                sheet.draft.leave_out("rules between failures", r"⎯\[\d+/\d+\]⎯$")
                sheet.drop(index)
            elif title.startswith("Failed "):
                sheet.show(index, Rank.CONTEXT, f"⎯⎯ {title} ⎯⎯")
    found, end = [], 0
    for head in heads:
        if head >= end:
            end = head + 1
            while sheet.line(end).startswith(" FAIL  "):
                end += 1
            names = (sheet.lines[at].removeprefix(" FAIL  ") for at in range(head, end))
            found.append(Failure(sheet, range(head, end), "\n".join(names)))
            evidence.read(sheet, found[-1], evidence.until(sheet, end, "⎯⎯", "FAIL  "))
    return found


def _claim_failed_rows(sheet: Sheet, found: list[Failure]) -> None:
    """A row names the test with any number of its suites, and may have the message under it."""
    by_name: dict[str, list[Failure]] = {}
    for failure in found:
        for path in (name.split(" > ") for name in failure.name.split("\n")):
            for start in range(len(path)):
                by_name.setdefault(" > ".join(path[start:]), []).append(failure)
    files = dict(runs.matches(sheet, " failed", _FAILED_FILE))
    first_of = {one.name.partition(" > ")[0]: one for one in reversed(found)}
    # Many such rows would each part a gap, to name a file that its failures name again.
    for index, row in files.items() if len(files) >= _MANY_FILES else ():
        if row[1] in first_of:
            first_of[row[1]].rows.append(index)
    for index, row in runs.matches(sheet, "× ", r" +× (.*?)(?: +[\d.]+m?s)?") if found else ():
        if row[1] in by_name:
            following = sheet.line(index + 1).strip()
            message = following[2:] if following.startswith("→ ") else ""
            if said := [one for one in by_name[row[1]] if message in one.message]:
                said[0].rows += (
                    [*_message_lines(sheet, said[0], index + 1), index] if message else [index]
                )


def _message_lines(sheet: Sheet, failure: Failure, first: int) -> list[int]:
    """Under a row, a message of many lines is printed whole, as it is in the failure."""
    own, end = {"", *(sheet.lines[at] for at in failure.lines())}, first + 1
    while end < len(sheet.lines) and sheet.lines[end] in own and not sheet.claimed[end]:
        end += 1
    return list(range(first, end))


def _set_console_aside(sheet: Sheet, failed: set[str]) -> None:
    """Rank what tests printed. A block may hold blank lines, so it ends at Vitest's next line."""
    lines, previous = sheet.lines, -1
    names = {name for some in failed for name in some.split("\n")}
    heads = [at for at, line in sheet.unclaimed() if line.startswith(_CONSOLE)]
    end = 0
    for head in heads:
        is_continued = head == end and previous >= 0 and lines[previous] == lines[head]
        end = head + 1
        while end < len(lines) and not (sheet.claimed[end] or lines[end].startswith(_ROW_STARTS)):
            end += 1
        if end == len(lines):
            end = next((at for at in range(head, end) if not lines[at]), end)
        is_same_task = sheet.draft.headings.get(head) == sheet.draft.headings.get(previous)
        if is_continued and is_same_task and not sheet.job.reading.asks_for_order:
            sheet.allow_moves(previous, head)
            sheet.fold(head, previous)
        else:
            previous = head
            sheet.show(head)
        has_failed = lines[head].partition(" | ")[2] in names
        rank = Rank.NOTABLE if has_failed else Rank.SPARE
        sheet.set_aside(range(head, end), runs.PRINTED, previous, rank)
