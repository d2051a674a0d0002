"""Minitest, alone or under Rails."""

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 210
MARKS = (" assertions, ", " s = .\n")

_ROW = r"\S+#\S.* = [\d.]+ s = "


def claim(sheet: Sheet) -> None:
    totals = dict(
        runs.matches(sheet, " assertions, ", r"\d+ runs, \d+ \w+, (\d+) failures, (\d+) errors.*")
    )
    runs.totals(sheet, totals)
    runs.totals(sheet, dict(runs.matches(sheet, " runs/s", r"Finished in .* assertions/s\.")))
    rows = runs.find(sheet, (" s = .", rf"{_ROW}\.", PASSED), (" s = S", f"{_ROW}S", runs.SKIPPED))
    heads = dict(runs.matches(sheet, ":", r"( +\d+\) )?(Failure|Error|Skipped):"))
    found: dict[str, Failure] = {}
    ends = [*heads, len(sheet.lines)][1:]
    for (index, head), end in zip(heads.items(), ends, strict=True):
        name = sheet.line(index + 1).removesuffix(":").partition(" [")[0]
        if "#" in name and head[2] != "Skipped":
            title = f"{sheet.shown(index).strip()} {sheet.shown(index + 1)}"
            found[name] = failure = Failure(sheet, [index, index + 1], name, title)
            body = evidence.until(sheet, index + 2, "bin/rails test ", "Finished in ")
            evidence.read(sheet, failure, range(body.start, min(body.stop, end)))
    for index, row in runs.matches(sheet, " s = ", r"(\S+#\S.*) = [\d.]+ s = [EF]"):
        if row[1] in found:
            found[row[1]].rows.append(index)
    causes.show(sheet, rows, list(found.values()))
    runs.record(sheet, list(found), [int(one[1]) + int(one[2]) for one in totals.values()])
