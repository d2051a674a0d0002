"""The times that mise gives for its tasks."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 420
MARKS = ("] Finished in ",)


def claim(sheet: Sheet) -> None:
    steps.hide(sheet, BUILD, r"\[[\w:-]+\] (?:Finished in [\d.]+[mµ]?s|\$ ~?/\S+)")
