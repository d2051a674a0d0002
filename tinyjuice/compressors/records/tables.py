"""Finds tables: boxed, aligned in columns, or with a comma, a tab or a bar between their cells."""

import re
from collections.abc import Iterator
from itertools import compress, count, repeat
from operator import contains, methodcaller

from tinyjuice.base.text import without_digits
from tinyjuice.compressors.records import aligned, columns
from tinyjuice.compressors.records.columns import Column

MIN_ROWS = 8
# With a rule under each name, as PowerShell draws it, there is no doubt that this is a table.
_MIN_UNDERLINED_ROWS = 2
_DELIMITERS = "│|\t,;"
_RULE_CHARS = "-=+|: ─━═│┌┬┐├┼┤└┴┘╭╮╰╯╞╪╡┏┳┓┡╇┩"
_HEADER_CHARS = 2_000
_TREE_ROWS = 2_000
_NAME_CHARS = 60
# No number stands in a header, though a name may end in one.
_WITHOUT_NUMBERS = r"(?:[^\d]++|(?<=[^\W\d])\d++)++"


class Table:
    def __init__(self, rows: range, fields: list[Column], delimiter: str = "") -> None:
        self.rows = rows
        self.columns = fields
        self.names = [f"column {place + 1}" for place in range(len(fields))]
        self.header: int | None = None
        # Empty if the cells are aligned with spaces.
        self.delimiter = delimiter

    @property
    def top(self) -> int:
        return self.rows.start if self.header is None else self.header

    def name(self, header: int, names: list[str]) -> "Table":
        self.header, self.names = header, names
        return self


def is_rule(text: str) -> bool:
    return len(text) > 2 and not text.strip(_RULE_CHARS) and bool(text.strip("|│ :"))


def find(texts: list[str]) -> Iterator[Table]:
    """`texts` has "" for each line that cannot be part of a table."""
    has_no_numbers = re.compile(_WITHOUT_NUMBERS).fullmatch
    done = 0
    # Rows that were already looked at for each way of parting cells, which keeps this linear.
    tried = dict.fromkeys(("", *_DELIMITERS), 0)
    for at in _possible_tops(texts[: -_MIN_UNDERLINED_ROWS - 1]):
        text, table = texts[at], None
        if at < done or len(text) > _HEADER_CHARS or text[0] == "{":
            continue
        is_header = bool(has_no_numbers(text))
        for delimiter in _DELIMITERS:
            if delimiter in text and not table and at >= tried[delimiter]:
                table, tried[delimiter] = _delimited(texts, at, delimiter, is_header)
        if not table and is_header and at >= tried[""]:
            table, tried[""] = _aligned(texts, at)
        if table:
            yield table
            done = table.rows.stop


def _possible_tops(texts: list[str]) -> list[int]:
    """A table's first line has a delimiter or padding, or is in capitals."""
    found = {at for at, text in enumerate(texts) if not text[:1].isdecimal() and text.isupper()}
    for sign in filter("\n".join(texts).__contains__, (*_DELIMITERS, "  ")):
        found.update(compress(count(), map(contains, texts, repeat(sign))))
    return sorted(found)


def _delimited(
    texts: list[str], at: int, delimiter: str, is_header: bool
) -> tuple[Table | None, int]:
    """The table that starts at this line, and the next line at which one may start."""
    if is_rule(texts[at]) or delimiter not in texts[at + 2]:
        return None, at + 1
    names = _cells(texts[at], delimiter)
    is_ruled = is_rule(texts[at + 1])
    first = stop = at + 1 + is_ruled
    # In a ruled table the bars line up, which tells them from a bar within a cell.
    bars = [place for place, char in enumerate(texts[at]) if char == delimiter and is_ruled]

    def cells(text: str) -> list[str]:
        if len(found := _cells(text, delimiter)) > len(names) and bars:
            return aligned.between(text, bars, delimiter)
        return found

    while stop < len(texts) and delimiter in (text := texts[stop]) and not is_rule(text):
        is_plain = '"' not in text and text.count(delimiter) + 1 == len(names)
        if not is_plain and len(cells(text)) != len(names):
            # Give up: a summary of only the rows so far would be read as the whole table's.
            return None, max(stop - 2, at + 1)
        stop += 1
    if stop - first < MIN_ROWS:
        return None, at + 1
    body = texts[first:stop]
    # In prose and logs a space follows each comma or bar. In delimited data none does.
    is_spaced = sum(f"{delimiter} " in text for text in body) * 2 > len(body)
    if is_header and not is_ruled and f"{delimiter} " in texts[at] and not is_spaced:
        return None, at + 1  # a sentence above the rows
    is_header = is_ruled or (is_header and _are_names(names, _cells(body[0], delimiter)))
    if not is_ruled and (is_spaced or len(names) < (2 if is_header else 3)):
        return None, stop
    is_indented = delimiter == "\t" and not any(text.partition("\t")[0] for text in body)
    if is_indented or (delimiter in ",;" and _is_code(body, delimiter)):
        return None, stop
    # psql ends a cell with `+` if it goes on in the next line, and lines are then no rows.
    if is_ruled and any(text.endswith("+") or f"+{delimiter}" in text for text in body):
        return None, stop
    rows = range(first if is_header else at, stop)
    is_simple = delimiter in ",;\t" and not bars and not any('"' in text for text in body)
    split = methodcaller("split", delimiter) if is_simple and '"' not in texts[at] else cells
    fields = columns.transposed(map(split, texts[rows.start : rows.stop]))
    for edge in (0, -1) if is_ruled else ():
        if not names[edge] and not any(fields[edge]):
            del names[edge], fields[edge]
        if len(fields) < 2:
            return None, stop
    table = Table(rows, fields, delimiter)
    return table.name(at, names) if is_header else table, stop


def _is_code(rows: list[str], delimiter: str) -> bool:
    """Whether the delimiters stand within brackets, as those of a call or of SQL's values do."""
    some = [cell for row in rows[:MIN_ROWS] for cell in _cells(row, delimiter) if cell[:1] != '"']
    unclosed = sum(sum(map(cell.count, "([{")) > sum(map(cell.count, ")]}")) for cell in some)
    return unclosed * 2 > MIN_ROWS


def _are_names(cells: list[str], below: list[str]) -> bool:
    """A first row of words is a header if numbers stand under it."""
    is_distinct = len(set(cells)) == len(cells) and max(map(len, cells)) <= _NAME_CHARS
    has_numbers = any(without_digits(cell) != cell for cell in below)
    return is_distinct and all(cells[1:]) and has_numbers


def _cells(text: str, delimiter: str) -> list[str]:
    """A quoted cell keeps its quotes."""
    if '"' in text and delimiter in ",;":
        cell = rf'{delimiter}("(?:[^"]|"")*+"(?={delimiter}|$)|[^{delimiter}]*)'
        return re.findall(cell, delimiter + text)
    cells = text.split(delimiter)
    return [cell.strip(" ") for cell in cells] if " " in text and delimiter in "|│" else cells


def _aligned(texts: list[str], at: int) -> tuple[Table | None, int]:
    header, is_ruled = texts[at], is_rule(texts[at + 1])
    if is_rule(header) or " | " in header or " │ " in header:
        return None, at + 1
    if not (aligned.is_header(header) or (is_ruled and "  " in header)):
        return None, at + 1
    first = stop = at + 1 + is_ruled
    rule = texts[at + 1] if is_ruled else ""
    has_no_numbers = re.compile(_WITHOUT_NUMBERS).fullmatch
    while stop < len(texts) and (text := texts[stop]).strip():
        if has_no_numbers(text) and (is_rule(text) or aligned.starts_another(text, header)):
            break
        stop += 1
    end = stop
    # A closing remark, or the title of the next table, has no padding.
    while end > max(first, stop - 2) and "  " not in texts[end - 1] and "  " in texts[first]:
        end -= 1
    least = _MIN_UNDERLINED_ROWS if " " in rule.strip() else MIN_ROWS
    if end - first < least or (parsed := aligned.read(header, rule, texts[first:end])) is None:
        return None, at + 1 if end - first < least else stop
    names, fields = parsed
    table = Table(range(first, end), fields).name(at, names)
    # Indented lines under a capitalised title are that title's details, and not a table.
    is_indented = fields[0].count("") * 2 > end - first or has_tree(texts, table)
    return None if is_indented and not (is_ruled or header.isupper()) else table, stop


def borders(texts: list[str], table: Table) -> list[int]:
    """The rules above and below a table's header, and the one under its last row."""
    if table.header is None:
        return []
    edges = (table.header - 1, table.header + 1, table.rows.stop)
    found = [at for at in edges if 0 <= at < len(texts) and is_rule(texts[at])]
    return found if table.header + 1 in found else []


def has_tree(texts: list[str], table: Table) -> bool:
    """Whether indentation within a column shows a hierarchy, as in `ps -H`. It must then stay."""
    rows = [texts[row].rstrip() for row in table.rows[:_TREE_ROWS]]
    cells = [pair for pair in zip(rows, table.columns[0], strict=False) if pair[1][:1].isalpha()]
    starts = {text.find(cell) for text, cell in cells}
    if len(starts) > 1 and len({text.find(cell) + len(cell) for text, cell in cells}) > 1:
        return True
    if table.names[-1] not in aligned.COMMANDS:
        return False
    before = [text.removesuffix(cell) for text, cell in zip(rows, table.columns[-1], strict=False)]
    gaps = {len(text) - len(text.rstrip()) for text in before}
    return len(gaps) > 1 and len(set(map(len, before))) > 1
