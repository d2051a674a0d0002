"""The cells under a heading such as `password`, in CSV, a printed table, SQL or JSON."""

import re
from collections.abc import Callable, Iterator

from tinyjuice.base.text import Haystack
from tinyjuice.policies.secrecy import labels
from tinyjuice.policies.secrecy.labels import Label
from tinyjuice.policies.secrecy.values import Span

# The secrets in a line, as slices of it. None if the line is no row of the table.
_RowReader = Callable[[str], list[Span] | None]

_LONGEST_HEADER = 2000
_NAME = r"(?:[^\W\d][\w -]{0,40})?"
# What a read, a search or Compose puts before a line: `   12→`, `users.csv:12:`, `db-1  | `.
_GUTTER = r" *\d+[→\t]|(?:[^\s:,;]+:)?\d+:|[\w.-]+ +\| "
# How a heading ends inside a JSON string. Most such strings are code or prose, where none does.
_ENDS_HEADING = r'\w{0,40}+(?:\\")?(?:[,;][^ ]| *+[|│]|  |\\[rnt])'
_RULE_SIGNS = "-+=:─┼├┤ \r"
_SQL_COLUMNS = r"(?i)\b(insert into|copy) [^\s(]{1,200} ?\(([^()]+)\)\s*(?:values|from stdin)"
_JSON_COLUMNS = r'"columns": ?\[([\w\s",-]{1,2000})\],\s*(?:"index": ?\[[^\]]*+\],\s*)?"\w+": ?\['
# For SQL and for JSON: a string's quote, and the brackets of a row.
_SQL, _JSON = "'()", '"[]'


def cells(text: str, lowered: Haystack) -> Iterator[Span]:
    for stem in ("passw", "secret", "token", "key"):
        if stem in lowered:
            yield from _under(stem, text, lowered.text, may_be_escaped=True)
    for found in re.finditer(_JSON_COLUMNS, text) if '"columns":' in lowered else ():
        yield from _in_rows(text, found.end(), _labels(found[1].split(",")), _JSON)[0]


def _under(stem: str, text: str, lowered: str, may_be_escaped: bool) -> Iterator[Span]:
    """The secrets in each table whose header has `stem`."""
    end = 0
    while (at := lowered.find(stem, end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, _line_end(text, at)
        line = text[start:end]
        sql = _sql_columns(line[:_LONGEST_HEADER])
        if sql and sql[1].lower() != "copy":
            spans, done = _in_rows(text, start + sql.end(), _labels(sql[2].split(",")), _SQL)
            end = max(end, done)
            yield from spans
        elif may_be_escaped and "\\n" in line and '"' in line:
            if re.compile(stem + _ENDS_HEADING).search(lowered, at, end):
                inner = _under(stem, _unescaped(line), lowered[start:end], may_be_escaped=False)
                yield from ((start + a, start + b) for a, b in inner)
        elif len(line) <= _LONGEST_HEADER:
            read = _reader(line, text[end + 1 : _line_end(text, end + 1)], sql)
            while read and end + 1 < len(text):
                row = text[end + 1 : _line_end(text, end + 1)]
                found = read(row)
                if found is None and (not row.strip() or row.strip(_RULE_SIGNS)):
                    break
                yield from ((end + 1 + a, end + 1 + b) for a, b in found or ())
                end += 1 + len(row)


def _unescaped(json: str) -> str:
    """The lines inside a line's JSON strings, with every character in its place."""
    for escaped, plain in (("\\\\", "//"), ('\\"', "  "), ("\\r\\n", "  \r\n"), ("\\n", "\r\n")):
        json = json.replace(escaped, plain)
    return json.replace("\\t", " \t").replace('"', "\n")


def _sql_columns(line: str) -> re.Match[str] | None:
    may_be = "(" in line and any(map(line.lower().__contains__, ("insert into ", "from stdin")))
    return re.search(_SQL_COLUMNS, line) if may_be else None


def _reader(header: str, following: str, copy: re.Match[str] | None) -> _RowReader | None:
    if copy:
        return _parted_by("\t", _labels(copy[2].split(",")), has_gutter=False)
    if read := _parted(header, has_gutter=False) or _aligned(header, following):
        return read
    gutter = re.match(_GUTTER, header) if any(map(header.__contains__, ",;\t|")) else None
    return _parted(header[gutter.end() :], has_gutter=True) if gutter else None


def _labels(names: list[str]) -> list[Label]:
    return [labels.label_of(name.strip('\ufeff"`[]\r\n ')) for name in names]


def _secret_in(text: str, start: int, stop: int, label: Label, quote: str = '"') -> list[Span]:
    """The value in the cell `text[start:stop]`, if it is a secret."""
    value = text[start:stop].strip(f"{quote}\r ")
    if not label or not labels.is_secret_literal(value[:_LONGEST_HEADER], label):
        return []
    first = text.index(value, start)
    return [(first, first + len(value))]


def _parted(header: str, has_gutter: bool) -> _RowReader | None:
    """For a table with a sign between its cells."""
    sign = next(filter(header.__contains__, "|│\t,;"), None)
    # A list of arguments has a comma at its end, or a space after each one.
    if not sign or (sign in ",;" and (header.rstrip().endswith(sign) or f"{sign} " in header)):
        return None
    names = [name.strip('\ufeff"\r ') for name in header.split(sign)]
    if sum(map(bool, names)) < 2 or not all(re.fullmatch(_NAME, name) for name in names):
        return None
    return _parted_by(sign, _labels(names), has_gutter)


def _parted_by(sign: str, columns: list[Label], has_gutter: bool) -> _RowReader | None:
    def read(row: str) -> list[Span] | None:
        start = gutter.end() if has_gutter and (gutter := re.match(_GUTTER, row)) else 0
        if row.count(sign, start) < len(columns) - 1:
            return None
        found = re.compile(rf'( *"(?:[^"]|"")*+"|[^{sign}]*+)(?:[{sign}]|$)').finditer(row, start)
        pairs = zip(found, columns, strict=False)
        return [span for cell, label in pairs for span in _secret_in(row, *cell.span(1), label)]

    return read if any(columns) else None


def _aligned(header: str, following: str) -> _RowReader | None:
    """For a table whose cells start under their headings, which are capitals or have a rule."""
    is_ruled = "- " in following.strip() and not following.strip("- \r")
    if not (is_ruled or (header.isupper() and "  " in header.strip())):
        return None
    headings = list(re.finditer(r"\S+" if is_ruled else r"\S+(?: \S+)*", header))
    if not all(re.fullmatch(_NAME, heading[0]) for heading in headings):
        return None
    columns = zip(headings, _labels([heading[0] for heading in headings]), strict=True)
    secret = [(heading.start(), label) for heading, label in columns if label]

    def read(row: str) -> list[Span] | None:
        if not row.strip() or any(at and row[at - 1 : at].strip() for at, _ in secret):
            return None
        # A bare name may well stand under `SECRET`, so the value has to look generated.
        words = (re.compile(r"\S*").match(row, at) for at, _ in secret)
        return [span for w in words if w for span in _secret_in(row, *w.span(), Label.WEAK)]

    return read if secret else None


def _in_rows(text: str, at: int, columns: list[Label], syntax: str) -> tuple[list[Span], int]:
    """The secrets in the bracketed rows from `at` on, and where those rows end."""
    spans: list[Span] = []
    quote, left, right = syntax[0], *map(re.escape, syntax[1:])
    whole = rf"{quote}(?:[^{quote}\\]|\\.)*+{quote}|{left}[^{left}{right}]*+{right}"
    row = rf"\s*+,?\s*+{left}((?:{whole}|[^{left}{right}{quote}])*+){right}"
    while any(columns) and (found := re.compile(row).match(text, at)):
        values = re.compile(rf"\s*+((?:{whole}|[^,{quote}])*+),?").finditer(text, *found.span(1))
        for value, label in zip(values, columns, strict=False):
            # Anything but a string is a parameter or an expression.
            if value[1].startswith(quote) and "\n" not in value[1].rstrip():
                spans += _secret_in(text, *value.span(1), label, f"{quote}\n")
        at = found.end()
    return spans, at


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)
