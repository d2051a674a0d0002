"""CMake's probes, and the progress of its makefiles and of Ninja."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import PATH

ORDER = 310
MARKS = ("-- Detecting ", "-- Configuring ", "%] ", "] Building ", "] Compiling ", "] CXX ")

# Of more targets than this, only the last is named.
_NAMED_TARGETS = 3


def claim(sheet: Sheet) -> None:
    built = steps.matching(sheet, r"\[ *\d+%\] Built target \S+")
    sheet.draft.allow_moves(built)
    if len(built) > _NAMED_TARGETS:
        steps.hide_lines(sheet, BUILD, built[:-1])
    steps.hide(
        sheet,
        BUILD,
        r"-- Detecting \w+ compiler? (?:ABI info|features)(?: - done)?",
        r"-- Check for working \w+ compiler: \S+(?: -+ (?:skipped|works))?",
        r"-- (?:Looking for (?:include file )?\S+(?: in \S+)?|Performing Test \w+)"
        r"(?: - (?:found|Success))?",
        r"-- (?:Configuring|Generating) done(?: \([\d.]+s\))?",
        r"-- Up-to-date: \S+",
        r"\[ *\d+(?:%|/\d+)\] (?:Building \w+ object|Generating|Compiling [\w+]+ object|CXX|CC"
        r"|Linking (?:\w+ (?:executable|(?:static|shared) (?:library|module))|target)) \S+",
        r"(?:Scanning|Consolidate compiler generated) dependencies of target \S+",
        r"(?:cd \S+ && )?\S*cmake -E cmake_(?:progress_start \S+ \S+|link_script \S+ \S+"
        r"|depends .* --color=\S*)",
        r"\S*cmake -S\S+ -B\S+ --check-build-system \S+ \d",
        r"\S*make +-f \S*CMakeFiles/\S+ \S+",
        rf"\S*cmake -P {PATH}",
    )
