"""pip."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import FETCH, INSTALL
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import PATH, SIZE

ORDER = 270
MARKS = ("Collecting ", "Requirement already satisfied: ", ".whl")

_REQUIREMENT = r"[\w.\[\],<>=!~*-]+"
_FROM = r" \(from (?:[^()]|\(line \d+\))+\)"
_SATISFIED = rf"Requirement already satisfied: {_REQUIREMENT} in \S+"
_REPLACED = r"Found existing installation: \S+ \S+"
_MAX_REPLACED = 5
_VERSION = r" \(\d[^\s()]*\)"


def claim(sheet: Sheet) -> None:
    # For a package that was asked for by name, this is the answer.
    for index in steps.matching(sheet, _SATISFIED + _VERSION):
        sheet.show(index)
    # Nothing else tells of a downgrade. An upgrade of everything is no surprise.
    replaced = steps.matching(sheet, _REPLACED)
    for index in replaced if len(replaced) <= _MAX_REPLACED else ():
        sheet.show(index)
    steps.hide(
        sheet,
        FETCH,
        rf"Collecting {_REQUIREMENT}{_FROM}",
        rf"(?:Downloading|Using cached) {PATH} \({SIZE}\)",
        rf"(?:Obtaining file:|Processing \.?/)\S+(?:{_FROM})?",
        rf"[━╸╺ ]+ [\d.]+/{SIZE} (?:{SIZE}/s|\?) +(?:eta )?[\d:-]+",
        # Without pip's other lines, this one could be any script's.
        *([f"Collecting {_REQUIREMENT}"] if sheet.has(".whl", ".tar.gz") else []),
    )
    satisfied = steps.matching(sheet, _SATISFIED + _FROM + _VERSION)
    has_installed = sheet.has("Successfully installed ")
    steps.hide_lines(sheet, INSTALL, satisfied if has_installed else satisfied[1:])
    steps.hide(
        sheet,
        INSTALL,
        r"(?:Installing \w+ dependencies|Getting requirements to build \w+|Checking if build "
        r"backend supports build_editable|(?:Preparing (?:\w+ )?metadata|Building \w+ for \S+)"
        r" \([\w.]+\))(?:: started|: finished with status 'done'| \.\.\. done)",
        r"Created wheel for \S+ filename=\S+ size=\d+ sha256=\w+",
        r"Stored in directory: \S+",
        rf"Attempting uninstall: \S+|{_REPLACED}|Uninstalling \S+:",
        *([r"Installing collected packages: [\w.-]+(?:, [\w.-]+)*"] if has_installed else []),
    )
    steps.show_verdicts(sheet, "Successfully installed .*")
