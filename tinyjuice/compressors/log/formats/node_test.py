"""The spec reporter of `node --test`. Its other reporter writes TAP."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 120
MARKS = ("\nℹ tests ",)

_CROSSED = r" *✖ (.*) \([\d.]+ms\)"
_BOOKKEEPING = r" +(?:generatedMessage: \w+,|code: 'ERR_ASSERTION',|diff: 'simple')"


def claim(sheet: Sheet) -> None:
    totals = dict(runs.matches(sheet, "ℹ ", r"ℹ (\w+) ([\d.]+)"))
    runs.totals(sheet, totals)
    rows, found = runs.ticks(sheet), list[Failure]()
    crossed = dict(runs.matches(sheet, "✖ ", _CROSSED))
    listed = [at for at in crossed if sheet.line(at - 1).startswith("test at ")]
    for index in listed:
        found.append(Failure(sheet, [index - 1, index], crossed[index][1]))
        body = evidence.indented_under(sheet, index)
        found[-1].add_details(at for at in body if re.fullmatch(_BOOKKEEPING, sheet.lines[at]))
        evidence.read(sheet, found[-1], body)
    by_row = {sheet.lines[failure.head[1]]: failure for failure in found}
    for index in crossed:
        failure = None if sheet.claimed[index] else by_row.get(sheet.lines[index].lstrip())
        if failure:
            failure.rows.append(index)
            # Before Node 23 the failure stands in full under its row as well.
            body = evidence.indented_under(sheet, index)
            own = {sheet.lines[at].strip() for at in (*failure.lines(), *failure.details)}
            if all(sheet.lines[at].strip() in own | {""} for at in body):
                sheet.hide(body, causes.REPEATS)
    rows |= runs.find(sheet, ("▶ ", r"▶ .*", runs.TITLES))
    for index in rows:
        if sheet.line(index - 1)[:1] == " " and sheet.lines[index][0] == "✔":
            rows[index] = runs.TITLES
    causes.show(sheet, rows, found)
    counts = [int(total[2]) for total in totals.values() if total[1] == "fail"]
    runs.record(sheet, [failure.name for failure in found], counts)
