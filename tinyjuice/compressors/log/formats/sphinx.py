"""Sphinx's progress."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import PROGRESS
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 410
MARKS = ("Running Sphinx", "pickling environment", "reading sources...")


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        PROGRESS,
        r"(?:reading sources|writing output|copying [\w ]+|highlighting module code)\.\.\."
        r"(?: ?\[ *\d+%\] \S+)?",
        r"(?:loading|pickling|checking|preparing|copying|generating|writing|dumping|making|looking)"
        r" [\w \[\]():-]+(?:\.\.\.|:) (?:\w+ )*(?:done|none found)",
        r"building \[mo\]: targets for 0 po files that are out of date",
        r"Writing evaluated template result to \S+",
    )
    steps.show_verdicts(sheet, r"build (?:succeeded|finished with problems)\b.*")
