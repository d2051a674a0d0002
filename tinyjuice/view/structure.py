"""The headings and record boundaries of text in no known format, and what stands under each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tinyjuice.base.text import indent_of

TITLE_STARTS = ("==", "--", "**", "##", "__", "~~", ">>>", "──", "━━", "══", "# ", "diff -")
_RULE_CHARS = "=-_*#~─━═+| "
_TITLE_CHARS = 160
_NAME_WORDS = 4
_MIN_TURN_LINES = 6
# An indented line is looked up under this many lines above it.
_REACH_LINES = 400


class Structure:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        # A title opens a part of the output, and a subtitle a record or a paragraph within it.
        self.titles: list[int] = []
        self.subtitles: list[int] = []
        turns = set(turn_names(lines))
        for index in sorted(turns.union(_possible_headings(lines))):
            if index in turns or is_title(lines, index):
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
            yield from self._outer_subtitles(subtitle, title)
        yield from less_indented(self._lines, index, max(title, subtitle))

    def _outer_subtitles(self, subtitle: int, title: int) -> Iterator[int]:
        """An indented paragraph belongs to the last one that is less indented."""
        depth = indent_of(self._lines[subtitle])
        for place in range(bisect_left(self.subtitles, subtitle) - 1, -1, -1):
            at = self.subtitles[place]
            if not depth or at <= max(title, subtitle - _REACH_LINES):
                return
            if indent_of(self._lines[at]) < depth:
                depth = indent_of(self._lines[at])
                yield at

    def _is_name(self, at: int, rule: int, index: int) -> bool:
        is_underlined = at > rule or at == 0 or not self._lines[at - 1].strip()
        return 0 <= at < index and is_underlined

    @staticmethod
    def _last(indexes: list[int], before: int) -> int:
        place = bisect_left(indexes, before)
        return indexes[place - 1] if place else -1


def less_indented(lines: Sequence[str], index: int, top: int) -> Iterator[int]:
    """The lines below `top` that an indented line stands under, the nearest first."""
    depth = indent_of(lines[index])
    for at in range(index - 1, max(top, index - _REACH_LINES, -1), -1):
        if not depth:
            return
        line = lines[at]
        if indent_of(line) < depth and line.strip() and not _is_aligned_number(line):
            depth = indent_of(line)
            yield at


def _is_aligned_number(line: str) -> bool:
    """Numbers are aligned to the right, so their indent means nothing. A title's `1)` is not."""
    word = line.split(None, 1)[0]
    return word[0].isdigit() and word.lstrip("0123456789") != ")"


def _possible_headings(lines: list[str]) -> Iterator[int]:
    """All but the commonest lines: those that open with a word and go on from the line above."""
    for index, (above, line) in enumerate(pairwise(["", *lines])):
        goes_on = line[:1].isalnum() and line[-1] != ":" and above.strip()
        if not goes_on or (line[0].isalpha() and (line.isupper() or line.startswith(TITLE_STARTS))):
            yield index


def turn_names(lines: list[str]) -> list[int]:
    """The bare names that a loop prints before each turn: a few lines built like the first."""
    first = lines[0] if lines else ""
    if not 0 < len(first.split()) <= _NAME_WORDS or first[0].isspace() or is_title(lines, 0):
        return []
    # Rows may have as many words as the names do, but seldom the same signs as well.
    for signs in (" ", " /.:"):
        counts = [first.count(sign) for sign in signs]
        alike = [at for at, line in enumerate(lines) if line.count(" ") == counts[0] and line]
        if signs != " ":
            alike = [at for at in alike if list(map(lines[at].count, signs)) == counts]
        times = Counter(lines[at] for at in alike)
        names = [at for at in alike if times[lines[at]] == 1 and not lines[at][0].isspace()]
        # A name after a blank line is a subtitle already.
        apart = [at for before, at in pairwise(names) if at - before > 1 and lines[at - 1]]
        is_sparse = len(names) * _MIN_TURN_LINES <= len(lines) and len(apart) * 3 >= len(names) * 2
        if is_sparse and names[:1] == [0]:
            return names
    return []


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
