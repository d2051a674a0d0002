"""The requests and timings that npm logs, and pnpm's progress."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import FETCH
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 280
MARKS = ("npm http ", "npm timing ", "Progress: resolved ")


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        FETCH,
        r"npm http (?:fetch [A-Z]+ [23]\d\d|cache) \S+ \d+ms(?: \(cache \w+\))?",
        r"npm timing \S+ Completed in \d+ms",
        r"Progress: resolved \d+, reused \d+, downloaded \d+, added \d+(?:, done)?",
        r"\+{8,}-*",
    )
    steps.show_verdicts(sheet, r"(?:added|removed|changed) \d+ packages?\b.* in \S+")
