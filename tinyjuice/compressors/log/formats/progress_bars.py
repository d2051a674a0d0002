"""The bars of tqdm and its likes, until they are full."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import PROGRESS
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 430
MARKS = ("%|",)


def claim(sheet: Sheet) -> None:
    steps.hide(sheet, PROGRESS, r"[^|]{0,60}(?<!\d)\d\d?%\|[^|]*\| \S+ \[[\d:]+<[\d:?]+, +\S+\]")
