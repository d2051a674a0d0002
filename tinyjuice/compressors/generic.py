"""The safety net for command output that nothing else understands: both ends, and failures."""

from tinyjuice.view import failures, tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

# Cutting blind loses facts, so it waits until an output is well past the budget.
_PATIENCE = 2


def compress(job: Job) -> Draft | None:
    if job.command is None:
        return None
    fits_host = job.max_chars is None or len(job.text) <= job.max_chars
    if fits_host and tokens.estimate(job.text) <= job.budget * _PATIENCE:
        return _without_colour(job)
    draft = Draft("generic", job.lines)
    draft.budget = job.budget * _PATIENCE
    failures.protect(draft)
    return draft


def _without_colour(job: Job) -> Draft | None:
    """A job's lines have lost their colour already. It may mean something if it was asked for."""
    is_decoration = "\x1b[" in job.text and "color" not in (job.command or "").lower()
    return Draft("generic", job.lines) if is_decoration else None
