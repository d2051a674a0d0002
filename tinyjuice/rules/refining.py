"""Applies a built-in rule, which only refines the compressor's draft."""

from itertools import filterfalse, pairwise

from tinyjuice.rules import edits
from tinyjuice.rules.layers import Rule
from tinyjuice.rules.patterns import Scanner
from tinyjuice.view import labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

# A listing that is mostly what the rule would skip, as from `find -name "*.pyc"`, was asked for.
_ASKED_FOR_SHARE = 0.8


def run(rule: Rule, job: Job, given: Draft | None) -> Draft | None:
    """`given` is the compressor's draft. One that rewrote the output is left as it is."""
    if given is not None and given.origins is not None:
        return given
    if not rule.keys() & {"filters", "transforms", "summarize", "failure"}:  # a retired rule
        return given
    draft = given or _generic_draft(job)
    everything = range(len(draft.lines))
    scanner = Scanner(draft.lines, limited=False)
    preferred = scanner.matching(rule.get("filters", {}).get("keepPatterns", ()), everything)
    unexplained = [*filterfalse(draft.hidden.__contains__, everything)]
    unexplained = sorted(unexplained + draft.hidden_as(HideReason.PROSE))
    skipped = edits.skipped_lines(rule, scanner, unexplained)
    if draft.compressor == "listing" and len(skipped) > len(everything) * _ASKED_FOR_SHARE:
        skipped = {}
    preferred -= edits.skipped_lines(rule, scanner, list(preferred)).keys()
    for index in preferred:
        draft.keep(index, Rank.NOTABLE)

    guard = edits.Guard(job, draft, spares_changes=True)
    edits.hide(
        draft, {i: name for i, name in skipped.items() if not guard.spares(i)}, HideReason.DETAIL
    )
    if draft.hidden and any(not (draft.shown[at] or "").strip() for at in draft.visible()):
        _fold_blanks_between_gaps(draft)
    edits.tidy(rule, draft, guard, HideReason.DETAIL)
    if window := edits.window_of(rule, guard, defaults=False):
        edits.rank_explanations(draft, given)
        # Position alone does not make a line noise, so these are cut only past the budget.
        draft.ranking.budget = min(draft.ranking.budget or job.budget, job.budget)
        for index in edits.outside_window(draft, window, guard, Rank.CONTEXT):
            draft.ranking.set(index, Rank.SPARE)
    is_changed = draft.hidden or draft.shown != draft.lines or draft.ranking.budget is not None
    return draft if given or is_changed else None


def _generic_draft(job: Job) -> Draft:
    from tinyjuice.compressors import generic

    return generic.compress(job) or Draft(edits.NAME, job.lines)


def _fold_blanks_between_gaps(draft: Draft) -> None:
    """Hide the blank lines between two gaps, so that they become one gap."""
    worded = (index for index, text in enumerate(draft.shown) if text and text.strip())
    for before, after in pairwise(worded):
        if after > before + 1 and before in draft.hidden and after in draft.hidden:
            for index in range(before + 1, after):
                if draft.is_visible(index):
                    draft.hide([index], labels.OTHER)
