"""`dart test` and `flutter test`, which print a line of counts as each test starts."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 140
MARKS = (" +0: ", ": All tests passed!", ": Some tests failed.")

_ROW = r"\d+:\d\d \+\d+(?: ~\d+)?(?: -(\d+))?: (.*)"
_VERDICTS = (
    "All tests passed!",
    "Some tests failed.",
    "All tests skipped.",
    "All other tests passed!",
)


def claim(sheet: Sheet) -> None:
    counted = dict(runs.matches(sheet, " +", _ROW))
    totals = [at for at, row in counted.items() if row[2] in _VERDICTS]
    runs.totals(sheet, totals)
    rows, found = runs.Rows(), []
    for index, row in counted.items():
        if row[2].endswith(" [E]"):
            found.append(Failure(sheet, [index], row[2].removesuffix(" [E]")))
            evidence.read(sheet, found[-1], evidence.indented_under(sheet, index))
        elif index not in totals:
            rows[index] = runs.STARTED
    causes.show(sheet, rows, found)
    names = list(dict.fromkeys(failure.name for failure in found))
    runs.record(sheet, names, [int(counted[at][1] or 0) for at in totals])
