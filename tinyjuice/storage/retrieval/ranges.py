"""The ranges of `--lines` and `--chars`: counted from 1, with both ends."""

import re
from collections.abc import Iterable

# No last number means "to the end".
Span = tuple[int, int | None]


def parse(value: str) -> Span:
    found = re.fullmatch(r"(\d{0,12})(?:([:-])(\d{0,12}))?", value.strip())
    if found and value.strip():
        first = int(found[1] or 1)
        last = (int(found[3]) if found[3] else None) if found[2] else first
        if first >= 1 and (last is None or last >= first):
            return first, last
    raise ValueError(f"{value!r} is not a range such as 12:48, counted from 1")


def parse_all(values: Iterable[str]) -> list[Span]:
    return [parse(one) for value in values for one in value.split(",")]


def numbers(spans: list[Span], total: int) -> list[int]:
    """The lines that any of `spans` holds, each once and in the original's order."""
    found: set[int] = set()
    for first, last in spans or [(1, None)]:
        found.update(range(first, min(last or total, total) + 1))
    if not found:
        raise LookupError(f"The original has only {total} lines.")
    return sorted(found)
