"""RSpec."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PROGRESS
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 200
MARKS = (" examples, ", " example, ")


def claim(sheet: Sheet) -> None:
    totals = dict(runs.matches(sheet, " example", r"\d+ examples?, (\d+) failures?(?:, .*)?"))
    if not totals:
        return
    runs.totals(sheet, totals)
    start = next((at for at, line in sheet.unclaimed() if line == "Failures:"), len(sheet.lines))
    found = []
    for index, head in list(runs.matches(sheet, ") ", r"  \d+\) (.*)")):
        if index > start:
            sheet.show(start, Rank.CONTEXT)
            found.append(Failure(sheet, [index], head[1]))
            evidence.read(sheet, found[-1], evidence.indented_under(sheet, index))
    # These have the command that runs each test again.
    for index, _ in runs.matches(sheet, "rspec ", r"rspec \S+ # .*"):
        sheet.show(index, Rank.FAILURE, distance=1)
    causes.show(sheet, runs.find(sheet, ("...", r"[.*F]{4,}", PROGRESS)), found)
    runs.record(sheet, [one.name for one in found], [int(total[1]) for total in totals.values()])
