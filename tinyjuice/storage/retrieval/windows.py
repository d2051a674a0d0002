"""The surroundings of matches in a line that is too long to print."""

import re
from bisect import bisect_left

from tinyjuice.base.text import strip_colour

LONG_CHARS = 2000
MARGIN = 200
MORE_MATCHES = "more matches"
_MAX_WINDOWS = 10


def around(text: str, pattern: re.Pattern[str]) -> tuple[list[tuple[int, int]], bool]:
    """Slices of `text` around its first matches, and whether more matches follow them."""
    spans: list[tuple[int, int]] = []
    shown = 0
    for found in pattern.finditer(text):
        end = min(found.end(), found.start() + MARGIN)
        if spans and end <= shown:
            continue
        if len(spans) == _MAX_WINDOWS:
            return spans, True
        spans.append((max(found.start() - MARGIN, shown), min(end + MARGIN, len(text))))
        shown = spans[-1][1]
    return spans, False


def of_line(line: str, number: int, pattern: re.Pattern[str] | None) -> str:
    """`line` with a gap for all that is far from a match. Without a pattern, its start."""
    plain = strip_colour(line)
    if len(plain) <= LONG_CHARS:
        return line
    spans, has_more = around(plain, pattern) if pattern else ([(0, 2 * MARGIN)], False)

    def gap(start: int, end: int, label: str = "") -> str:
        first, last = (_with_colour(line, plain, at) for at in (start, end))
        return f"[… {label}--lines {number} --chars {first + 1}:{last}]" if start < end else ""

    parts, shown = [], 0
    for start, end in spans:
        parts += [gap(shown, start), plain[start:end]]
        shown = end
    return "".join(parts) + gap(shown, len(plain), f"{MORE_MATCHES} " if has_more else "")


def _with_colour(line: str, plain: str, at: int) -> int:
    """Where a position of `plain` lies in `line`, whose colour codes `--chars` counts."""
    if len(line) == len(plain) or not at:
        return at

    def visible(end: int) -> int:
        # Half of a colour code is not text.
        return len(strip_colour(line[:end]).partition("\x1b")[0])

    return bisect_left(range(len(line)), at, key=visible)
