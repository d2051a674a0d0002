"""Of a very long line that a search printed, the start and a window around each match."""

import re

from tinyjuice.view import clipping
from tinyjuice.view.draft import Draft

_START_CHARS = 30
_BEFORE_CHARS, _AFTER_CHARS = 70, 110
_MAX_WINDOWS = 4
# Where the match cannot be found, this much of the line's ends is shown.
_BLIND_CHARS = 400


def clip(draft: Draft, indexes: list[int], terms: list[str]) -> None:
    exact = [re.compile(re.escape(term)) for term in terms] if indexes else []
    for index in indexes:
        text = draft.shown[index] or ""
        found = _spans(text, exact) or _spans(
            text, [re.compile(one.pattern, re.I) for one in exact]
        )
        spots = [
            (start - _BEFORE_CHARS, stop + _AFTER_CHARS) for start, stop in found[:_MAX_WINDOWS]
        ]
        if spots:
            windows = clipping.windows(text, [(0, _START_CHARS), *spots])
        else:
            windows = clipping.ends(text, _BLIND_CHARS)
        if windows is None:
            continue
        if any(all(not one <= start < other for one, other in windows) for start, _ in found):
            note = "\n[that line has further matches]"
            draft.restate(index, text + note)
            start = windows[-1][0] if windows[-1][1] == len(text) else len(text)
            windows = (*(one for one in windows if one[0] != start), (start, len(text + note)))
        draft.clip(index, windows)


def _spans(text: str, patterns: list[re.Pattern[str]]) -> list[tuple[int, int]]:
    """Each term's first place, then each one's second, and so on, and last their last places."""
    turns: list[tuple[int, tuple[int, int]]] = []
    for pattern in patterns:
        places = [found.span() for found in pattern.finditer(text)]
        turns += enumerate([*places[:_MAX_WINDOWS], *places[_MAX_WINDOWS:][-1:]])
    return [span for _, span in sorted(turns, key=lambda pair: pair[0])]
