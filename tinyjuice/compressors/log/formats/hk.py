"""The hook runner hk, which without a terminal prints a line each time that a step moves on."""

from tinyjuice.compressors.log import runs, steps
from tinyjuice.compressors.log.labels import PROGRESS
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 240
MARKS = (" files – ",)

_STARTED = r"❯ (\S+)(?:  \[[=> ]+\] \d+/\d+)?"
# A step, its number of files, their patterns, and the command for one batch of them, cut short.
_BATCH = r"  (\S+) – \d+ files? – [^–]+ – (\S+) [^–]*\S …"


def claim(sheet: Sheet) -> None:
    """Only of the steps that passed, and each keeps its first command."""
    passed = {found[1] for _, found in runs.matches(sheet, "✔ ", r"✔ (\S+)")}
    hidden = [at for at, found in runs.matches(sheet, "❯ ", _STARTED) if found[1] in passed]
    commands = set()
    for index, found in runs.matches(sheet, " – ", _BATCH):
        if found[1] in passed and found.groups() in commands:
            hidden.append(index)
        commands.add(found.groups())
    steps.hide_lines(sheet, PROGRESS, sorted(hidden))
