"""ShellCheck: a place, the source line, a line for each finding, and perhaps a suggestion."""

import re

from tinyjuice.compressors.log import findings, steps
from tinyjuice.compressors.log.findings import Diagnostic, Remark
from tinyjuice.compressors.log.labels import DETAILS
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 480
MARKS = ("^ SC", "^-- SC")

_PLACE = re.compile(r"In (?P<path>.+) line (?P<number>\d+):$")


def claim(sheet: Sheet) -> None:
    found: list[Diagnostic] = []
    for index, line in sheet.unclaimed():
        if place := _PLACE.match(line):
            found += _read(sheet, index, place)
    findings.report(sheet, found)
    links = r"https://www\.shellcheck\.net/wiki/SC\d+ -- .{1,40}\.\.\."
    sheet.hide(steps.matching(sheet, "For more information:", links) if found else (), DETAILS)


def _read(sheet: Sheet, start: int, place: re.Match[str]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    index = start + 2
    while sheet.line(index).lstrip()[:1] == "^" and " SC" in sheet.lines[index]:
        message = sheet.shown(index).lstrip(" \t^-")
        # Any finding makes ShellCheck fail, whatever its severity.
        one = Diagnostic(
            Remark(index, message, place["path"], f":{place['number']}"), is_error=True
        )
        one.is_place_apart = True
        found.append(one)
        index += 1
    if found:
        if sheet.line(index + 1).startswith("Did you mean:"):
            index += 2
            while sheet.line(index):
                index += 1
        found[0].source = [start + 1]
        found[0].lines = range(start, found[0].lines.stop)
        found[-1].lines = range(found[-1].lines.start, index)
    return found
