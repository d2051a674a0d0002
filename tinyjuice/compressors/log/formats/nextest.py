"""cargo-nextest, which runs each test in a process of its own and quotes the failed ones."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.formats import cargo_test
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 50
MARKS = (" PASS [", " FAIL [", "\nPASS [", " tests run: ")

_ROW = r"\[ *[\d.]+s\] (?:\( *\d+/\d+\) |\(─+\) )?(\S+ \S+)"
# The harness in that process reports on its one test.
_HARNESS = (
    r"running 1 test|test \S+ \.\.\. FAILED|failures:|(?:── |--- )?(?:std|STD)(?:out|OUT) ─+"
    r"|test result: FAILED\. 0 passed; 1 failed; 0 ignored; .*|(?:── )?stderr ─+"
    r"|\(test failed with exit code 101\)"
)
_ENDERS = ("PASS [", "FAIL [", "SLOW [", "SKIP [", "TRY ", "Cancel", "────────", "Summary [", "SIG")


def claim(sheet: Sheet) -> None:
    totals = [at for at, _ in runs.matches(sheet, "Summary [", r" *Summary \[.*\] .* run: .*")]
    runs.totals(sheet, totals)
    found: dict[str, Failure] = {}
    for index, row in list(runs.matches(sheet, "FAIL [", rf" *FAIL {_ROW}")):
        name = row[1]
        if name in found and totals and index > totals[0]:
            found[name].rows.append(index)
        elif name not in found:
            found[name] = _failure(sheet, index, name)
    rows = runs.find(sheet, ("PASS [", f"PASS {_ROW}", PASSED))
    causes.show(sheet, rows, list(found.values()))
    runs.record(sheet, list(found), [runs.count_before("failed", sheet.lines[at]) for at in totals])


def _failure(sheet: Sheet, head: int, name: str) -> Failure:
    failure, test = Failure(sheet, [head], name), name.partition(" ")[2]
    body = evidence.until(sheet, head + 1, *_ENDERS)
    for index in body:
        line = sheet.lines[index].strip()
        if line == test or re.fullmatch(_HARNESS, line):
            failure.add_details([index])
    cargo_test.read_output(sheet, failure, body, test)
    return failure
