"""From a draft to a view: outliers are ranked, the rest is cut to fit, and all is audited."""

from collections import Counter
from typing import TYPE_CHECKING

from tinyjuice.view import audit, render, tokens
from tinyjuice.view.draft import Draft, View
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import NOISE, HideReason
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import FAILURES, Rank

if TYPE_CHECKING:
    from tinyjuice.view.allocator import Allocator

# The density of tokens is estimated from about this many lines.
_SAMPLE_LINES = 2_000
# A view that is over the cap is cut again, at least this much tighter each time.
_TIGHTER = 0.95
_MARGIN = 1.25
# To close small gaps, a view may grow by this much and one part in so many.
_SLIVER_CHARS, _SLIVERS_SHARE = 1_000, 20
# A banner or a header stands out too, and is no sign of what went wrong.
_OPENING_LINES = 3
_MOST_CHARS_PER_TOKEN = 20
_ENDLESS = float("inf")


def finish(
    draft: Draft, job: Job, lossless: bool = False, keeps_slivers: bool = False
) -> View | None:
    """None if the draft cannot be made true. With `lossless`, nothing is hidden or cut.

    With `keeps_slivers`, a small gap stays unless it is no shorter than what it hides.
    """
    if not audit.is_rewrite_whole(draft, job):
        _complain(f"{draft.compressor} lost words of the original")
        return None
    if lossless:
        return _lossless(draft, job)
    if not may_hide(draft, job):
        draft.unhide(draft.hidden_as(*NOISE, HideReason.SEEN))
        budget = draft.ranking.budget
        if budget is not None and not (may_be_cut(job, budget) and may_cut(draft, job)):
            draft.ranking.budget = None
        for index in draft.suspects or ():
            draft.ranking.promote(index, Rank.OUTLIER)
    failed: Counter[str] = Counter()
    allocator, room = fit(draft, job)
    chars = measure(draft)[0]
    spare = min(_SLIVER_CHARS + chars // _SLIVERS_SHARE, (job.max_chars or _ENDLESS) - chars)
    limit = job.max_chars
    while True:
        render.fill_small_gaps(draft, -_ENDLESS if keeps_slivers else spare)
        failed += verify(draft, job)
        view = render.render(draft)
        if job.max_chars is None or not limit or len(view.body) <= job.max_chars:
            break
        limit = int(limit * min(_TIGHTER, job.max_chars / len(view.body)))
        allocator = allocator or _allocator(draft, _rank_outliers(draft, will_be_cut=True))
        allocator.fill(min(room, limit), limit)
        keeps_slivers = True
    view.failed_claims += failed
    if audit.are_gaps_true(draft, view):
        return view
    _complain("a gap's marker is wrong")
    return None


def fit(draft: Draft, job: Job) -> "tuple[Allocator | None, int]":
    """Rank a draft's outliers, and cut it if it must be. Returns who cut it, and the room."""
    if job.reading.picks_lines:
        draft.unhide(draft.hidden_as(*NOISE))
    chars, size = measure(draft)
    room = limit = chars * 2 if job.max_chars is None else job.max_chars
    budget = draft.ranking.budget
    if budget is not None and size > budget:
        # A larger budget is there so that a report can be shown whole. Far past it, that is moot.
        if size > budget * _MARGIN and not draft.is_document():
            budget = min(budget, max(job.budget, budget // REPORT_BUDGET_FACTOR))
        room = min(limit, chars * budget // size)
    unusual_parts = _rank_outliers(draft, will_be_cut=chars > room)
    if chars <= room:
        return None, room
    allocator = _allocator(draft, unusual_parts)
    allocator.fill(room, limit)
    return allocator, room


def fits(draft: Draft, job: Job) -> bool:
    """Whether a draft is clear of its budget and the cap, even once outliers are brought back."""
    chars, size = (amount * _MARGIN for amount in measure(draft))
    is_under_cap = job.max_chars is None or min(chars, len(job.text)) <= job.max_chars
    return is_under_cap and (draft.ranking.budget is None or size <= draft.ranking.budget)


def may_be_cut(job: Job, budget: int) -> bool:
    """Whether the output as it came is past this budget or the cap, so that ranks may matter."""
    if job.max_chars is not None and len(job.text) > job.max_chars:
        return True
    return tokens.up_to(job.text[: budget * _MOST_CHARS_PER_TOKEN], budget) > budget


def measure(draft: Draft) -> tuple[int, int]:
    """About how many characters and tokens a draft comes to as it stands."""
    shown = list(draft.shown)
    for index in draft.hidden:
        shown[index] = None
    gaps = len(draft.clips) + sum(shown[index - 1] is not None for index in draft.hidden if index)
    for index in draft.clips:
        shown[index] = None
    texts = [text for text in shown if text is not None]
    texts += [*set(draft.headings.values()), *draft.prefaces.values()]
    for index in filter(draft.is_visible, draft.clips):
        texts += [(draft.shown[index] or "")[start:stop] for start, stop in draft.clips[index]]
    chars = sum(map(len, texts)) + len(texts) + gaps * MARKER_CHARS
    sample = "\n".join([text[:_SAMPLE_LINES] for text in texts[:: len(texts) // _SAMPLE_LINES + 1]])
    return chars, chars * tokens.estimate(sample) // (len(sample) + 1)


def _rank_outliers(draft: Draft, will_be_cut: bool) -> dict[int, str]:
    if not (will_be_cut or draft.hidden):
        return {}
    from tinyjuice.view.rescue import rescue

    return rescue(draft, will_be_cut)


def _allocator(draft: Draft, unusual_parts: dict[int, str]) -> "Allocator":
    from tinyjuice.view.allocator import Allocator

    return Allocator(draft, unusual_parts)


def _lossless(draft: Draft, job: Job) -> View:
    draft.unhide(list(draft.hidden))
    for index in list(draft.clips):
        draft.clip(index, None)
    audit.withdraw(draft, [index for index, inner in draft.embedded.items() if inner.lossy])
    if draft.origins is None:
        # With gaps and omissions withdrawn, claims that relied on them fail. That is not counted.
        draft.withdraw_omissions()
        audit.settle(draft, job)
    failed = verify(draft, job)
    view = render.render(draft)
    view.failed_claims += failed
    return view


def may_cut(draft: Draft, job: Job) -> bool:
    """A failure in words that we do not know still shows, if a few lines stand out from bulk."""
    if may_hide(draft, job):
        return True
    if draft.suspects is None:
        from tinyjuice.view import outliers

        draft.suspects = outliers.amid_bulk(draft.lines, range(len(draft.lines)))
    return any(index >= _OPENING_LINES for index in draft.suspects)


def may_hide(draft: Draft, job: Job) -> bool:
    """Not if the command may have failed and no failure is shown: any line may be the cause."""
    ranking = draft.ranking
    # Where a pipe hides the status, a known format gives its verdict and a document needs none.
    is_in_doubt = job.exit_code == 0 and not (draft.is_document() or ranking.is_understood)
    if not (job.exit_code or (is_in_doubt and job.may_have_failed)):
        return True
    visible = draft.visible()
    if any(ranking.ranks[index] in FAILURES for index in visible):
        return True
    from tinyjuice.view import failures

    return bool(failures.scan([draft.shown[index] or "" for index in visible]))


def verify(draft: Draft, job: Job) -> Counter[str]:
    """Withdraw the claims that fail, and count them. A line put back may fail another's claim."""
    failed: Counter[str] = Counter()
    while claims := audit.check(draft, job):
        index, claim = next(iter(claims.items()))
        line, shown = draft.lines[index], draft.shown[draft.folded_into.get(index, index)]
        _complain(f"{draft.compressor}, line {index + 1}, {claim}: {line!r} as {shown!r}")
        failed.update(claims.values())
        audit.withdraw(draft, claims)
    return failed


def _complain(problem: str) -> None:
    if audit.RAISES:
        raise audit.FalseClaimError(problem)
