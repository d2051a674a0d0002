"""Which parts of a long line are shown. A cut never falls inside a word or a number."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from tinyjuice.view.draft import Windows

# No one wrote a longer line by hand: it is minified, or data.
MINIFIED_LINE_CHARS = 1500
# A cut has to save more than its marker costs.
_MIN_CUT_CHARS = 60
# A window grows by up to this much to take in a whole word. A longer one is left out whole.
_WORD_CHARS = 40
_LABEL_CHARS = 60
_TWIN_LINES = 4
# Scripts from here on are written without spaces, so any place is between two words.
_FIRST_UNSPACED = "\u2e80"


def windows(text: str, spots: Iterable[tuple[int, int]]) -> Windows | None:
    """Windows that show each (start, stop) of `spots`, or None if they leave nothing to cut."""
    found: list[tuple[int, int]] = []
    for start, stop in sorted(spots):
        start = _edge(text, max(start, 0), -1) if start > _MIN_CUT_CHARS else 0
        stop = _edge(text, stop, 1) if stop < len(text) - _MIN_CUT_CHARS else len(text)
        if found and start - found[-1][1] < _MIN_CUT_CHARS:
            found[-1] = (found[-1][0], max(stop, found[-1][1]))
        elif start < stop:
            found.append((start, stop))
    return None if found == [(0, len(text))] else tuple(found)


def ends(text: str, width: int, *centres: int) -> Windows | None:
    """About `width` characters: the start, the end, where a message has its cause, and centres."""
    part = width // 4
    around = [(centre - part // 2, centre + part) for centre in centres]
    return windows(text, [(0, width - part), *around, (len(text) - part, len(text))])


def differences(lines: Sequence[str | None], index: int) -> list[int]:
    """Where a long line first and last differs from its twin: what was expected, or what came."""
    text = lines[index] or ""
    # The two lines may open with different labels, so they are lined up by the text after that.
    start = min(_LABEL_CHARS, len(text) // 2)
    probe = text[start : start + _WORD_CHARS]
    for distance in range(1, _TWIN_LINES + 1):
        for at in (index + distance, index - distance):
            other = lines[at] if 0 <= at < len(lines) else None
            if other and len(other) * 2 > len(text) and (found := other.find(probe)) >= 0:
                first = start + _shared_length(text[start:], other[found:])
                return [first, max(len(text) - _shared_length(text[::-1], other[::-1]), 0)]
    return []


def _shared_length(one: str, other: str) -> int:
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length])


def _edge(text: str, at: int, outward: int) -> int:
    for place in range(at, at + outward * _WORD_CHARS, outward):
        if not _is_in_word(text, place):
            return place
    while _is_in_word(text, at):
        at -= outward
    return at


def _is_in_word(text: str, at: int) -> bool:
    """Whether a cut before `text[at]` would split a word or a number."""
    return 0 < at < len(text) and _is_word_part(text, at - 1) and _is_word_part(text, at)


def _is_word_part(text: str, at: int) -> bool:
    char = text[at]
    if char in ".,":
        return text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit()
    if char == "-":
        return text[at + 1 : at + 2].isdigit() and not text[at - 1 : at].isalnum()
    return char == "_" or (char.isalnum() and char < _FIRST_UNSPACED)
