"""Go's modules, Bundler and Composer, which name each package as they fetch it."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import FETCH, INSTALL
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 290
MARKS = ("go: downloading ", "Bundle ", "Fetching gem ", "- Downloading ")


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        FETCH,
        r"go: (?:downloading|finding|extracting) \S+ v\d\S*",
        r"Fetching [\w-]+ \d+\.[\w.]+(?: \([\w-]+-[\w-]+\))?",
        r"- Downloading \S+/\S+ \(\S+\)",
    )
    if sheet.has("Bundle complete!", "Bundle updated!"):
        steps.hide(sheet, INSTALL, r"Using [\w-]+ \d[\w.]*")
