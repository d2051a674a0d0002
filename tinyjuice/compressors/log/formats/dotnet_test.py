"""`dotnet test`."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 190
MARKS = ("\n  Passed ", "\n  Failed ")

_TIME = r"\[(?:< )?\d[\d ms]*s\]"


def claim(sheet: Sheet) -> None:
    totals = dict(runs.matches(sheet, "!  - ", r"\w+!  - Failed: +(\d+), Passed: .*"))
    runs.totals(sheet, totals)
    rows = runs.find(sheet, ("Passed ", rf"Passed \S.* {_TIME}", PASSED))
    heads = dict(runs.matches(sheet, "  Failed ", rf"  Failed (\S.*) {_TIME}"))
    found = [Failure(sheet, [index], head[1]) for index, head in heads.items()]
    for failure in found:
        body = evidence.until(
            sheet, failure.head[0] + 1, "Passed ", "Skipped ", "Test Run ", "[xUnit"
        )
        evidence.read(sheet, failure, body)
    causes.show(sheet, rows, found)
    runs.record(sheet, [one.name for one in found], [int(total[1]) for total in totals.values()])
