"""Bun's test runner, which prints a failure before the name of its test."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 100
MARKS = ("\n(pass) ", "\n(fail) ", "\nbun test v")

_TIME = r"(?: \[[\d.]+m?s\])?"
_TOTALS = r" *\d+ (?:pass|fail|skip|todo|errors?|expect\(\) calls)|Ran \d+ tests? across .*"


def claim(sheet: Sheet) -> None:
    totals = [at for at, _ in runs.matches(sheet, " ", _TOTALS)]
    runs.totals(sheet, totals)
    rows = runs.find(
        sheet, ("(pass) ", r"\(pass\) .*", PASSED), ("(skip) ", r"\(skip\) .*", runs.SKIPPED)
    )
    sections: list[list[Failure]] = [[]]
    by_name: dict[str, Failure] = {}
    start, is_summary = 0, False
    for index, line in enumerate(sheet.lines):
        if row := re.fullmatch(rf"\(fail\) (.*?){_TIME}", line):
            if is_summary and row[1] in by_name:
                by_name[row[1]].rows.append(index)
            else:
                by_name[row[1]] = failure = Failure(sheet, [index], row[1])
                body = range(start, index)
                quoted = (at for at in body if evidence.code_frame(sheet, at, index))
                evidence.read(sheet, failure, range(next(quoted, index), index))
                sections[-1].append(failure)
        elif re.fullmatch(r"\S+\.[cm]?[jt]sx?:|\d+ tests? failed:", line):
            is_summary = line.endswith(" failed:")
            sheet.show(index, Rank.CONTEXT)
            sections.append([])
        elif index not in rows:
            continue
        start = index + 1
    causes.show(sheet, rows, *sections)
    counted = [line for at in totals if (line := sheet.lines[at]).endswith(" fail")]
    names = [failure.name for section in sections for failure in section]
    runs.record(sheet, names, [runs.count_before("fail", line) for line in counted])
