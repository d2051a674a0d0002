"""The bars between a row's cells, which keep each cell in its column when others span several."""

from selectolax.lexbor import LexborNode

_SPANNED = "[spanned]"
_MAX_COLUMNS = 200


class Columns:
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
