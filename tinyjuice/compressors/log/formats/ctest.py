"""CTest."""

from tinyjuice.compressors.log import causes, evidence, runs, steps
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 160
MARKS = (" Test #", " Test  #", " Test   #")

_ROW = r" *\d+/\d+ Test +#(\d+): (\S+) \.*"
# What `-V` prints before the tests, and before each.
_SET_UP = (
    r"\d+: (?:Test command: \S+(?: \"[^\"]*\")*|Working Directory: \S+)",
    r"\d+: Test timeout computed to be: \d+",
    r"test \d+|UpdateCTestConfiguration +from :\S+|(?:Done c|C)onstructing a list of tests",
    r"Updating test list for fixtures|Added \d+ tests to meet fixture requirements",
    r"Checking test dependency graph(?:\.\.\.| end)",
)
_SET_UP_LINES = Label("set-up lines", HideReason.DETAIL)


def claim(sheet: Sheet) -> None:
    totals = dict(
        runs.matches(sheet, "% tests", r"\d+% tests passed(?:, (\d+) tests failed)? out of \d+")
    )
    runs.totals(sheet, totals)
    rows = runs.find(
        sheet,
        (" Passed ", rf"{_ROW} +Passed +[\d.]+ sec", PASSED),
        ("Start ", r"Start +\d+: \S+", runs.STARTED),
    )
    if sheet.has(": Test command: "):
        steps.hide(sheet, _SET_UP_LINES, *_SET_UP)
        _set_passed_output_aside(sheet, rows)
    found = {}
    for index, row in list(
        runs.matches(sheet, "***", rf"{_ROW}\*\*\*(?!Skipped|Not Run \(D).* sec")
    ):
        found[row[1]] = failure = Failure(sheet, [index], row[2])
        body = evidence.until(sheet, index + 1, "Start ")
        body = range(
            body.start, next((at for at in body if " Test " in sheet.lines[at]), body.stop)
        )
        failure.add_output(body)
        failure.message = "".join(failure.texts())
    # The closing list stays: it is short, and says how each test failed.
    for index, row in runs.matches(sheet, " - ", r"\s+(\d+) - \S+ \(.*\).*") if totals else ():
        sheet.show(index, Rank.FAILURE, distance=row[1] in found)
    causes.show(sheet, rows, list(found.values()))
    names = [failure.name for failure in found.values()]
    runs.record(sheet, names, [int(total[1] or 0) for total in totals.values()])


def _set_passed_output_aside(sheet: Sheet, rows: runs.Rows) -> None:
    """With `-V`, each line that a test prints starts with the test's number."""
    passed = {row[1] for at, row in runs.matches(sheet, " Passed ", f"{_ROW}.*") if at in rows}
    for index, line in sheet.unclaimed():
        if line.partition(":")[0] in passed:
            sheet.set_aside([index], runs.PRINTED, index)
