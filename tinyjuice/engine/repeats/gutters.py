"""The text behind line numbers, paths and diff signs, which is the same whichever tool shows it."""

import re

# A read's `  12→` or `  12<tab>`, a search's `path-12-` or `12:`, or a diff's sign.
_GUTTER = r" {0,8}(\d{1,8})[→\t]|([^\s:]{1,300}?[:-])?(\d{1,8})[:-]|[-+]"


def strip(lines: list[str]) -> tuple[list[str], list[int]]:
    """Each line without its gutter, and the indexes at which a gutter breaks step.

    Between two breaks the gutters follow from the first: one sign, or one path and rising numbers.
    """
    gutter = re.compile(_GUTTER)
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
