"""Where a page's text stands: under which heading or item, and in which column of a table."""

from selectolax.lexbor import LexborNode

_SPANNED = "[spanned]"
_MAX_COLUMNS = 200
# The first line of each of these says what its other lines are about.
_LED_BY_FIRST_LINE = ("table", "li", "dt", "details", "fieldset", "form")


class Columns:
    """The bars between a row's cells, which keep each in its column when others span several."""

    def __init__(self) -> None:
        self._group: int | None = None
        self._row = self._column = 0
        # For each column, the last row that a cell of an earlier row reaches into.
        self._taken_until: dict[int, int] = {}

    def start_row(self, row: LexborNode) -> None:
        group = row.parent.mem_id if row.parent else None
        if group != self._group:
            self._group, self._taken_until = group, {}
        self._row, self._column = self._row + 1, 0

    def before(self, cell: LexborNode) -> str:
        said = " | " if self._column else ""
        while self._taken_until.get(self._column, 0) >= self._row:
            said += f"{_SPANNED} | "
            self._column += 1
        attributes = cell.attributes
        wide, tall = _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
        if tall > 1:
            said += f"[{tall} rows] "
            columns = range(self._column, min(self._column + wide, _MAX_COLUMNS))
            self._taken_until |= dict.fromkeys(columns, self._row + tall - 1)
        self._column += wide
        return said + (f"[{wide} columns] " if wide > 1 else "")


def _span(value: str | None) -> int:
    return max(int(value[:4]), 1) if value and value.isdecimal() else 1


class Outline:
    """What each line stands under, so that a cut never leaves it under something else."""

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
