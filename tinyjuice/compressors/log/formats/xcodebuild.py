"""xcodebuild: each step's title, and the commands that are indented under it."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet

_TITLES = (
    r"[A-Z]\w+ .*\(in target '[^']+' from project '[^']+'\)",
    r"CompileC .* com\.apple\.compilers\.\S+|Ld \S+ normal(?: \w+)?",
)
_COMMANDS = (
    r"cd (?:\\ |\S)+|(?:export|setenv) \w+(?:\\?=| )(?:\\ |\"[^\"]*\"|\S)*+",
    r"builtin-\S+ .*|write-file \S+",
    r"(?:/Applications/Xcode|/Developer/|/usr/bin/|/bin/)\S+ .*",
)


def claim(sheet: Sheet) -> None:
    steps.show_verdicts(sheet, r"\*\* [A-Z ]+ (?:SUCCEEDED|FAILED) \*\*.*")
    commands = set(steps.matching(sheet, *_COMMANDS))
    routine = []
    for index in steps.matching(sheet, *_TITLES):
        # The steps that failed are listed again at the end, indented.
        if not steps.untagged(sheet.lines[index])[0].isspace():
            routine.append(index)
            while routine[-1] + 1 in commands:
                routine.append(routine[-1] + 1)
    steps.hide_lines(sheet, BUILD, routine)
