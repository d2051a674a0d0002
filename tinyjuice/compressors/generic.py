"""The safety net for command output that nothing else understands.

Under its budget it only removes colour and redrawn frames. Past it, `view/` keeps the failures,
headings and outliers, and cuts the bulk.
"""

from tinyjuice.compressors import redrawing
from tinyjuice.view import clues, tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job


def compress(job: Job) -> Draft | None:
    if job.command is None:
        return None
    draft = Draft("generic", job.lines)
    draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    was_redrawn = redrawing.keep_last_frames(draft, job)
    fits_host = job.max_chars is None or len(job.text) <= job.max_chars
    if fits_host and tokens.up_to(job.text, draft.ranking.budget) <= draft.ranking.budget:
        is_coloured = "\x1b[" in job.text and not job.reading.asks_for_colour
        return draft if is_coloured or was_redrawn or "\b" in job.text else None
    clues.rank(draft)
    return draft
