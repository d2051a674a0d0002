"""gotestsum's own row for each test. What a failed test printed is in Go's layout."""

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet


def claim(sheet: Sheet) -> None:
    runs.totals(
        sheet, (at for at, _ in runs.matches(sheet, "DONE ", r"DONE \d+ (?:tests|runs).* in \S+s"))
    )
    rows = runs.find(
        sheet,
        ("PASS ", r"PASS \S+ \([\d.]+s\)", PASSED),
        ("SKIP ", r"SKIP \S+ \([\d.]+s\)", runs.SKIPPED),
    )
    runs.hide(sheet, rows, sheet.has("\nFAIL "))
