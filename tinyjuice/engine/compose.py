"""From a job to a draft: the choice of compressor, then the rule."""

from collections.abc import Callable

from tinyjuice.base.types import ContentKind, MlCallback
from tinyjuice.compressors import table
from tinyjuice.view import blobs
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import may_be_cut
from tinyjuice.view.job import PROSE_BUDGET_FACTOR, Job

# A draft, or None to leave the output alone, and the id of the rule that was applied.
Proposal = tuple[Draft | None, str | None]
Rule = Callable[[Job, Draft | None], Proposal]


def treated_as(job: Job, kind: ContentKind) -> ContentKind:
    """A command's output may only look like source. If very long, it is cut like any text."""
    is_guessed = kind is ContentKind.CODE and job.command is not None and job.hint.explicit is None
    is_too_long = is_guessed and may_be_cut(job, job.budget * PROSE_BUDGET_FACTOR)
    return ContentKind.PLAIN_TEXT if is_too_long else kind


def propose(
    job: Job,
    kind: ContentKind,
    rule: Rule,
    lossless: bool = False,
    ml_callback: MlCallback | str | None = None,
) -> Proposal:
    if table.is_enabled(kind, job.options):
        draft, rule_id = _refined(job, _first_draft(job, kind, ml_callback), rule)
    elif kind is ContentKind.CODE:
        # Code stays as it is, but a Terraform plan or a manifest can be mistaken for code.
        marked = table.first_draft(table.marked(job, kind), job)
        draft, rule_id = _refined(job, marked, rule) if marked else (None, None)
    else:
        return None, None
    return draft if lossless else blobs.clip(job, draft), rule_id


def _refined(job: Job, draft: Draft | None, rule: Rule) -> Proposal:
    draft, rule_id = rule(job, draft)
    return draft or table.first_draft(["generic"], job), rule_id


def _first_draft(job: Job, kind: ContentKind, ml_callback: MlCallback | str | None) -> Draft | None:
    is_sequence = job.reading.is_sequence and job.hint.explicit is None
    if is_sequence or kind is ContentKind.DIFF:
        from tinyjuice.compressors import mixed

        if draft := mixed.compress(job):
            return draft
    if draft := table.first_draft(table.candidates(job, kind), job):
        return draft
    if kind is ContentKind.PLAIN_TEXT and job.options.ml_text_enabled and ml_callback:
        from tinyjuice.compressors import ml_text

        return ml_text.compress_with(ml_callback, job)
    return None
