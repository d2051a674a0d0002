"""A CI log: its lines without their prefixes, its steps, and the focus on those that failed."""

import re
from itertools import pairwise

from tinyjuice.compressors.log import complaints
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import failures, finish
from tinyjuice.view.clues import Clues
from tinyjuice.view.labels import CUT_FAILURES, HideReason, Label
from tinyjuice.view.ranking import Rank

_OTHER_STEPS = Label("lines of other steps", HideReason.CUT, "line of another step", "other steps")
_SETTINGS = Label("settings", HideReason.CUT)

# `gh run view --log` writes the job and the step before the runner's own timestamp.
_STAMP = r"\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ?"
_PREFIX = rf"(?:([^\t]{{1,200}}\t[^\t]{{1,200}})\t)?{_STAMP}"
# Colour that `gh` spells out, and the signs that fold a log in GitHub's and GitLab's pages.
_MARKUP = r"\^\[\[[\d;?]*[A-Za-z]|##\[(?:end)?group\]|section_(?:start|end):\d+:[^\r]*\r?"
_GROUP = ("##[group]", "##[endgroup]")
_EXIT = "##[error]Process completed with exit code"
_RUN = "##[group]Run "
_STEP_STARTS = (
    "##[section]Starting: ",
    "Post job cleanup",
    "Cleaning up orphan processes",
    'Executing "step_',
)
_SETTING_STARTS = ("shell: ", "with:", "env:")
_ERRORS = ("##[error]", "ERROR: Job failed")
_JOB_NAME = "Complete job name: "
_SAMPLE_LINES = 50
# A step that says less than this may only be checking on the others.
_TERSE_LINES = 25
# Of a failed step, this many lines of its script explain the failure.
_SCRIPT_LINES = 12
# What room is left goes to this many lines at the end of a failed step.
_TAIL_LINES = 200
# A runner's report that ends within this many lines of the step's end is why the step failed.
_ENDING_LINES = 60
# After an earlier report, the step's last words have this distance.
_AFTER_FAILURES = 4
# A job prints far more words of failure than fit, most of them from tests that pass. So it gets
# this share of the budget, and its failures as much again.
_BUDGET_SHARE = 0.6


class Step:
    def __init__(self, lines: range, output_start: int, last_error: int | None) -> None:
        self.lines = lines
        # The runner's echo of the command and its settings, and then what the command printed.
        self.echo = range(lines.start, output_start)
        self.output = range(output_start, lines.stop)
        self.last_error = last_error


class Run:
    def __init__(self, sheet: Sheet, steps: list[Step]) -> None:
        self.sheet = sheet
        self.steps = steps
        self.failed = [step for step in steps if step.last_error is not None]


def read(sheet: Sheet) -> Run | None:
    """The run, with the sheet cleared of the runner's own signs, or None if this is no CI log."""
    draft, opening = sheet.draft, sheet.job.lines[:_SAMPLE_LINES]
    if len(sheet.job.literal) == len(sheet.lines):
        return None  # A search for white space, in which even a prefix must stay.
    prefix = re.compile(_PREFIX)
    has_prefixes = sum(bool(prefix.match(line)) for line in opening) * 2 > len(opening)
    is_grouped = any(line.startswith(("##[group]", "##[section]")) for line in opening)
    if not (has_prefixes or is_grouped or sheet.has("\nsection_start:", "\nsection_end:")):
        return None
    lines, starts, title = [], [0], None
    for index, text in enumerate(draft.shown):
        line = text or ""
        if has_prefixes and (found := prefix.match(line)):
            line = line[found.end() :]
            if found[1] and found[1] != title:
                title = found[1]
                starts.append(index)
        if title:
            draft.head([index], title)
        lines.append(line)
    steps = _steps(lines, starts)
    _attach_to_groups(sheet, lines)
    for index, line in enumerate(lines):
        has_markup = "^[[" in line or "group]" in line or "section_" in line
        draft.restate(index, re.sub(_MARKUP, "", line) if has_markup else line)
    draft.names_every_heading = False
    name = "timestamps and CI markup" if has_prefixes else "CI markup"
    draft.leave_out(name, f"{_STAMP}|{_MARKUP}")
    sheet.is_ci = True
    sheet.read_again()
    run = Run(sheet, steps)
    _claim_scaffolding(run)
    return run


def _steps(lines: list[str], starts: list[int]) -> list[Step]:
    output_starts = {start: start for start in starts}
    opened, is_echo = None, False
    for index, line in enumerate(lines):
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
            is_echo = is_echo or line.startswith(_SETTING_STARTS)
    steps = []
    for start, stop in pairwise([*sorted(output_starts), len(lines)]):
        errors = (at for at in range(stop - 1, start - 1, -1) if lines[at].startswith(_ERRORS))
        steps.append(Step(range(start, stop), min(output_starts[start], stop), next(errors, None)))
    return steps


def _attach_to_groups(sheet: Sheet, lines: list[str]) -> None:
    """A line that the log's page folds under a title is never shown without it."""
    for start, stop in pairwise([at for at, line in enumerate(lines) if line.startswith(_GROUP)]):
        if not lines[start].startswith(_GROUP[1]):
            sheet.draft.ranking.attach_all(range(start + 1, stop), start)
            sheet.walls.add(start)


def _claim_scaffolding(run: Run) -> None:
    sheet = run.sheet
    for step in run.steps:
        sheet.claimed[step.echo.start : step.echo.stop] = b"\1" * len(step.echo)
        if step.last_error is not None and sheet.lines[step.last_error].startswith(_EXIT):
            sheet.claimed[step.last_error] = True
            sheet.walls.add(step.last_error)
        if run.failed and step.last_error is None:
            sheet.aside.fill(step.lines, Rank.SPARE)
        if len(step.echo) > 1 and sheet.lines[step.echo[0]] == f"Run {sheet.lines[step.echo[1]]}":
            sheet.fold(step.echo[1], step.echo[0])
    if sheet.is_past(sheet.job.budget) and _explain_themselves(sheet, run.failed):
        # Hidden first, so that no line of a failed step is folded into a twin that is not shown.
        for step in run.steps:
            if step.last_error is None:
                sheet.hide(step.lines, _OTHER_STEPS)


def _explain_themselves(sheet: Sheet, failed: list[Step]) -> bool:
    if sum(len(step.output) for step in failed) < _TERSE_LINES:
        return False
    printed = (sheet.lines[index] for step in failed for index in reversed(step.output))
    own = (line for line in printed if not line.startswith(_ERRORS))
    return any(failures.strength(line) is failures.Strength.REPORT for line in own)


def focus(run: Run, clues: Clues) -> None:
    """Rank what names and ends each failed step, and keep the other steps from crowding it out."""
    sheet, draft = run.sheet, run.sheet.draft
    draft.ranking.budget = sheet.job.budget
    if run.failed and not finish.fits(draft, sheet.job):
        draft.ranking.budget = int(sheet.job.budget * _BUDGET_SHARE)
        draft.ranking.is_focused = True
    job_name = None
    for step in run.steps:
        names = (at for at in step.lines if sheet.lines[at].startswith(_JOB_NAME))
        job_name = next(names, job_name)
        _rank_echo(sheet, step)
        if step.last_error is not None:
            _rank_failed(sheet, step, step.last_error, clues)
            if job_name is not None:
                sheet.show(job_name, Rank.TOTALS)
        elif run.failed:
            _rank_down(sheet, step)


def _rank_echo(sheet: Sheet, step: Step) -> None:
    """The command heads all that the step printed. Its settings are seldom of interest."""
    draft = sheet.draft
    settings = (at for at in step.echo if sheet.lines[at].startswith(_SETTING_STARTS))
    script = range(step.echo.start, next(settings, step.echo.stop))
    for index in step.echo[len(script) :]:
        draft.ranking.set(index, Rank.SPARE)
        draft.ranking.label(index, _SETTINGS)
    if step.echo:
        draft.ranking.attach_all(step.lines[1:], step.echo.start, replace=False)
    for distance, index in enumerate(script[:_SCRIPT_LINES] if step.last_error else ()):
        draft.ranking.promote(index, Rank.EXPLANATION, distance)


def _rank_failed(sheet: Sheet, step: Step, last_error: int, clues: Clues) -> None:
    sheet.show(last_error, Rank.TOTALS)
    # A step that hung or was killed says where only by its last line, however routine.
    if last_error - 1 in step.output and sheet.shown(last_error - 1):
        sheet.show(last_error - 1, Rank.EXPLANATION)
    # Unless a format has read the failures, the step's last words are the best guess at them.
    # A step that went on long after them may have survived those, and failed for another reason.
    ending = range(step.output.start, last_error)[-_ENDING_LINES:]
    ranks = (sheet.draft.ranking.ranks[index] for index in ending if sheet.claimed[index])
    is_explained = sheet.failures_met and max(ranks, default=Rank.SPARE) >= Rank.FAILURE
    distance = _AFTER_FAILURES if sheet.failures_met and not is_explained else 0
    clues.rank_beside(last_error, -1, distance, pace=3 if is_explained else 0.6)
    complaints.rank(sheet, range(step.output.start, last_error))
    tail = () if is_explained else range(step.output.start, last_error)[-_TAIL_LINES:]
    for index in reversed(tail):
        if sheet.draft.ranking.labels.get(index) is CUT_FAILURES:
            break  # from here back, the step only repeats its failures
        if not sheet.claimed[index] and index not in sheet.aside:
            sheet.draft.ranking.promote(index, Rank.CONTEXT, last_error - index)


def _rank_down(sheet: Sheet, step: Step) -> None:
    """A step that passed did not fail, but its errors may explain a later one that says little."""
    draft = sheet.draft
    draft.ranking.label_all(step.lines, _OTHER_STEPS)
    visible = list(filter(draft.is_visible, step.output))
    for place, strength in failures.scan(list(map(sheet.shown, visible))).items():
        if strength is failures.Strength.REPORT:
            draft.ranking.set(visible[place], Rank.NOTABLE)
