"""gotestsum's own rows and its closing summary. What a test printed is in Go's layout."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 30
MARKS = ("\nDONE ", "s)\nPASS ")

_TIME = r"\([\d.]+s\)"


def claim(sheet: Sheet) -> None:
    runs.totals(sheet, dict(runs.matches(sheet, "DONE ", r"DONE \d+ (?:tests|runs).* in \S+s")))
    rows = runs.find(
        sheet,
        ("PASS ", rf"PASS \S+ {_TIME}", PASSED),
        ("SKIP ", rf"SKIP \S+ {_TIME}", runs.SKIPPED),
    )
    failed = dict(runs.matches(sheet, "FAIL ", rf"FAIL (\S+) {_TIME}"))
    for index in failed:
        sheet.show(index, Rank.FAILURE)
    # Some of its formats quote a test's output as it fails, and all do so again at the end.
    quoted = {row[1] for row in failed.values()}
    heads = dict(runs.matches(sheet, "=== FAIL: ", rf"=== FAIL: (\S+) (\S+) {_TIME}"))
    earlier, found = set(sheet.lines[: min(heads, default=0)]), []
    for index, head in heads.items():
        body = evidence.until(sheet, index + 1, "=== FAIL", "=== SKIP", "=== Errors")
        name = head[2] if head[1] == "." else f"{head[1]}.{head[2]}"
        if name in quoted and earlier.issuperset(sheet.lines[body.start : body.stop]):
            causes.hide_rows(sheet, [index, *body])
        else:
            found.append(Failure(sheet, [index], name))
            evidence.read(sheet, found[-1], body)
    causes.show(sheet, rows, found)
