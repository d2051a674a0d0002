"""JUnit, as Maven's surefire, Gradle and its own text runner report it."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import OTHER
from tinyjuice.view.ranking import Rank

ORDER = 180
MARKS = ("Tests run: ", " PASSED\n\n", "\nJUnit version ")

_COUNTS = r"Tests run: \d+, +Failures: (\d+)(?:, Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?)?"
_LEVEL = r"(?:\[[A-Z]+\] )?"
_CLEAN = r"Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: [\d.,]+ s(?:ec)?"


def claim(sheet: Sheet) -> None:
    runs.totals(sheet, dict(runs.matches(sheet, "Tests run: ", _LEVEL + _COUNTS)))
    runs.totals(sheet, dict(runs.matches(sheet, "OK (", r"OK \(\d+ tests?\)")))
    rows = runs.find(
        sheet,
        (" PASSED", r"\S.* > .* PASSED", PASSED),
        (" SKIPPED", r"[^>\s].* > .* SKIPPED", runs.SKIPPED),
        ("Failures: 0, Errors: 0", rf"{_LEVEL}{_CLEAN}(?: --? in .+)?", runs.SUITES),
        ("Running ", rf"{_LEVEL}Running [\w$]+(?:\.[\w$]+)+", runs.STARTED),
    )
    for index, _ in runs.matches(sheet, " <<< ", rf"{_LEVEL}{_COUNTS}, Time elapsed: .* <<< .*"):
        sheet.show(index, Rank.FAILURE)
    heads = dict(runs.matches(sheet, ") ", r"\d+\) (\w+(?:\[.*\])?\([\w.$]+\))"))
    heads |= runs.matches(sheet, " FAILED", r"([^>\s].* > .*) FAILED")
    heads |= runs.matches(sheet, " <<< ", rf"{_LEVEL}(\S+) +(?:-- )?Time elapsed: .* <<< \w+!")
    found = [Failure(sheet, [at], heads[at][1]) for at in sorted(heads)]
    for failure in found:
        head = failure.head[0]
        if sheet.lines[head].endswith(" FAILED"):
            body = evidence.indented_under(sheet, head)
        else:
            body = evidence.until(sheet, head + 1, "[INFO]", "[ERROR]", "FAILURES!", "Results")
        evidence.read(sheet, failure, body)
        if sheet.line(body.stop) == "[INFO]":
            sheet.hide([body.stop], OTHER)
    causes.show(sheet, rows, found)
