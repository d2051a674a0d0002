"""PHPUnit."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PROGRESS
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

ORDER = 220
MARKS = ("\nPHPUnit ", ", Assertions: ")

_TOTALS = r"OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+.*\."


def claim(sheet: Sheet) -> None:
    totals = dict(runs.matches(sheet, "ssertion", _TOTALS))
    runs.totals(sheet, totals)
    marks = "[.SIRWDNFE]" if totals else "[.S]"
    runs.hide(sheet, runs.find(sheet, ("%)", rf"{marks}+ +\d+ / \d+ \( *\d+%\)", PROGRESS)))
    titles = dict(runs.matches(sheet, "There w", r"There (?:was|were) \d+ (.*?)s?:"))
    heads = dict(runs.matches(sheet, "::", r"\d+\) (\S+::.*)"))
    sections: list[list[Failure]] = [[]]
    names, kind = [], ""
    for index in titles:
        sheet.show(index, Rank.FAILURE)
    found = {index: Failure(sheet, [index], head[1]) for index, head in heads.items()}
    for index in sorted([*titles, *found]):
        if index in titles:
            sections.append([])
            kind = titles[index][1]
            continue
        failure = found[index]
        body = evidence.until(sheet, index + 1, "FAILURES!", "ERRORS!", "OK, but")
        body = range(body.start, next((at for at in body if sheet.lines[at] == "--"), body.stop))
        places = [at for at in body if re.fullmatch(r"\S+\.php:\d+", sheet.lines[at])]
        evidence.read(sheet, failure, range(body.start, places[0] if places else body.stop))
        failure.add_details(at for at in places if is_library(sheet.lines[at]))
        failure.site = failure.add(at for at in places if not sheet.claimed[at])
        sections[-1].append(failure)
        names += [failure.name] * (kind in ("failure", "error"))
    causes.show(sheet, {}, *sections)
    numbers = (re.findall(r"(?:Failures|Errors): (\d+)", total[0]) for total in totals.values())
    runs.record(sheet, names, [sum(map(int, some)) for some in numbers])
