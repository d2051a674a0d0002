"""Base64 and SVG path data in strings, which cost many tokens and which no model reads."""

import re

from tinyjuice.view.draft import Windows

# Keys, tokens and hashes are shorter, and may be what was asked for.
MIN_CHARS = 200
_MIN_BASE64_CHARS = 600
# The start stays, as it often tells the format.
_SHOWN_CHARS = 16
_BASE64 = r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{60,}+(?:(?:\\r)?\\n|\r?\n)?)++[A-Za-z0-9+/]*+=*"
_PATH_DATA = r"""(?:^|(?<=["']))[Mm] ?-?[\d.][-+\d.,e MmLlHhVvCcSsQqTtAaZz]{150,}+"""


def spans(text: str) -> list[tuple[int, int]]:
    if len(text) < MIN_CHARS:
        return []
    found = [one.span() for one in re.finditer(_PATH_DATA, text)]
    if len(text) >= _MIN_BASE64_CHARS:
        runs = (one for one in re.finditer(_BASE64, text) if len(one[0]) >= _MIN_BASE64_CHARS)
        found += [one.span() for one in runs if _is_mixed(one[0][:_MIN_BASE64_CHARS])]
    return sorted(found)


def _is_mixed(text: str) -> bool:
    """Not hexadecimal, one long number or a sequence of DNA."""
    return not (text.islower() or text.isupper() or text.isalpha() or text.isdigit())


def around(line: str) -> Windows | None:
    """The rest of a line that has any."""
    windows, at = [], 0
    for start, stop in spans(line):
        if start >= at:
            # Path data is cut between its numbers.
            space = line.rfind(" ", start, start + _SHOWN_CHARS)
            is_path = bool(re.match(_PATH_DATA, line[start:stop]))
            windows.append((at, max(space, start + 1) if is_path else start + _SHOWN_CHARS))
            at = stop
    return (*windows, (at, len(line))) if windows else None
