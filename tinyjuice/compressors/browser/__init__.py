"""What the Playwright and Chrome DevTools servers say of a page: its tree, console and requests.

One result may hold several of these. Whatever stands around them is left as it is.
"""

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import PROSE_BUDGET_FACTOR, REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 10
MARKS = ("[ref=", " RootWebArea", "Total messages: ", "\nmsgid=", "\nreqid=", " => [20")

# No model has room for a longer page, so it is cut to a budget and its end is only searched.
_MAX_PAGE_LINES = 25_000
_PAGE_LINES = Label("lines of the page", HideReason.PROSE, "line of the page")


def compress(job: Job) -> Draft | None:
    draft = Draft("browser", job.lines)
    draft.ranking.set_all(range(len(job.lines)), Rank.ANSWER)
    draft.ranking.is_understood = True
    if _read_snapshot(draft, job.replace(lines=job.lines[:_MAX_PAGE_LINES])):
        # With no budget, only the host's cap can cost a control its place.
        draft.ranking.default_label = _PAGE_LINES
        if unread := range(_MAX_PAGE_LINES, len(job.lines)):
            draft.ranking.set_all(unread, Rank.SPARE)
            draft.ranking.budget = job.budget * PROSE_BUDGET_FACTOR
            from tinyjuice.compressors.browser import page

            page.keep_messages(draft, _MAX_PAGE_LINES)
        return draft
    from tinyjuice.compressors.browser import lists

    draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    return draft if lists.read(draft) else None


def _read_snapshot(draft: Draft, job: Job) -> bool:
    if "[ref=" in job.text:
        from tinyjuice.compressors.browser import playwright

        if playwright.read(draft, job):
            return True
    if " RootWebArea" in job.text:
        from tinyjuice.compressors.browser import devtools

        return devtools.read(draft, job)
    return False
