"""The files that ruff, black, isort and pre-commit's hooks changed. Earlier reads are stale."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 450
MARKS = (" errors:\n- ", " error:\n- ", "\nreformatted ", "\nFixing ")


def claim(sheet: Sheet) -> None:
    for index in steps.matching(sheet, rf"(?:reformatted|Fixing) {steps.PATH}"):
        sheet.show(index, Rank.TOTALS)
    for title in steps.matching(sheet, r"Fixed \d+ errors?:"):
        sheet.show(title, Rank.TOTALS)
        index = file_line = title + 1
        while (line := sheet.line(index)).startswith(("- ", "    ")):
            if line[0] == "-":
                file_line = index
                sheet.show(index, Rank.TOTALS)
            else:
                sheet.show(index)
                sheet.draft.ranking.attach(index, file_line)
            index += 1
