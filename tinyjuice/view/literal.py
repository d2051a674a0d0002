"""The lines in which invisible characters may be the whole point, so that none of them may go.

They are those of a diff, of an assertion's diff, and of a search for white space.
"""

import re

from tinyjuice.base.text import Haystack, split_lines, strip_colour, visible_lines

CONTEXT_HUNK = "***************"
PLAIN_HUNK = r"\d+(?:,\d+)?[acd]\d+(?:,\d+)?$"
_HUNK_STARTS = ("@@ -", "@@@ -")
_HUNK_SIGNS = " +-!<>\\*"
# The two sides of an assertion's diff are no further apart than this.
_SIDES_APART = 30
_RED, _GREEN = (rf"\x1b\[(?:\d;)?{code}m" for code in ("[39]1", "[39]2"))
# Without their colours, an old word and the new one that touches it would read as a third.
_RED_THEN_GREEN = rf"{_RED}([^\x1b\n]*\w)(?:\x1b\[(?:0|39)?m)*{_GREEN}(\w[^\x1b\n]*)"
# A diff's own colour opens a line, or follows a reset, or closes the line. Any other is content.
_DIFF_COLOUR = r"^(?:\x1b\[[\d;]*m)+|\x1b\[m(?:\x1b\[[\d;]*m)?|\x1b\[0(?:;0)?m(?=\r?$)"
_SPACING_MARKS = (
    *("\\s", "\\t", "\\r", "\\h", "\\e", "\\x", "\\0", "\t", "\r", "\x1b", "  ", " $", "^ "),
    *(" +", " *", " {", " \\+", " \\{", ":space:", ":blank:", ":cntrl:", ":print:", " -~"),
)


def read(text: str, patterns: list[str]) -> tuple[list[str], frozenset[int]]:
    """The lines as a reader gets them, and which are literal. `patterns` are a search's."""
    lines = visible_lines(text)
    if any(map(_seeks_spacing, patterns)):
        # grep colours its own output with a sequence that ends in `[K`.
        lines = split_lines(strip_colour(text) if "\x1b[K" in text else text)
        spaced = (at for at, line in enumerate(lines) if " " in line or not line.isprintable())
        return lines, frozenset(spaced)
    has_escapes = "\x1b" in text
    if has_escapes and "m@@ -" in text and (marked := _with_word_marks(text, lines)):
        text, lines = marked, visible_lines(marked)
    elif has_escapes and "31m" in text and "32m" in text and "@@ -" not in text:
        marked, count = re.subn(_RED_THEN_GREEN, r"[-\1-]{+\2+}", text)
        lines = visible_lines(marked) if count else lines
    asserted = _in_assertions(lines) if "+" in text else ()
    literal = frozenset((*_in_hunks(text, lines), *asserted))
    if literal and (has_escapes or "\r" in text or "\b" in text):
        _put_back(text, lines, literal)
    return lines, literal


def _seeks_spacing(pattern: str) -> bool:
    """Not so if it takes any white space or none (`\\s*`), or wants some between two words."""
    if not any(mark in pattern for mark in _SPACING_MARKS):
        return False
    rest = re.sub(r"(?:\\s|\[\[:space:\]\])\*|(?<=\w)\\s\\?\+(?=\w|\\w)|\\?\{(?!\d)", "", pattern)
    return any(mark in rest for mark in _SPACING_MARKS)


def _in_hunks(text: str, lines: list[str]) -> list[int]:
    whole = Haystack(text)
    is_plain_diff = "\n< " in whole or "\n> " in whole or "m> " in whole
    if not (is_plain_diff or "@@ -" in whole or CONTEXT_HUNK in whole):
        return []
    # pytest's `>` leads here too, but a plain hunk needs a line that starts with a number.
    visible = "\n".join(lines)
    has_marks = "@@ -" in visible or CONTEXT_HUNK in visible or has_word_marks(visible)
    if not (has_marks or any(map(str.isdigit, {line[:1] for line in lines}))):
        return []
    del visible
    found, in_hunk = [], False
    for index, line in enumerate(lines):
        if line.startswith(_HUNK_STARTS) or line.partition(" ")[0] == CONTEXT_HUNK:
            in_hunk = True
        elif line[:4] == "--- " and _is_file_header(lines[index + 1 : index + 3]):
            in_hunk = False
        elif (in_hunk and line and line[0] in _HUNK_SIGNS) or has_word_marks(line):
            found.append(index)
        elif line:
            in_hunk = is_plain_diff and line[0].isdigit() and bool(re.match(PLAIN_HUNK, line))
    return found


def has_word_marks(line: str) -> bool:
    """Those of a word diff, which close on their line as a compiler's `[-Wall]` does not."""
    return ("[-" in line and "-]" in line) or ("{+" in line and "+}" in line)


def _is_file_header(following: list[str]) -> bool:
    return [line[:3] for line in following] in (["+++", "@@ "], ["+++", "@@@"])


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


def _with_word_marks(text: str, lines: list[str]) -> str | None:
    """`--color-words` spelled as `--word-diff` is. None if each coloured line has a sign."""
    raw, coloured, in_hunk = split_lines(text), [], False
    colour = re.compile(f"{_RED}|{_GREEN}")
    for index, line in enumerate(lines):
        if line.startswith(("@@ -", "diff --", "commit ")):
            in_hunk = line[0] == "@"
        elif in_hunk and colour.search(raw[index]):
            coloured.append(index)
    # What follows a diff, such as a test run, may have colour too, but ends no line as git does.
    coloured = [at for at in coloured if "\x1b[m" in raw[at]]
    if all(lines[at][:1] in ("+", "-") and raw[at][0] == "\x1b" for at in coloured):
        return None
    for index in coloured:
        line = re.sub(rf"{_RED}(?!\[-)([^\x1b]+)", r"[-\1-]", raw[index])
        raw[index] = re.sub(rf"{_GREEN}(?!\{{\+)([^\x1b]+)", r"{+\1+}", line)
    return strip_colour("\n".join(raw)) + "\n" * text.endswith("\n")


def _put_back(text: str, lines: list[str], literal: frozenset[int]) -> None:
    raw = split_lines(text)
    # A terminal, or Windows, ends every line so. Only a further carriage return is content.
    ending = "\r" if text.count("\r\n") == text.count("\n") else ""
    is_coloured = "m@@ -" in text or "m@@@ -" in text
    for index in literal:
        line = raw[index].removesuffix(ending)
        if is_coloured:
            line = re.sub(_DIFF_COLOUR, "", line)
        elif line.lstrip("E# \t").startswith("\x1b"):
            # A test runner colours parts of a line, so its colour cannot be told from content.
            line = lines[index] + "\r" * strip_colour(line).endswith("\r")
        lines[index] = line
