"""GoogleTest."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 170
MARKS = ("[ RUN      ] ", "[  FAILED  ] ")

_START = "[ RUN      ] "


def claim(sheet: Sheet) -> None:
    totals = dict(runs.matches(sheet, "ED  ] ", r"\[  (PASSED|FAILED)  \] (\d+) tests?\b.*"))
    runs.totals(sheet, totals)
    rows = runs.find(
        sheet,
        ("[       OK ] ", r"\[ +OK \] \S+(?: \(\d+ ms\))?", PASSED),
        (_START, r"\[ RUN +\] \S+", runs.STARTED),
        (
            "[----------] ",
            r"\[-+\] (?:\d+ tests? from \S+(?: \(\d+ ms total\))?|Global test env.*)",
            runs.TITLES,
        ),
    )
    starts = {sheet.lines[at][len(_START) :]: at for at in rows if rows[at] is runs.STARTED}
    found: dict[str, Failure] = {}
    for index, row in runs.matches(sheet, "[  FAILED  ] ", r"\[  FAILED  \] ([^\s,]+).*"):
        if row[1] in found and not row[0].endswith(" ms)"):
            found[row[1]].rows.append(index)
        elif (start := starts.get(row[1], index)) < index:
            found[row[1]] = failure = Failure(sheet, [index], row[1])
            evidence.read(sheet, failure, range(start + 1, index))
    causes.show(sheet, rows, list(found.values()))
    runs.record(sheet, list(found), [int(one[2]) * (one[1] == "FAILED") for one in totals.values()])
