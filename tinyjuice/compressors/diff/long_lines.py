"""Long lines of a diff. Of an old line and its new one, only what both have is left out."""

from collections.abc import Iterator
from itertools import groupby

from tinyjuice.compressors.diff.patch import FilePatch
from tinyjuice.view import clipping
from tinyjuice.view.draft import Draft

_BUNDLE_ENDINGS = (".min.js", ".min.css", ".min.mjs", ".js.map", ".css.map", ".bundle.js", ".svg")
_LONG_CHARS, _LONG_BUNDLE_CHARS = 1000, 320
_START_CHARS = 80
_MARGIN_CHARS = 70
# Two lines are back in step where this many characters agree, looked for this far ahead at first.
_ANCHOR_CHARS, _REACH_CHARS = 32, 2000
# A bundle that was built anew differs everywhere. Past the budget this much of a line is shown.
_BUNDLE_CHANGE_CHARS = 1200
_ALL_SHOWN = "[what is left out of a long line is the same in the old and the new one]"
_SOME_SHOWN = "[a generated file: changes are left out of its long lines]"

Spot = tuple[int, int]


def clip(draft: Draft, file: FilePatch, is_past_budget: bool) -> None:
    lines, is_bundle = draft.lines, file.path.endswith(_BUNDLE_ENDINGS)
    limit = _LONG_BUNDLE_CHARS if is_bundle else _LONG_CHARS
    may_lose, note = is_bundle and is_past_budget, ""
    for hunk in file.hunks:
        if not hunk.is_whole or lines[hunk.header].startswith("@@@"):
            continue
        for is_context, run in groupby(hunk.body, lambda at: lines[at][:1] in ("", " ")):
            long = [at for at in run if len(lines[at]) > limit and draft.is_visible(at)]
            spots = {at: [] for at in long} if is_context else _changes(lines, long)
            for index, changes in spots.items():
                kept = _first(changes) if may_lose else changes
                around = [(start - _MARGIN_CHARS, stop + _MARGIN_CHARS) for start, stop in kept]
                if windows := clipping.windows(lines[index], [(0, _START_CHARS), *around]):
                    draft.clip(index, windows)
                    note = _SOME_SHOWN if kept != changes else note or _ALL_SHOWN
    if note:
        draft.preface(file.body.start, note)


def _changes(lines: list[str], indexes: list[int]) -> dict[int, list[Spot]]:
    """A line with no partner is changed from end to end."""
    spots = {index: [(0, len(lines[index]))] for index in indexes}
    old, new = ([at for at in indexes if lines[at][0] == sign] for sign in "-+")
    for one, other in zip(old, new, strict=False):
        pairs = list(_differences(lines[one], lines[other]))
        spots[one], spots[other] = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return spots


def _first(changes: list[Spot]) -> list[Spot]:
    kept, room = [], _BUNDLE_CHANGE_CHARS
    for start, stop in changes:
        if room > 0:
            kept.append((start, min(stop, start + room // 2 + 1)))
        room -= stop - start + 2 * _MARGIN_CHARS
    return kept


def _differences(old: str, new: str) -> Iterator[tuple[Spot, Spot]]:
    """The stretches that differ, after the sign. All between them is equal."""
    here = there = 1
    while True:
        same = _agreement(old, here, new, there)
        here, there = here + same, there + same
        if here == len(old) and there == len(new):
            return
        stop, other_stop = _back_in_step(old, here, new, there)
        yield (here, stop), (there, other_stop)
        here, there = stop, other_stop


def _agreement(old: str, here: int, new: str, there: int) -> int:
    """How many characters agree from these places on."""
    most, same, step = min(len(old) - here, len(new) - there), 0, 4096
    while step:
        one, other = here + same, there + same
        if same + step <= most and old[one : one + step] == new[other : other + step]:
            same += step
        else:
            step //= 2
    return same


def _back_in_step(old: str, here: int, new: str, there: int) -> tuple[int, int]:
    skip = 0
    while here + skip + _ANCHOR_CHARS <= len(old):
        start = here + skip
        found = new.find(old[start : start + _ANCHOR_CHARS], there, there + 2 * skip + _REACH_CHARS)
        if found >= 0:
            while start > here and found > there and old[start - 1] == new[found - 1]:
                start, found = start - 1, found - 1
            return start, found
        skip = skip * 2 + 8
    return len(old), len(new)
