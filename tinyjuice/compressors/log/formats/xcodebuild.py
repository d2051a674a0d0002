"""xcodebuild: each step's title, and the commands that are indented under it."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 400
MARKS = ("(in target '", "CompileC ")

_TITLES = (
    r"[A-Z]\w+ .*\(in target '[^']+' from project '[^']+'(?: at path '[^']+')?\)",
    r"CompileC .* com\.apple\.compilers\.\S+|Ld \S+ normal(?: \w+)?",
    r"(?:CreateBuildDirectory|ExecuteExternalTool|ClangStatCache|WriteAuxiliaryFile) /.*",
    r"ComputeTargetDependencyGraph|ComputePackagePrebuildTargetDependencyGraph|Prepare packages",
    r"GatherProvisioningInputs|CreateBuild(?:Description|Request|Operation)|SendProjectDescription",
    r"Build description (?:signature|path): \S+",
    r"note: (?:Building targets in dependency order|Target dependency graph \(\d+ targets?\))",
)
_COMMANDS = (
    r"cd (?:\\ |\S)+|(?:export|setenv) \w+(?:\\?=| ).*",
    r"(?:builtin-\S+|write-file|Using response file:) .*",
    # A program's path has no colon, as that of a diagnostic does.
    r"/(?:\\ |[^\s:])+ [-/@].*|(?:/Applications/Xcode|/Developer/|/usr/bin/|/bin/)[^\s:]+ .*",
    r"(?:Target|➜ \w+ dependency on target) '[^']+' in project '[^']+'(?: \(no dep\w+\)| via .*)?",
)


def claim(sheet: Sheet) -> None:
    steps.show_verdicts(sheet, r"\*\* [A-Z ]+ (?:SUCCEEDED|FAILED) \*\*.*")
    commands = set(steps.matching(sheet, *_COMMANDS))
    routine = []
    for index in steps.matching(sheet, *_TITLES):
        # The steps that failed are listed again at the end, indented.
        if not steps.untagged(sheet.lines[index])[0].isspace():
            routine.append(index)
            for below in range(index + 1, len(sheet.lines)):
                # A blank line may have the tag of the tool that runs xcodebuild.
                if below not in commands and steps.untagged(sheet.lines[below]):
                    break
                routine.append(below)
    steps.hide_lines(sheet, BUILD, routine)
