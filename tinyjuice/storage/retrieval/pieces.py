"""A stretch of a part, and pieces small enough for a host to pass on whole."""

from tinyjuice.base.text import to_bytes
from tinyjuice.storage.retrieval.ranges import Span

# What the closing line of a piece takes at most.
_CLOSING_BYTES = 100
MIN_BYTES = 2 * _CLOSING_BYTES


def cut(part: str, span: Span, max_bytes: int | None) -> str:
    """Those characters of `part`. Past `max_bytes`, the first of them and how to get the rest."""
    if max_bytes is not None and max_bytes < MIN_BYTES:
        raise ValueError(f"--max-bytes takes a number from {MIN_BYTES}")
    first, last = span
    if first > max(len(part), 1):
        raise LookupError(f"There are only {len(part)} characters.")
    wanted = part[first - 1 : last]
    if max_bytes is None or len(to_bytes(wanted[: max_bytes + 1])) <= max_bytes:
        return wanted
    piece = _start_within(wanted, max_bytes - _CLOSING_BYTES)
    is_mid_line = not piece.endswith("\n")
    rest = f"{len(wanted) - len(piece)} more characters{', from mid-line' if is_mid_line else ''}"
    closing = f"[… {rest}: repeat with --chars {first + len(piece)}:{last or ''}]\n"
    return piece + ("\n" if is_mid_line else "") + closing


def _start_within(text: str, room: int) -> str:
    """Whole lines, unless they would leave most of the room unused."""
    count = 0
    for char in text:
        if (room := room - len(to_bytes(char))) < 0:
            break
        count += 1
    return text[: text.rfind("\n", count // 2, count) + 1 or count]
