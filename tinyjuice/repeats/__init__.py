"""Turns runs of lines that a model already has into references to the earlier result."""

from collections.abc import Iterator

from tinyjuice.repeats import gutters, runs
from tinyjuice.repeats.memory import MAX_LINES, Memory, StoredMemory, forget
from tinyjuice.view import markers, tokens
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job
from tinyjuice.view.render import View, render

__all__ = ["Memory", "StoredMemory", "forget", "refer_back", "seen_lines"]

# A run's first and last lines stay, so that a model can find it, and the rest must beat a marker.
_MIN_HIDDEN_CHARS = 130
# In these, a line with the word "error" is source code or a name, not a failure.
_WITHOUT_FAILURES = ("diff", "search", "listing", "git", "html")
# Stands for a clipped line, which matches nothing.
_PART_SEEN = "\0clipped"


def seen_lines(draft: Draft, view: View) -> list[str]:
    """The lines whose content a view gives, in order."""
    return [
        _PART_SEEN if index in view.unseen else line
        for index, line in enumerate(draft.lines)
        if index not in view.unseen or index not in view.hidden
    ]


def refer_back(memory: Memory, job: Job, draft: Draft | None, is_source: bool) -> Draft | None:
    """`draft` with its repeated runs hidden. Without a draft, a new one if anything repeats."""
    result = draft or Draft("repeats", job.lines)
    hidden_before = len(result.hidden)
    if len(result.lines) - hidden_before > MAX_LINES:
        return draft
    earlier = memory.recall()
    # A line higher up can be referred to only if nothing may yet cut it.
    fits = job.max_chars is None or len(job.text) <= job.max_chars
    within = fits and not result.clips and _is_within_budget(result)
    # First the lines as they stand, then the text that was shown under other numbers or signs.
    for behind_gutters in (False, True):
        indexes = [index for index in range(len(result.lines)) if index not in result.hidden]
        lines, breaks = [result.lines[index] for index in indexes], list[int]()
        if behind_gutters:
            lines, breaks = gutters.strip(lines)
            if not breaks:
                break
        for source, run in runs.find(earlier, lines, breaks, within):
            where = "above" if source is None else f"earlier from `{source}`"
            shown = [indexes[at] for at in run if result.shown[indexes[at]] is not None]
            for piece in _between_failures(result, shown, is_source or behind_gutters):
                if sum(len(result.shown[index] or "") for index in piece) >= _MIN_HIDDEN_CHARS:
                    result.hide(piece, markers.uncounted(f"same as {where}"))
    return result if len(result.hidden) > hidden_before else draft


def _is_within_budget(draft: Draft) -> bool:
    return draft.budget is None or tokens.estimate(render(draft).body) * 2 < draft.budget


def _between_failures(draft: Draft, shown: list[int], is_source: bool) -> Iterator[list[int]]:
    """The inside of a run, split at the failures and totals that are always shown again."""
    from tinyjuice.view import failures

    by_text = draft.compressor not in _WITHOUT_FAILURES
    # Source code mentions errors all the time.
    least = failures.REPORT if is_source else failures.MENTION
    worded = [at for at, index in enumerate(shown) if len(draft.lines[index].strip()) > 3]
    piece: list[int] = []
    for index in shown[worded[0] + 1 : worded[-1]] if worded else ():
        line = draft.lines[index]
        is_vital = by_text and (failures.strength(line) >= least or failures.is_totals(line))
        if is_vital or draft.ranks[index] >= Rank.REPEATED_FAILURE:
            yield piece
            piece = []
        else:
            piece.append(index)
    yield piece
