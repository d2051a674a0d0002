"""Rows of success in layouts that many tools share: Playwright's, AVA's, pre-commit's."""

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label

ORDER = 250
MARKS = ("...Passed\n", " ... ok", "✓ ", "✔ ", "√ ")

_CHECKS = Label("passing checks", HideReason.ROUTINE)
# Scripts and installers print a few ticks too, and theirs carry news.
_MIN_ROWS = 20


def claim(sheet: Sheet) -> None:
    rows = runs.find(
        sheet,
        ("s)", r"[✓✔√] .* \([\d.]+ ?m?s\)", PASSED),
        (" ... ok", r".* \.\.\. ok", _CHECKS),
        ("...Passed", r".*\.{3}Passed", _CHECKS),
    )
    if len(rows) >= _MIN_ROWS:
        runs.hide(sheet, rows)
