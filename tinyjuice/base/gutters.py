"""What tools put before a file's line: its number, its path or a diff's sign."""

import re

# The number that `cat -n` or a host's read tool puts before a line, and that of `grep -n`.
_COLUMN = r" {0,8}(\d{1,8})(?:[→\t]|$)"
_HIT = r"(\d{1,8})[:-]"
# One of those, after any path, or a diff's sign. A number alone on its line is the line's text.
_ANY = rf"(?! *\d+$){_COLUMN}|([^\s:]{{1,300}}?[:-])?{_HIT}|[-+]"
_MOST_PEELED = 3


def peeled(line: str) -> list[str]:
    """The line, and then what is left after each number that `nl | grep -n` may have added."""
    found = [line]
    while len(found) <= _MOST_PEELED and (gutter := re.match(f"{_COLUMN}| *{_HIT}", found[-1])):
        found.append(found[-1][gutter.end() :])
    return found


def without_column(lines: list[str]) -> tuple[list[str], int | None]:
    """The lines without their numbers, and the first one, if all are numbered in sequence."""
    texts, first = list[str](), None
    for line in lines:
        found = re.match(_COLUMN, line)
        if not found or (first is not None and int(found[1]) != first + len(texts)):
            return lines, None
        first = int(found[1]) if first is None else first
        texts.append(line[found.end() :])
    return texts, first


def strip(lines: list[str]) -> tuple[list[str], list[int]]:
    """Each line without its gutter, and the indexes at which a new series of gutters starts.

    In a series all have one sign, or one path and consecutive numbers.
    """
    gutter = re.compile(_ANY)
    texts, breaks = [], []
    expected: tuple[str | None, int | None] = ("", None)
    for index, line in enumerate(lines):
        found = gutter.match(line)
        digits = found and (found[1] or found[3])
        if found and digits:
            shape, number = f"{found[2] or ''}{found[0][-1]}", int(digits)
        else:
            shape, number = found[0] if found else "", None
        if (shape, number) != expected:
            breaks.append(index)
        expected = (shape, None if number is None else number + 1)
        texts.append(line[found.end() :] if found else line)
    return texts, breaks
