"""Deno's test runner."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 60
MARKS = ("\nok | ", "\nFAILED | ", " ... ok (")

_TIME = r"\((?:\d+m)?[\d.]+[µm]?s\)"
_HEAD = r"(.+) => \S+:\d+:\d+"


def claim(sheet: Sheet) -> None:
    totals = [at for at, _ in runs.matches(sheet, " | ", r"(?:ok|FAILED) \| \d+ passed .*")]
    runs.totals(sheet, totals)
    found: dict[str, Failure] = {}
    heads = dict(runs.matches(sheet, " => ", _HEAD))
    firsts = [at for at in heads if sheet.line(at + 1).startswith("error: ")]
    titles = [at for at, line in sheet.unclaimed() if line in (" ERRORS", " FAILURES")]
    for index in titles:
        sheet.show(index, Rank.CONTEXT)
    for index in firsts:
        found[heads[index][0]] = Failure(sheet, [index], heads[index][1])
    for failure in found.values():
        evidence.read(sheet, failure, evidence.until(sheet, failure.head[0] + 1))
    by_name = {failure.name: failure for failure in found.values()}
    for index, row in runs.matches(sheet, " ... FAILED", rf"(.+) \.\.\. FAILED {_TIME}"):
        if row[1] in by_name:
            by_name[row[1]].rows.append(index)
    for index, head in heads.items():
        if head[0] in found and not sheet.claimed[index]:
            found[head[0]].rows.append(index)
    rows = runs.find(sheet, (" ... ok (", rf".* \.\.\. ok {_TIME}", PASSED))
    causes.show(sheet, rows, list(found.values()))
    counts = [runs.count_before("failed", sheet.lines[at]) for at in totals]
    runs.record(sheet, [failure.name for failure in found.values()], counts)
