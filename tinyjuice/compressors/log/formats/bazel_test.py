"""The list of targets that ends `bazel test`."""

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label

ORDER = 230
MARKS = (" PASSED in ",)

_TARGETS = Label("passing targets", HideReason.ROUTINE)


def claim(sheet: Sheet) -> None:
    runs.totals(
        sheet, dict(runs.matches(sheet, "Executed ", r"Executed \d+ out of \d+ tests?: .*"))
    )
    passed = r"@*[\w.+~-]*//\S+ +(?:\(cached\) )?PASSED in [\d.]+s"
    runs.hide(sheet, runs.find(sheet, (" PASSED in ", passed, _TARGETS)))
