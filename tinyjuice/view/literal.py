"""The lines in which invisible characters may be the whole point, so that none of them may go.

They are those of a diff, of an assertion's diff, and of a search for white space.
"""

import re

from tinyjuice.text import split_lines, strip_colour, visible_lines

_HUNK_STARTS = ("@@ -", "@@@ -", "***************")
_PLAIN_HUNK = r"\d+(?:,\d+)?[acd]\d+(?:,\d+)?$"
_HUNK_SIGNS = " +-!<>\\*"
# The two sides of an assertion's diff are no further apart than this.
_SIDES_APART = 30
_RED, _GREEN = "\x1b[31m", "\x1b[32m"
_SPACING_MARKS = (
    *("\\s", "\\t", "\\r", "\\h", "\\e", "\\x", "\\0", "\t", "\r", "\x1b", "  ", " $", "^ "),
    *(" +", " *", " {", " \\+", " \\{", ":space:", ":blank:", ":cntrl:", ":print:", " -~"),
)


def read(text: str, patterns: list[str]) -> tuple[list[str], frozenset[int]]:
    """The lines as a reader gets them, and which are literal. `patterns` are a search's."""
    lines = visible_lines(text)
    if any(mark in pattern for pattern in patterns for mark in _SPACING_MARKS):
        # grep colours its own output with a sequence that ends in `[K`.
        return split_lines(strip_colour(text) if "\x1b[K" in text else text), frozenset(
            range(len(lines))
        )
    has_escapes = "\x1b" in text
    if has_escapes and _is_colour_word_diff(text, lines):
        lines = visible_lines(_with_word_marks(text))
    literal = frozenset((*_in_hunks(text, lines), *_in_assertions(lines)))
    if literal and (has_escapes or "\r" in text or "\b" in text):
        _put_back(text, lines, literal)
    return lines, literal


def _in_hunks(text: str, lines: list[str]) -> list[int]:
    is_plain_diff = "< " in text and ("\n> " in text or "m> " in text)
    if not (is_plain_diff or "@@ -" in text or _HUNK_STARTS[2] in text):
        return []
    found, in_hunk = [], False
    for index, line in enumerate(lines):
        if line.startswith(_HUNK_STARTS[:2]) or line == _HUNK_STARTS[2]:
            in_hunk = True
        elif line[:4] == "--- " and "".join(lines[index + 1 : index + 2])[:4] == "+++ ":
            in_hunk = False
        elif (in_hunk and line and line[0] in _HUNK_SIGNS) or "[-" in line or "{+" in line:
            found.append(index)
        elif line:
            in_hunk = is_plain_diff and line[0].isdigit() and bool(re.match(_PLAIN_HUNK, line))
    return found


def _in_assertions(lines: list[str]) -> list[int]:
    """Runs of signed lines with both signs. pytest puts `E` before them, and TAP `#`."""
    runs: list[dict[int, str]] = []
    last = -_SIDES_APART
    for index, line in enumerate(lines):
        start = line.lstrip("E# \t")[:2]
        if start and start[0] in "+-?" and start[1:] not in ("-", "+", "="):
            if index - last >= _SIDES_APART:
                runs.append({})
            runs[-1][index], last = start[0], index
    return [index for run in runs if {"+", "-"} <= set(run.values()) for index in run]


def _is_colour_word_diff(text: str, lines: list[str]) -> bool:
    """`--color-words` has coloured hunk headers, and red or green in lines that have no sign."""
    if "m@@ -" not in text:
        return False
    pairs = zip(split_lines(text), lines, strict=True)
    return any(
        (_RED in raw or _GREEN in raw) and not {"+", "-"} & set(line[:2]) and " | " not in line
        for raw, line in pairs
    )


def _with_word_marks(text: str) -> str:
    """The colours spelled as `git diff --word-diff` spells them."""
    text = re.sub(r"\x1b\[31m(?!\[-)([^\x1b\n]+)", r"[-\1-]", text)
    return re.sub(r"\x1b\[32m(?!\{\+)([^\x1b\n]+)", r"{+\1+}", text)


def _put_back(text: str, lines: list[str], literal: frozenset[int]) -> None:
    raw = split_lines(text)
    # A terminal, or Windows, ends every line so. Only a further carriage return is content.
    ending = "\r" if text.count("\r\n") == text.count("\n") else ""
    is_coloured = "m@@ -" in text or "m@@@ -" in text
    for index in literal:
        line = raw[index].removesuffix(ending)
        if is_coloured or line.lstrip("E# \t").startswith("\x1b"):
            # The tool's own colour goes, but the marks that stand for it in a word diff stay.
            line = lines[index] + "\r" * strip_colour(line).endswith("\r")
        lines[index] = line
