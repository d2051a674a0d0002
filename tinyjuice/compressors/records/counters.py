"""Lines in which only counters change, each by a fixed step. Their ends say what stood between."""

import re
from itertools import groupby, pairwise

from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label

_MIN_RUN = 12
_MAX_COUNTERS, _MAX_PERCENT_STEP = 2, 9
# More runs than this would scatter the view, and are better summarised as a template.
_MAX_RUNS = 12
_CLOCK = r"\d:\d\d:\d\d"
_NUMBER = r"(\d{1,18})"


def hide_runs(draft: Draft, texts: list[str], lines: list[int]) -> list[int]:
    """Hide the inside of each run among the lines of one template. Returns the other lines."""
    probes = (lines[at : at + 3] for at in (0, len(lines) // 2, len(lines) - 3))
    if not any(_step(texts, *some[:2]) == _step(texts, *some[1:]) != () for some in probes):
        return lines
    runs = []
    for steps, pairs in groupby(pairwise(lines), lambda pair: _step(texts, *pair)):
        if steps and len(ends := [second for _, second in pairs]) >= _MIN_RUN:
            runs.append((steps, range(ends[0] - 1, ends[-1] + 1)))
    if len(runs) > _MAX_RUNS:
        return lines
    for steps, run in runs:
        first, *others = set(steps) - {0}
        said = "in even steps" if others else f"{'up' if first > 0 else 'down'} by {abs(first)}"
        # Each line is known to follow the rule, so none needs a search for outliers.
        draft.hide(run[1:-1], Label(f"like lines that count {said}", HideReason.PROSE))
    return [index for index in lines if not any(index in run for _, run in runs)]


def _step(texts: list[str], index: int, following: int) -> tuple[int, ...]:
    """What each number grows by from one line to the next. Empty if anything else changes."""
    before, after = re.split(_NUMBER, texts[index]), re.split(_NUMBER, texts[following])
    if following != index + 1 or before[::2] != after[::2] or before == after:
        return ()
    changes = (int(new) - int(old) for old, new in zip(before[1::2], after[1::2], strict=True))
    # A percentage that is rounded keeps pace with its counter, though in uneven steps.
    steps = tuple(
        0 if unit.startswith("%") and 0 <= change <= _MAX_PERCENT_STEP else change
        for change, unit in zip(changes, before[2::2], strict=True)
    )
    is_counting = 0 < len(set(steps) - {0}) <= _MAX_COUNTERS
    return steps if is_counting and not re.search(_CLOCK, texts[index]) else ()
