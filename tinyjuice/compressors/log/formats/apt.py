"""apt and dpkg."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import FETCH, INSTALL
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import SIZE
from tinyjuice.view.labels import HideReason, Label

ORDER = 260
MARKS = ("Reading package lists", "Get:", "Preparing to unpack ", "Setting up ")

_OFFERED = Label("lines of related packages", HideReason.DETAIL, "line of related packages")
_PACKAGE = r"\S+ \([^\s()]+\)"
# What will be installed is listed again under its own title.
_LISTS = (
    "The following additional packages will be installed:",
    "(?:Suggested|Recommended) packages:",
)


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        FETCH,
        rf"Get:\d+ \S+:\S+ .*\[{SIZE}\]",
        r"Hit:\d+ \S+ \S+ (?:In)?Release",
        rf"Fetched {SIZE} in [\dmins ]+ \({SIZE}/s\)",
    )
    steps.hide(
        sheet,
        INSTALL,
        r"(?:Reading (?:package lists|state information)|Building dependency tree"
        r"|Calculating upgrade)\.\.\.(?: Done)?",
        r"\(Reading database \.\.\.(?: \d+%| \d+ files and directories currently installed\.\))?",
        r"Selecting previously unselected package \S+\.",
        r"Preparing to unpack \S+ \.\.\.",
        rf"(?:Unpacking|Setting up|Processing triggers for) {_PACKAGE}(?: over \(\S+\))? \.\.\.",
        r"Adding debian:\S+",
        r"update-alternatives: using \S+ to provide \S+ \(\S+\) in auto mode",
        r"debconf: delaying package configuration, since apt-utils is not installed",
    )
    for start in steps.matching(sheet, *_LISTS):
        end = start + 1
        while sheet.line(end).startswith("  ") and not sheet.claimed[end]:
            end += 1
        sheet.hide(range(start, end), _OFFERED)
    steps.show_verdicts(sheet, r"\d+ upgraded, \d+ newly installed, .*")
