"""Mocha's default reporter."""

from itertools import pairwise

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 110
MARKS = (" passing (",)


def claim(sheet: Sheet) -> None:
    totals = [
        at for at, _ in runs.matches(sheet, "ing", r"  \d+ (?:passing \(\w+\)|failing|pending)")
    ]
    if not totals:
        return
    runs.totals(sheet, totals)
    numbered = dict(runs.matches(sheet, ") ", r" +(\d+)\) (.*)"))
    heads = [at for at in numbered if at > totals[0] and indent_of(sheet.lines[at]) == 2]
    found, by_number = [], {}
    for head, following in pairwise([*heads, len(sheet.lines)]):
        # The names of the test's suites come first, and a colon ends its own.
        last = next((at for at in range(head, following) if sheet.lines[at].endswith(":")), None)
        if last is None or not all(sheet.lines[head:last]):
            continue
        title = " ".join(sheet.shown(at).strip() for at in range(head, last + 1))
        failure = Failure(sheet, range(head, last + 1), title.partition(") ")[2][:-1], title)
        body = range(last + 1, following)
        frames = [at for at in body if sheet.lines[at].lstrip().startswith("at ")]
        end = frames[-1] + 1 if frames else evidence.indented_under(sheet, head).stop
        if following == len(sheet.lines) and frames:
            end = next((at for at in range(frames[0], end) if not sheet.lines[at]), end)
        evidence.read(sheet, failure, range(body.start, end))
        found.append(failure)
        by_number[numbered[head][1]] = failure
    for index, row in numbered.items():
        if index < totals[0] and row[1] in by_number and by_number[row[1]].name.endswith(row[2]):
            by_number[row[1]].rows.append(index)
    causes.show(sheet, runs.ticks(sheet), found)
    counts = [runs.count_before("failing", sheet.lines[at]) for at in totals]
    names = [failure.name for failure in found] or [row[2] for row in numbered.values()]
    runs.record(sheet, names, counts)
