"""Cargo's progress through the crates."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD, FETCH
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 300
MARKS = ("  Compiling ", "  Checking ", "  Downloaded ", "  Fresh ", "  Documenting ")

_CRATE = r"[\w-]+ v\d+\.\d+\.\S+(?: \((?:/|[A-Z]:\\|\w+://)[^()]*\))?"


def claim(sheet: Sheet) -> None:
    steps.hide(sheet, FETCH, rf"Downloaded {_CRATE}", r"Downloading crates \.\.\.")
    steps.hide(
        sheet,
        BUILD,
        rf"(?:Compiling|Checking|Fresh|Documenting) {_CRATE}",
        r"Running `\S*(?:rustc |build-script)[^`]*`",
    )
    steps.let_findings_pass(sheet, r"warning: `\S+` \(.*\) generated \d+ warnings?.*")
