"""XCTest and Swift Testing, as `swift test` and xcodebuild print them."""

from tinyjuice.compressors.log import causes, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 150
MARKS = ("Test Case '", "Test case '", "◇ Test ")

_CASE = r"Test [Cc]ase '(.+)'"
_ENDING = r"(?: on '.*')? \([\d.]+ seconds\)\.?"
_CLOCK = r"at [\d-]+ [\d:.]+"
_TALLY = r"\s*Executed \d+ tests?, with (?:\d+ tests? skipped and )?(\d+) failures? \(.*\) seconds"


def claim(sheet: Sheet) -> None:
    rows = runs.find(
        sheet,
        ("' passed", rf"{_CASE} passed{_ENDING}", PASSED),
        ("' skipped", rf"{_CASE} skipped{_ENDING}", runs.SKIPPED),
        ("' started", rf"{_CASE} started(?:\.| {_CLOCK})", runs.STARTED),
        ("' started", rf"Test [Ss]uite '.+' started (?:{_CLOCK}|on '.*')", runs.TITLES),
        ("◇ ", r"◇ (?:Test|Suite) .*started\.", runs.STARTED),
        ("✔ Test ", r"✔ Test (?!run ).* passed after [\d.]+ seconds\.", PASSED),
        ("✔ Suite ", r"✔ Suite .* passed after [\d.]+ seconds\.", runs.TITLES),
    )
    tallies = dict(runs.matches(sheet, "Executed ", _TALLY))
    for index, tally in tallies.items():
        verdict = sheet.line(index - 1)
        if verdict.startswith(("Test Suite 'All tests'", "Test Suite 'Selected tests'")):
            runs.totals(sheet, [index - 1, index])
        elif tally[1] == "0" and index != max(tallies) and "' passed at " in verdict:
            rows[index - 1], rows[index] = runs.SUITES, runs.TIMINGS
    runs.totals(sheet, dict(runs.matches(sheet, " Test run with ", r". Test run with \d+ test.*")))
    failed = dict(runs.matches(sheet, "' failed", rf"{_CASE} failed{_ENDING}"))
    found = []
    for index, row in failed.items():
        start = index
        while ": error: " in sheet.line(start - 1) and row[1] in sheet.lines[start - 1]:
            start -= 1
        found.append(Failure(sheet, [index], row[1]))
        found[-1].add_message(range(start, index))
    for index, _ in runs.matches(sheet, "✘ ", r"✘ (?:Test|Suite) .*"):
        sheet.show(index, Rank.FAILURE)
    sheet.is_report |= bool(rows)
    causes.show(sheet, rows, found)
