"""Hides the inside of each repeated run, under a reference that can mean only one place."""

from array import array
from collections.abc import Iterator

from tinyjuice.base import gutters
from tinyjuice.engine.repeats import headers, runs
from tinyjuice.storage.memory import Result, checksums
from tinyjuice.view import failures, finish
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label, Reference
from tinyjuice.view.ranking import Rank

# A run's first and last lines stay, so that a model can find it. Less is not worth a marker.
_MIN_HIDDEN_CHARS = 130
_QUOTED_CHARS = 50
# In these, a line with the word "error" is source code or a name, not a failure.
_WITHOUT_FAILURES = ("diff", "search", "listing", "git", "html")
_REPEATED = Label("repeated lines", HideReason.CUT)


class Referrer:
    def __init__(self, draft: Draft, job: Job, is_source: bool) -> None:
        self._draft = draft
        self._job = job
        self._is_source = is_source

    def refer_to(self, earlier: list[Result]) -> None:
        """First the lines as they stand, then text that was shown under other numbers or signs."""
        spellings = [(one, sums) for one in earlier for sums in (one.lines, one.bare_lines)]
        for behind_gutters in (False, True) if earlier else ():
            indexes, texts = self._shown(whole_failures=self._draft.ranking.has_failures())
            bare, breaks = gutters.strip(texts) if behind_gutters else (texts, [])
            if behind_gutters and not breaks:
                break
            sums = checksums(bare)
            for run, which, _ in runs.find(sums, breaks, [sums for _, sums in spellings]):
                result = spellings[which][0]
                if not _has_later_namesake(result, earlier, sums[run.start : run.stop]):
                    target = f"earlier in `{result.name}`"
                    if next(one for one in earlier if one.name == result.name) is not result:
                        target += " (not its latest run)"
                    for piece in self._pieces(indexes, run, behind_gutters):
                        twins = {indexes[at]: sums[at] for at in piece}
                        label = Reference(self._what(twins), target, twins)
                        label.shown_at = result.when
                        self._draft.hide(twins, label)

    def refer_upwards(self) -> None:
        draft = self._draft
        indexes, texts = self._shown()
        sums, made = checksums(texts), dict[int, int]()
        for run, _, twin_start in runs.find(sums, [], [sums]):
            shift = run.start - twin_start
            for piece in self._pieces(indexes, run, behind_gutters=False):
                above = {indexes[at]: indexes[at - shift] for at in piece}
                quote = _unique_start(texts, piece[0] - 1 - shift)
                if quote and not any(twin in made for twin in above.values()):
                    target = f"after the first `{quote}` above"
                    draft.hide(above, Reference(self._what(above), target, {}, above))
                    made |= above
        if made and not finish.fits(draft, self._job):
            # A cut is coming and may hide a reference's target, so rank the repeats low instead.
            for index, twin in made.items():
                draft.unhide([index])
                if draft.ranking.is_understood and index in draft.ranking.labels:
                    # The compressor has ranked and labelled this line, so that stands.
                    continue
                distance = draft.ranking.distances.get(index, 0)
                draft.ranking.promote(twin, draft.ranking.ranks[index], distance)
                draft.ranking.set(index, Rank.SPARE)
                draft.ranking.label(index, _REPEATED)

    def _shown(self, whole_failures: bool = False) -> tuple[list[int], list[str]]:
        """The visible lines. Those that no reference may cover get a text that matches no other.

        That is a clipped line, one that stands for a stretch, and with `whole_failures` every line
        of a failure, which the reader must not have to piece together from an earlier result.
        """
        draft = self._draft
        indexes, ranks = draft.visible(), draft.ranking.ranks
        unlike = draft.clips.keys() | draft.embedded.keys()
        if whole_failures:
            unlike.update(at for at in indexes if ranks[at] >= Rank.EXPLANATION)
        return indexes, [f"\0{at}" if at in unlike else draft.shown[at] or "" for at in indexes]

    def _needed_by(self, indexes: list[int], run: range, shown: set[int]) -> set[int]:
        """The titles and table headers that give meaning to the lines at these places."""
        draft, near = self._draft, indexes[run.start : run.stop + 1]
        is_text = not self._is_source and draft.compressor not in ("diff", "search")
        rows = headers.of_rows([draft.shown[index] or "" for index in near]) if is_text else {}
        needed: set[int] = set()
        for at, index in enumerate(near):
            if run.start + at in shown:
                needed.update([near[rows[at]]] if at in rows else ())
                while index in draft.ranking.parents and draft.ranking.parents[index] not in needed:
                    needed.add(index := draft.ranking.parents[index])
        return needed

    def _pieces(self, indexes: list[int], run: range, behind_gutters: bool) -> Iterator[list[int]]:
        """The inside of a run, split at the lines that must be shown again."""
        texts = {at: self._draft.shown[indexes[at]] or "" for at in run}
        worded = [at for at in run if len(texts[at].strip()) > 3]
        inside = range(worded[0] + 1, worded[-1]) if worded else range(0)
        vital = {at for at in inside if self._is_vital(indexes[at], texts[at], behind_gutters)}
        needed = self._needed_by(indexes, run, {*vital, *range(inside.stop, run.stop + 1)})
        piece: list[int] = []
        for at in (*inside, None):
            if at is not None and at not in vital and indexes[at] not in needed:
                piece.append(at)
                continue
            if sum(len(texts[one]) for one in piece) >= _MIN_HIDDEN_CHARS:
                yield piece
            piece = []

    def _is_vital(self, index: int, text: str, behind_gutters: bool) -> bool:
        draft = self._draft
        if draft.ranking.is_vital(index):
            return True
        if draft.compressor in _WITHOUT_FAILURES:
            return False
        # Source code mentions errors all the time.
        is_source = self._is_source or behind_gutters
        least = failures.Strength.REPORT if is_source else failures.Strength.MENTION
        return failures.strength(text) >= least or failures.is_totals(text)

    def _what(self, covered: dict[int, int]) -> str:
        """What the reference calls its lines. In a diff it must say if they are changes."""
        draft = self._draft
        if draft.origins is not None or not any(index in self._job.literal for index in covered):
            return "lines"
        signs = {draft.lines[index].lstrip("E#\t")[:1] for index in covered}
        # Outside a hunk, dashes alone are as likely the items of a list.
        above = draft.lines[: min(covered)]
        is_list = "+" not in signs and not any(line.startswith("@@") for line in above)
        if is_list or signs.isdisjoint("+-"):
            return "lines"
        return {"+": "added lines", "-": "removed lines"}.get(
            "".join(signs), "changed and other lines"
        )


def _has_later_namesake(result: Result, earlier: list[Result], run: "array[int]") -> bool:
    """Whether a reader could take a newer result for this one: same name, same line at an end."""
    for other in earlier:
        if other is result:
            return False
        if other.name == result.name:
            seen = {*other.lines, *other.bare_lines}
            if run[0] in seen or run[-1] in seen:
                return True
    return False


def _unique_start(texts: list[str], at: int) -> str | None:
    """The start of a line, if no line above it has those words."""
    text = texts[at].strip().partition("\n")[0]
    if len(text) > _QUOTED_CHARS:
        text = text[:_QUOTED_CHARS].rpartition(" ")[0]
    is_quotable = len(text) > 3 and text.isprintable() and "`" not in text
    is_quotable = is_quotable and not text.startswith("@@")
    return text if is_quotable and not any(text in other for other in texts[:at]) else None
