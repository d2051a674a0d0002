"""Test runs, builds, linters, installers, application logs and CI jobs.

Each pass claims the lines whose layout it knows and leaves the rest alone. A pass is imported only
when a cheap test finds its marks, because compiling its patterns costs more than running them.
"""

from tinyjuice.compressors.log import passing, ranking, tidy
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

# Below this share of known lines, text is something else that quotes a log.
_MIN_KNOWN_SHARE = 0.15
# Below this one, the rest may be what the command was run for, so cutting it waits longer.
_SURE_KNOWN_SHARE = 0.5
_PATIENCE = 3
# Every line of a report from a test runner or a linter is something to fix.
_REPORT_PATIENCE = 2
_MIN_PROGRESS_LINES = 4
_MIN_RECORDS = 15
_CI_MARKS = ("##[group]", "##[error]", "##[section]", "section_start:")
_FRAME_MARKS = ("  at ", "\tat ", 'File "', " +0x", "from /", ":in ", "❯ ", "#0 ")
_DIGITS = "0123456789"


def compress(job: Job) -> Draft | None:
    opening = job.text[:500]
    if ("\t" in opening and "Z " in opening) or any(mark in job.text for mark in _CI_MARKS):
        from tinyjuice.compressors.log import ci

        if run := ci.read(job):
            from tinyjuice.compressors.log import ci_focus

            _claim_known_layouts(run.sheet)
            reports = ranking.rank_lines(run.sheet)
            _fold_unranked(run.sheet, is_sure=True)
            ci_focus.select(run, reports)
            return tidy.finish(run.sheet)

    sheet = Sheet(job, job.lines)
    _claim_known_layouts(sheet)
    share = sheet.known_share()
    is_sure = share >= _SURE_KNOWN_SHARE or bool(share and sheet.is_test_run)
    was_redrawn = sheet.draft.lossy and sum(map(len, sheet.lines)) * 2 < len(job.text)
    if not (is_sure or share >= _MIN_KNOWN_SHARE or was_redrawn):
        if job.command is None or not sheet.is_past(job.budget * _PATIENCE):
            return None
        from tinyjuice.compressors.log import templates

        if not (is_sure := templates.is_mostly_chatter(sheet)):
            return None
    ranking.rank_lines(sheet)
    _fold_unranked(sheet, is_sure)
    is_report = sheet.is_test_run or sheet.is_lint_run
    patience = _PATIENCE if not is_sure else _REPORT_PATIENCE if is_report else 1
    sheet.draft.budget = job.budget * patience
    return tidy.finish(sheet)


def _claim_known_layouts(sheet: Sheet) -> None:
    """In order from the most particular layout to the most general."""
    passing.claim(sheet)
    if sheet.has("test session starts", "= FAILURES =", "= ERRORS =", " summary ", "\nE   "):
        from tinyjuice.compressors.log import pytest_report

        pytest_report.claim(sheet)
    if sheet.has("_test.go:", "=== RUN ", "not ok "):
        from tinyjuice.compressors.log import runners

        runners.claim(sheet)
    if sheet.unclaimed_count() >= _MIN_PROGRESS_LINES:
        from tinyjuice.compressors.log import progress

        progress.claim(sheet)
    left = "\n".join([line for _, line in sheet.unclaimed()]) + "\n"
    if any(mark in left for mark in _FRAME_MARKS):
        from tinyjuice.compressors.log import traces

        traces.claim(sheet)
    if _has_places(left):
        from tinyjuice.compressors.log import diagnostics

        diagnostics.claim(sheet)
    if "^" in left and "|" in left:
        tidy.trim_code_frames(sheet)
    if sheet.unclaimed_count() >= _MIN_RECORDS and sheet.is_past(sheet.budget // 3):
        from tinyjuice.compressors.log import templates

        templates.claim_records(sheet)


def _has_places(text: str) -> bool:
    """Whether a line number stands anywhere as it does in a diagnostic."""
    zeros = bytes.maketrans(_DIGITS.encode(), b"0" * len(_DIGITS))
    shape = text.encode("utf-8", "replace").translate(zeros)
    marks = (b"0: ", b"0:\n", b"0): ", b"0] ", b"0 - ", b"--> ", b"0  error", b"0  warning")
    return "┌─ " in text or "  ✖  " in text or any(mark in shape for mark in marks)


def _fold_unranked(sheet: Sheet, is_sure: bool) -> None:
    tidy.fold_rules(sheet)
    if is_sure and sheet.is_past(sheet.budget):
        from tinyjuice.compressors.log import templates

        templates.fold_chatter(sheet)
    tidy.fold_repeats(sheet)
