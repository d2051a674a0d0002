"""make's changes of folder, and the compiler commands that it and libtool echo."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import ARGUMENTS, PATH

ORDER = 320
MARKS = ("make[", "make: ", "cc -", "cc  -", "++ -", "++  -", "clang -", " -c ", "  CC  ")

_COMPILER = r"(?:\S*[/-])?(?:cc|c\+\+|gcc|g\+\+|clang(?:\+\+)?|gfortran|nvcc|rustc)(?:-[\d.]+)?"


def claim(sheet: Sheet) -> None:
    steps.let_findings_pass(sheet, r"g?make(?:\[\d+\])?: \*\*\* \[.*")
    for index in steps.matching(sheet, r"FAILED: .*") if sheet.has("ninja: ") else ():
        if sheet.line(index + 1):
            sheet.show(index + 1)  # the command that failed
    steps.hide(
        sheet,
        BUILD,
        r"\S*make(?:\[\d+\])?: (?:Enter|Leav)ing directory [`'‘][^'’]*['’]",
        r"g?make\[\d+\]: (?:Nothing to be done for '[^']*'|'[^']*' is up to date)\.",
        r"(?:cd \S+ && |libtool: (?:compile|link): +|\[\d+/\d+\] )?(?:\S*ccache )?"
        rf"{_COMPILER}(?= +-){ARGUMENTS}(?: 2>&1)?",
        rf"(?:\S*/)?(?:ar (?:qc|rcs|cru?)|ranlib)(?: {PATH})+",
        rf"(?:CC|CXX|CCLD|CXXLD|AR|LD)(?: \[M\])?  +{PATH}",
    )
