"""Reading a CI log: its lines without their prefixes, its steps, and which of them failed."""

import re
from itertools import pairwise

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import failures, markers
from tinyjuice.view.job import Job

OTHER_STEPS = markers.uncounted("other steps")

# `gh run view --log` writes the job and the step before the runner's own timestamp.
_PREFIX = re.compile(
    r"(?:([^\t]{1,200}\t[^\t]{1,200})\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ?"
)
_SPELLED_ESCAPE = r"\^\[\[[\d;?]*[A-Za-z]"
_GITLAB_SECTION = r"section_(?:start|end):\d+:[^\r]*\r?"
_RUN = "##[group]Run "
_STEP_STARTS = (
    "##[section]Starting: ",
    "Post job cleanup",
    "Cleaning up orphan processes",
    'Executing "step_',
)
_SETTINGS = ("shell: ", "with:", "env:")
_ERRORS = ("##[error]", "ERROR: Job failed")
_SAMPLE_LINES = 50
# A step that says less than this may only be checking on the others.
_TERSE_LINES = 25


class Step:
    def __init__(self, lines: range, output_start: int, last_error: int | None) -> None:
        self.lines = lines
        # The runner's echo of the command and its settings, and then what the command printed.
        self.echo = range(lines.start, output_start)
        self.output = range(output_start, lines.stop)
        self.last_error = last_error


class Run:
    def __init__(self, sheet: Sheet, titles: dict[int, str]) -> None:
        self.sheet = sheet
        # The job and the step as the prefix named them, at each line where they change.
        self.titles = titles
        self.steps = _steps(sheet, titles)
        self.failed = [step for step in self.steps if step.last_error is not None]


def read(job: Job) -> Run | None:
    """The run, with the runner's own lines claimed, or None if this is no CI log."""
    sample = [found for line in job.lines[:_SAMPLE_LINES] if (found := _PREFIX.match(line))]
    titles: dict[int, str] = {}
    if len(sample) * 2 > min(len(job.lines), _SAMPLE_LINES):
        lines, titles = _without_prefixes(job.lines)
    elif any(line.startswith("section_start:") for line in job.lines):
        lines = [re.sub(_GITLAB_SECTION, "", line) for line in job.lines]
    elif any(line.startswith(("##[group]", "##[section]")) for line in job.lines[:_SAMPLE_LINES]):
        lines = job.lines
    else:
        return None
    run = Run(Sheet(job, lines, is_ci=True), titles)
    _claim_scaffolding(run)
    return run


def _without_prefixes(lines: list[str]) -> tuple[list[str], dict[int, str]]:
    bare, titles, title = [], {}, None
    for index, line in enumerate(lines):
        if found := _PREFIX.match(line):
            line = line[found.end() :]
            if found[1] and found[1] != title:
                title = titles[index] = found[1]
        bare.append(re.sub(_SPELLED_ESCAPE, "", line) if "^[[" in line else line)
    return bare, titles


def _steps(sheet: Sheet, titles: dict[int, str]) -> list[Step]:
    output_starts = {start: start for start in (0, *titles)}
    opened, is_echo = None, False
    for index, line in enumerate(sheet.lines):
        if line.startswith(_RUN):
            opened, is_echo = index, False
        elif opened is None:
            if line.startswith(_STEP_STARTS):
                output_starts[index] = index + 1
        elif line == "##[endgroup]":
            # A script may call a group of its own "Run tests", but that lists no settings.
            if is_echo or index == opened + 1:
                output_starts[opened] = index + 1
            opened = None
        elif line.startswith("##["):
            opened = None
        else:
            is_echo = is_echo or line.startswith(_SETTINGS)
    steps = []
    for start, stop in pairwise([*sorted(output_starts), len(sheet.lines)]):
        errors = (
            at for at in range(stop - 1, start - 1, -1) if sheet.lines[at].startswith(_ERRORS)
        )
        steps.append(Step(range(start, stop), min(output_starts[start], stop), next(errors, None)))
    return steps


def _claim_scaffolding(run: Run) -> None:
    sheet = run.sheet
    for step in run.steps:
        sheet.claimed[step.echo.start : step.echo.stop] = b"\1" * len(step.echo)
        if len(step.echo) > 1 and sheet.lines[step.echo[0]] == _RUN + sheet.lines[step.echo[1]]:
            sheet.fold(step.echo[1], step.echo[0])
    for index, line in enumerate(sheet.lines):
        if line == "##[endgroup]":
            sheet.fold(index)
        elif line.startswith("##[group]"):
            sheet.draft.shown[index] = sheet.shown(index).removeprefix("##[group]")
    if run.failed and _explain_themselves(sheet, run.failed):
        # Hidden first, so that no line of a failed step is folded into a twin that is not shown.
        for step in run.steps:
            if step.last_error is None:
                sheet.hide(step.lines, OTHER_STEPS)


def _explain_themselves(sheet: Sheet, failed: list[Step]) -> bool:
    if sum(len(step.output) for step in failed) < _TERSE_LINES:
        return False
    printed = (sheet.lines[index] for step in failed for index in reversed(step.output))
    own = (line for line in printed if not line.startswith(_ERRORS))
    return any(failures.strength(line) == failures.REPORT for line in own)
