"""Python's unittest, and Django's runner, which is built on it."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED, PROGRESS
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 20
MARKS = ("\nRan ", "\nFAIL: ", "\nERROR: test", ") ... ")

_TEST = r"\w+ \([\w.]+\)"
_RULE_CHARS = 70


def claim(sheet: Sheet) -> None:
    ran = [at for at, _ in runs.matches(sheet, "Ran ", r"Ran \d+ tests? in [\d.]+s")]
    verdicts = [at + 2 for at in ran if sheet.line(at + 2).startswith(("OK", "FAILED ("))]
    runs.totals(sheet, [*ran, *verdicts])
    for index in ran:
        if sheet.line(index - 1) == "-" * _RULE_CHARS:
            sheet.drop(index - 1)
    rules = [at for at, line in sheet.unclaimed() if line == "=" * _RULE_CHARS]
    heads = [at + 1 for at in rules if sheet.line(at + 1).startswith(("FAIL: ", "ERROR: "))]
    for head in heads:
        sheet.drop(head - 1)
    found = [failure for head in heads if (failure := _failure(sheet, head))]
    causes.show(sheet, _rows(sheet, found, has_ended=bool(ran)), found)
    numbers = (
        re.findall(r"(?:\(|, )(?:failures|errors)=(\d+)", sheet.lines[at]) for at in verdicts
    )
    runs.record(sheet, [one.name for one in found], [sum(map(int, some)) for some in numbers])


def _failure(sheet: Sheet, head: int) -> Failure | None:
    """The first line of the test's docstring may stand between its name and a rule."""
    rule = next((at for at in (head + 1, head + 2) if sheet.line(at) == "-" * _RULE_CHARS), None)
    if rule is None:
        return None
    sheet.drop(rule)
    failure = Failure(sheet, range(head, rule), sheet.lines[head].partition(": ")[2])
    evidence.read(sheet, failure, evidence.until(sheet, rule + 1))
    return failure


def _rows(sheet: Sheet, found: list[Failure], has_ended: bool) -> runs.Rows:
    """With `-v`, a test that has a docstring takes two lines: its name, and then that."""
    rows = runs.find(sheet, ("...", r"[.sxEF]{4,}" if has_ended else r"[.sx]{20,}", PROGRESS))
    by_name = {failure.name: failure for failure in found}
    for index, row in runs.matches(sheet, " ... ", r"(.*) \.\.\. (ok|FAIL|ERROR|skipped .*)"):
        lines, name = [index], row[1]
        if not re.fullmatch(_TEST, name):
            lines, name = [index - 1, index], sheet.line(index - 1)
            if not re.fullmatch(_TEST, name):
                continue
        if row[2] not in ("FAIL", "ERROR"):
            rows |= dict.fromkeys(lines, runs.STARTED)
            rows[index] = PASSED if row[2] == "ok" else runs.SKIPPED
        elif name in by_name:
            by_name[name].rows += lines
    return rows
