"""A hunk with less context, as `git diff -U1` would print it. Each piece says where it starts."""

from itertools import pairwise

from tinyjuice.compressors.diff.patch import Hunk
from tinyjuice.view.draft import Draft

# Context that stays beside each change: one of the usual three lines, or three of a wider context.
_CONTEXT, _USUAL_CONTEXT = 1, 3
# Less context than this, between two changes, costs no more than the header in its place.
_MIN_PARTING_CHARS = 50
_LEFT_OUT = r"^[ \\].*|^@@+ [-+\d, ]+"


def narrow(draft: Draft, hunk: Hunk, is_past_budget: bool) -> None:
    """A wider context than the usual was asked for, so it stays while there is room."""
    lines, start, stop = draft.lines, hunk.body.start, hunk.body.stop
    # The last line may be `\ No newline at end of file`.
    is_wide = max(hunk.changed[0] - start, stop - hunk.changed[-1] - 2) > _USUAL_CONTEXT
    if is_wide and not is_past_budget:
        return
    margin = _USUAL_CONTEXT if is_wide else _CONTEXT
    ats, *ranges = lines[hunk.header].partition(" @@")[0].split()
    scope = lines[hunk.header].partition(f" {ats}")[2]
    # The number of line `counted` in each old file, and last in the new one.
    numbers, counted = [int(one[1:].partition(",")[0]) for one in ranges], start
    for change, following in pairwise([start - 1 - margin, *hunk.changed, stop + margin]):
        far = range(change + margin + 1, following - margin)
        is_inner = start < far.start and far.stop < stop
        if not far or (is_inner and sum(len(lines[at].strip()) for at in far) < _MIN_PARTING_CHARS):
            continue
        draft.leave_out("outer context", _LEFT_OUT, far)
        into = far.start if is_inner else far.start - 1
        for index in range(into + 1, far.stop):
            draft.fold(index, into)
        if far.stop < stop:
            _count(numbers, lines[counted : far.stop])
            counted = far.stop
            starts = " ".join(f"{one[0]}{at}" for one, at in zip(ranges, numbers, strict=True))
            draft.restate(into, f"{ats} [{starts}]{'' if is_inner else scope}")


def _count(numbers: list[int], lines: list[str]) -> None:
    """Move each file's line number past these lines. A merge has a sign for each parent."""
    parents = len(numbers) - 1
    for line in lines:
        signs = line[:parents].ljust(parents)
        if not line.startswith("\\"):
            for place, sign in enumerate(f"{signs} "):
                numbers[place] += sign == ("-" if "-" in signs else " ")
