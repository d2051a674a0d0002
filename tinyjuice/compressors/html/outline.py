"""What each line of a page stands under, so that a cut never leaves it under something else."""

# The first line of each of these says what its other lines are about.
_LED_BY_FIRST_LINE = ("table", "li", "dt", "details", "fieldset", "form")


class Outline:
    def __init__(self) -> None:
        # The open headings, each as its level and its line.
        self._headings: list[tuple[int, int]] = []
        # The open blocks of those kinds, each as its tag and its first line, once it has one.
        self._blocks: list[tuple[str, int | None]] = []
        self._last_term: list[int | None] = [None]

    def enter(self, tag: str) -> None:
        if tag in _LED_BY_FIRST_LINE:
            self._blocks.append((tag, None))
        elif tag == "dd":
            self._blocks.append((tag, self._last_term[-1]))
        elif tag == "dl":
            self._last_term.append(None)

    def leave(self, tag: str) -> None:
        if tag in _LED_BY_FIRST_LINE or tag == "dd":
            _, first = self._blocks.pop()
            if tag == "dt":
                self._last_term[-1] = first
        elif tag == "dl":
            self._last_term.pop()
        elif tag == "caption" and self._blocks and self._blocks[-1][0] == "table":
            # The row of headers comes next, and the other rows need that more.
            self._blocks[-1] = ("table", None)

    def place(self, line: int, level: int = 0) -> int | None:
        """Take in the next line, which is a heading if it has a level. Returns its parent."""
        while level and self._headings and self._headings[-1][0] >= level:
            self._headings.pop()
        above = [heading for _, heading in self._headings[-1:]]
        if level:
            self._headings.append((level, line))
            return max(above, default=None)
        for at in range(len(self._blocks) - 1, -1, -1):
            tag, first = self._blocks[at]
            if first is not None:
                above.append(first)
                break
            self._blocks[at] = (tag, line)
        return max(above, default=None)
