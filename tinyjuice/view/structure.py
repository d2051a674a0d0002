"""The headings and record boundaries of text in no known format, and what stands under each."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from tinyjuice.text import indent_of

TITLE_STARTS = ("==", "--", "**", "##", "__", "~~", ">>>", "──", "━━", "══", "# ", "diff -")
_RULE_CHARS = "=-_*#~─━═+| "
_TITLE_CHARS = 160
# An indented line is looked up under this many lines above it.
_REACH_LINES = 400


class Structure:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        # A title opens a part of the output, and a subtitle a record or a paragraph within it.
        self.titles: list[int] = []
        self.subtitles: list[int] = []
        for index in _possible_headings(lines):
            if is_title(lines, index):
                self.titles.append(index)
            elif is_subtitle(lines, index):
                self.subtitles.append(index)

    def above(self, index: int) -> Iterator[int]:
        """The lines that say whose line this is."""
        title = self._last(self.titles, index + 1)
        subtitle = self._last(self.subtitles, index + 1)
        if title >= 0:
            yield title
            # A bare rule has its name on the line below it or, as an underline, above.
            if not self._lines[title].strip(_RULE_CHARS):
                yield from (at for at in (title - 1, title + 1) if self._is_name(at, title, index))
        if subtitle > title:
            yield subtitle
        depth = indent_of(self._lines[index])
        for at in range(index - 1, max(title, subtitle, index - _REACH_LINES, -1), -1):
            if not depth:
                return
            line = self._lines[at]
            if indent_of(line) < depth and line.strip() and not line.lstrip()[0].isdigit():
                depth = indent_of(line)
                yield at

    def _is_name(self, at: int, rule: int, index: int) -> bool:
        is_underlined = at > rule or at == 0 or not self._lines[at - 1].strip()
        return 0 <= at < index and is_underlined

    @staticmethod
    def _last(indexes: list[int], before: int) -> int:
        place = bisect_left(indexes, before)
        return indexes[place - 1] if place else -1


def _possible_headings(lines: list[str]) -> Iterator[int]:
    """All but the commonest lines: those that open with a word and go on from the line above."""
    for index, (above, line) in enumerate(pairwise(["", *lines])):
        goes_on = line[:1].isalnum() and line[-1] != ":" and above.strip()
        if not goes_on or (line[0].isalpha() and (line.isupper() or line.startswith(TITLE_STARTS))):
            yield index


def is_title(lines: list[str], index: int) -> bool:
    """Not one of a run of such lines, as comments and the lines of some logs are."""
    text = lines[index].strip()
    if not text.startswith(TITLE_STARTS):
        return False
    if not text.strip(_RULE_CHARS):
        return len(text) > 2
    above = lines[index - 1].strip() if index else ""
    is_in_run = above[:2] == text[:2] and bool(above.strip(_RULE_CHARS))
    return not is_in_run and (len(text) <= _TITLE_CHARS or text.startswith("diff -"))


def is_subtitle(lines: list[str], index: int) -> bool:
    line = lines[index]
    if not line or line.isspace():
        return False
    if not index or not lines[index - 1] or lines[index - 1].isspace():
        return True
    if len(line) > _TITLE_CHARS or line[0] in " \t":
        return False
    is_section = line[0] == "[" and line.find("]") == len(line) - 1
    is_shouted = line.isupper() and line.replace(" ", "").isalpha()
    return line[-1] == ":" or is_section or is_shouted or line.startswith("@@ ")
