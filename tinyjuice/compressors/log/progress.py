"""What installers and build tools print while all goes well."""

import re

from tinyjuice.compressors.log.sheet import BUILD, FETCH, INSTALL, SET_UP, Sheet
from tinyjuice.view import failures, markers
from tinyjuice.view.draft import Rank

# One such line is as likely a sentence.
_MIN_LINES = 4

_PREFIXES = {
    FETCH: (
        "Collecting |Downloading |Downloaded |Using cached |Obtaining |Fetching |Get:|Hit:|Ign:"
        "|npm http |npm timing |npm sill |npm verb|go: downloading |go: finding |go: extracting "
        "|Progress: resolved |Progress (|Receiving objects: |Resolving deltas: |remote: Counting "
        "|remote: Compressing |remote: Enumerating |Updating files: |━━|- Downloading "
        "|Download http"
    ),
    INSTALL: (
        "Requirement already satisfied: |Preparing to unpack |Unpacking |Selecting previously "
        "|Setting up |Processing triggers |(Reading database |Installing |- Installing |- Locking "
        "|Attempting uninstall: |Found existing installation: |Uninstalling |Stored in directory: "
        "|Successfully uninstalled |Building wheel for |Created wheel for |Preparing metadata "
        "|Getting requirements to |Processing /|Processing ./|Adding debian:"
        "|update-alternatives: using "
    ),
    BUILD: (
        "Compiling |Checking |Fresh |Documenting |-- Detecting |-- Check for |-- Looking for "
        "|-- Performing Test |-- Installing: |-- Up-to-date: |checking |libtool: |config.status: "
        "|Scanning dependencies of |Consolidate compiler |copying |creating build|adding '"
        "|byte-compiling |CC |CXX |CCLD |AR |---> |Removing intermediate container "
    ),
    SET_UP: (
        "Creating test database |Cloning test database |Destroying test database |Applying "
        "|Creating table |Synchronizing apps |Running migrations:|Running deferred SQL"
    ),
}
_STARTS = {label: tuple(prefixes.split("|")) for label, prefixes in _PREFIXES.items()}
_ANY_START = tuple(start for starts in _STARTS.values() for start in starts)
# Verbs that prose and scripts use too count only when a version, a path or an ellipsis follows.
_VERBS = "Checking|Installing|Applying|Fetching|checking|Setting up|Compiling|Fresh|Collecting"
_COMMON_VERBS = tuple(
    f"{verb} " for verb in f"{_VERBS}|Downloading|Obtaining|Processing".split("|")
)
_TOOL_OBJECT = (
    r".{0,80}?[ (=-]v?\d+[.:]\d+(?:\.\d|[-+~)]|\S*(?: \(|$))|Collecting \S+$|\w+ \S+://|.* \(from "
    r"|.*\.\.\.(?: ?(?:OK|ok|done))?$|checking (?:for|whether|if|how|the|build|host) .*\.\.\. "
    r"|Compiling \S+\.\w+$"
)
_COMPILERS = r"cc|c\+\+|gcc|g\+\+|clang(?:\+\+)?|ar|ranlib|ccache|cmake|g?make|rustc|libtool"
# A pattern is compiled only if one of its marks, which `&` separates, is in the text.
_PATTERNS = (
    ("ing directory ", r"\S*make(?:\[\d+\])?: (?:Enter|Leav)ing directory ", BUILD),
    (
        "] Build&] Link&] Gen&] Comp&] C",
        r"\[ *\d+(?:%|/[\d,]+)\] (?:Building|Linking|Generating|Compiling|CXX|CC) ",
        BUILD,
    ),
    (
        "cc &++ &clang&make -&ar qc&ar rcs&rustc -",
        rf"(?:cd \S+ && )?(?:\S*[/-])?(?:{_COMPILERS})(?:-\d+)? +(?:-|qc |rcs )",
        BUILD,
    ),
    ("Running `", r"Running `\S*(?:rustc|build-script)", BUILD),
    ("> Task :", r"> Task :\S+(?: UP-TO-DATE| NO-SOURCE| SKIPPED| FROM-CACHE)?$", BUILD),
    ("[INFO]", r"\[INFO\](?:$| -{3}| Copying \d| skip non | Using '| Nothing to )", BUILD),
    (
        " DONE & CACHED&sha256:",
        r"#\d+ (?:DONE |CACHED|sha256:|extracting |transferring |resolve |\.\.\.$)",
        BUILD,
    ),
    (
        ": Pull&: Already&: Push&: Layer",
        r"[0-9a-f]{12}: (?:Pull|Wait|Verif|Download|Already|Extract|Prepar|Push|Layer)",
        FETCH,
    ),
    (
        "pickling environment",
        r"(?:reading sources|writing output|copying [\w ]+)\.\.\. ?(?:\[ *\d+%\] \S+)?$"
        r"|building \[mo|[a-z][\w \[\]():-]+\.\.\. (?:\w+ )*(?:done|none found)$",
        BUILD,
    ),
    ("] Finished in ", r"\[[\w:-]+\] (?:Finished in [\d.]+[mµ]?s$|\$ ~?/\S+$)", BUILD),
    ("%|", r".{0,60}\d%\|.*\| ", "progress lines"),
    ("Using ", r"Using [\w-]+ \d[\w.]*$", INSTALL),
)
_SATISFIED = "Requirement already satisfied: "
_PACKAGE_LISTS = ("The following additional packages", "Suggested packages:", "Recommended pack")
_OUTCOMES = ("Successfully installed ", "Successfully built ", "added ", "Finished ", "BUILD ")


def claim(sheet: Sheet) -> None:
    left = sheet.unclaimed()
    text = "\n".join([line for _, line in left])
    patterns = [
        (re.compile(pattern).match, label)
        for marks, pattern, label in _PATTERNS
        if any(mark in text for mark in marks.split("&"))
    ]
    found = {}
    for index, line in left:
        line = _without_tag(line)
        label = _label_by_start(line) if line.startswith(_ANY_START) else None
        for matches, name in () if label else patterns:
            if matches(line):
                label = name
                break
        if label and not failures.is_failure(line) and "warning" not in line[:60].lower():
            found[index] = label
    if len(found) < _MIN_LINES:
        return
    for index, label in found.items():
        sheet.hide([index], label)
    for index, line in sheet.unclaimed():
        if line.startswith(_PACKAGE_LISTS):
            _hide_package_list(sheet, index)
        elif line.lstrip().startswith(_OUTCOMES):
            sheet.show(
                index, Rank.TOTALS if len(found) * 2 > sheet.claimed.count(1) else Rank.CONTEXT
            )
        elif line.startswith("Installing collected") and sheet.has("Successfully installed "):
            sheet.hide([index], INSTALL)
    _show_answers(sheet, list(found))


def _show_answers(sheet: Sheet, found: list[int]) -> None:
    """What was asked for by name and is there already, and how far an unfinished run came."""
    satisfied = [index for index in found if sheet.lines[index].startswith(_SATISFIED)]
    asked = [index for index in satisfied if " (from " not in sheet.lines[index]]
    for index in (asked or satisfied[:1])[: 2 * _MIN_LINES]:
        sheet.show(index)
    if not any(sheet.lines[found[-1] + 1 :]):
        sheet.show(found[-1])


def _without_tag(line: str) -> str:
    """Less its indent, and what Maven or a Docker build writes before a tool's own words."""
    if line.startswith("[INFO] Download"):
        return line[7:]
    if line[0] == "#" and (tag := re.match(r"#\d+ \d+\.\d+ +", line)):
        return line[tag.end() :]
    return line.lstrip()


def _label_by_start(line: str) -> str | None:
    if line.startswith(_COMMON_VERBS) and not re.match(_TOOL_OBJECT, line):
        return None
    return next(label for label, starts in _STARTS.items() if line.startswith(starts))


def _hide_package_list(sheet: Sheet, start: int) -> None:
    end = start + 1
    while sheet.line(end).startswith("  "):
        end += 1
    sheet.hide(range(start, end), markers.uncounted("related packages"))
