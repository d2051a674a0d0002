"""MSBuild and dotnet: targets, copies and compiler commands."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import PATH
from tinyjuice.view.labels import HideReason, Label

ORDER = 390
MARKS = ("proj]", 'proj"', "Build succeeded.", "Build FAILED.", " to restore", ") : ")

_RECAP = Label("repeated findings", HideReason.DETAIL, "repeated finding")
_FILE = r'"[^"]+"'
_TARGETS = r"\((?:default|[\w;: ]+) target(?:s|\(s\))\)"


def claim(sheet: Sheet) -> None:
    _hide_recap(sheet)
    verdict = r"Build (?:succeeded|FAILED)\."
    projects = rf"{_FILE} \((?:default|[\w;:]+) target\) \([\d:]+\) ->|\(\w+ target\) ->"
    steps.show_verdicts(sheet, verdict, r"\d+ (?:Warning|Error)\(s\)")
    steps.hide(
        sheet,
        BUILD,
        projects,
        r"Determining projects to restore\.\.\.|All projects are up-to-date for restore\.",
        r"Restored \S+ \(in [\d.,]+ \w+\)\.",
        rf"Skipping target {_FILE} because (?:all output files are up-to-date with respect to the"
        r" input files|it has no (?:in|out)puts)\.",
        rf"Copying (?:file|reference assembly) from {_FILE} to {_FILE}\.",
        rf"(?:Creating directory|Deleting file|Touching) {_FILE}\.",
        rf'Creating {_FILE} because "AlwaysCreate" was specified\.',
        rf"Project {_FILE}(?: \([\d:]+\))?(?: is building {_FILE}(?: \([\d:]+\))?)?"
        rf"(?: on node \d+)? {_TARGETS}\.",
        rf"Done [Bb]uilding [Pp]roject {_FILE}(?: {_TARGETS})?\.",
        r"(?:[A-Za-z]:\\|/)[^:]*?[\\/](?i:csc|vbc|cl|link)(?:\.exe|\.dll)?\"?"
        rf"(?: +(?>/D \S+|/\w+[+-]?:?\"[^\"]*\"|\"[^\"]*\"|{PATH}))++",
        r"CompilerServer: (?:server - server processed compilation"
        r"|tool - using command line tool by design '[^']*') - \S+(?: \(\S+\))?",
        r"Compilation request \S+(?: \(\S+\))?, PathToTool=\S+",
        r"Source Link is empty, file '[^']*' does not exist\.",
        r"(?:Generating MSBuild file|Looking for targeting packs in|Pack directories found:"
        r"|Found package overrides file) \S+",
        r"Loading prune package data from \w+ folder",
        r"X\.509 certificate chain validation will use the \w+ certificate bundle at '[^']*'\.",
    )
    if sheet.has(") : ", "): warning C", "): error C"):
        # Compilers for Windows name each file as they start on it.
        steps.hide(sheet, BUILD, r"[\w-]+\.c(?:pp|xx|c)?")
    steps.hide_silent(sheet, BUILD, r"Target \w+:|_?[A-Z][a-z]+[A-Z]\w*:")


def _hide_recap(sheet: Sheet) -> None:
    """Each finding is printed again after the verdict. A build ends with the time that it took."""
    ends = set(steps.matching(sheet, r"\D+ \d\d:\d\d:\d\d\.\d\d"))
    seen: set[str] = set()
    for index, line in sheet.unclaimed():
        if index in ends:
            seen.clear()
        elif line.endswith("proj]"):
            finding = steps.untagged(sheet.shown(index)).strip()
            if finding in seen:
                sheet.hide([index], _RECAP)
            seen.add(finding)
