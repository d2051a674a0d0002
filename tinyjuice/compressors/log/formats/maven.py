"""Maven's transfers, and the plugins that had nothing to report."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import ADVICE, BUILD, FETCH
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import PATH, SIZE
from tinyjuice.view.ranking import Rank

ORDER = 380
MARKS = ("[INFO] --", "[INFO] Download", "[INFO] Scanning for ", "[INFO] Compiling ")

_STEPS = (
    r"-{20,}|-+(?:< \S+ >|\[ [\w-]+ \])-+|Scanning for projects\.\.\.|  from \S*pom\.xml",
    r"Copying \d+ resources?(?: from \S+ to \S+| to \S+)?|skip non existing resourceDirectory \S+",
    r"Using '[\w-]+' encoding to copy filtered (?:resources|properties files)\.",
    r"Changes detected - recompiling the module!(?: :\w+)?|Recompiling the module because of"
    r" (?:changed (?:source code|dependency)|added or removed source files)\.",
    r"Nothing to compile - all classes are up to date\.?|No sources to compile",
    r"Compiling \d+ source files? (?:with \w+ \[[^\]]*\] )?to \S+",
    rf"Deleting (?:directory )?\S*target|Installing {PATH} to \S+|Finished at: [\dT:+Z-]+",
)


def claim(sheet: Sheet) -> None:
    modules = r"\[INFO\] (?:Building .* \[\d+/\d+\]|Reactor Summary.*:)"
    for index in steps.matching(sheet, modules):
        sheet.show(index, Rank.HEADING)
    steps.show_verdicts(sheet, r"\[INFO\] BUILD (?:SUCCESS|FAILURE)")
    steps.hide(
        sheet,
        FETCH,
        rf"(?:\[INFO\] )?Download(?:ing|ed)(?: from [\w.-]+)?: \S+(?: \({SIZE} at {SIZE}/s\w*\))?",
        r"Progress \(\d+\): (?:[\d./| ]|[kM]?B)+",
    )
    steps.hide(
        sheet,
        BUILD,
        rf"\[INFO\](?: (?:{'|'.join(_STEPS)}))?",
    )
    steps.hide(
        sheet,
        ADVICE,
        r"\[ERROR\](?: To see the full stack trace of the errors, re-run Maven with the -e switch\."
        r"| Re-run Maven using the -X switch to enable full debug logging\.| \[Help \d\] \S+"
        r"| For more information about the errors .* the following articles:)?",
    )
    steps.hide_silent(sheet, BUILD, r"\[INFO\] --- \S+ (?:\(\S+\) )?@ \S+ ---")
