"""Test runs, builds, linters, installers, application logs and CI jobs."""

from tinyjuice.base.types import ContentKind
from tinyjuice.compressors import detect
from tinyjuice.compressors.log import formats, ranking, tidy
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import finish
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job

ORDER = 100
KINDS = (ContentKind.JSON, ContentKind.LOG, ContentKind.SEARCH, ContentKind.PLAIN_TEXT)

# Below this share of known lines, text is something else that quotes a log.
_MIN_KNOWN_SHARE = 0.15
# Below this share, the unknown lines may be what the command was run for, so they get more room.
_SURE_KNOWN_SHARE = 0.5
_CI_MARKS = ("##[group]", "##[error]", "##[section]", "section_start:")


def compress(job: Job) -> Draft | None:
    if detect.is_test_events(job.text):
        from tinyjuice.compressors.log import go_events

        return go_events.from_events(job, compress)
    sheet, run = Sheet(job), None
    opening = job.text[:500]
    if ("\t" in opening and "Z " in opening) or sheet.has(*_CI_MARKS):
        from tinyjuice.compressors.log import ci

        run = ci.read(sheet)
    if tidy.has_prefixes(sheet):
        tidy.lift_prefixes(sheet)
    for known in formats.found_in(sheet):
        known.claim(sheet)
    share = sheet.known_share()
    is_quoted = share < _MIN_KNOWN_SHARE and not (share and sheet.is_report)
    if run is None and is_quoted and not (share and job.command and sheet.is_past(job.budget)):
        return None
    draft = sheet.draft
    draft.ranking.is_understood = share >= _SURE_KNOWN_SHARE or sheet.is_report
    draft.ranking.budget = job.budget * (
        1 if draft.ranking.is_understood and not sheet.is_report else REPORT_BUDGET_FACTOR
    )
    clues = ranking.rank(sheet)
    tidy.fold_rules(sheet)
    # In a long run that failed, summaries of its bulk would take the room of the failure.
    is_failed_run = sheet.failures_met or (sheet.is_report and job.exit_code)
    has_failed = run.failed if run else is_failed_run and not finish.fits(draft, job)
    if not has_failed and any(sheet.unclaimed()):
        from tinyjuice.compressors import records

        records.fold(draft, job, (index for index, _ in sheet.unclaimed()))
    if sheet.has(" />\n", " >\n"):
        from tinyjuice.compressors.log import markup

        markup.join_elements(sheet)
    tidy.count_repeats(sheet)
    tidy.drop_blanks(sheet)
    if run is not None:
        ci.focus(run, clues)
    return draft


def read_report(job: Job) -> Sheet | None:
    """The sheet of a test runner's or a linter's report, with all other lines left alone."""
    sheet = Sheet(job)
    for known in formats.found_in(sheet):
        known.claim(sheet)
    if not sheet.is_report:
        return None
    sheet.draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    ranking.rank(sheet)
    tidy.drop_blanks(sheet)
    return sheet
