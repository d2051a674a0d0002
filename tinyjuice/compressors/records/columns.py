"""What a column of values is: numbers, times or names. Every kind of record is read into these."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

Column = list[str]

_CHUNK_ROWS = 2_000
_SAMPLE_VALUES = 400
_NAME_CHARS = 120
_NO_DIGITS = str.maketrans("", "", "0123456789")
# Neither `007` nor `1.2.3`. A unit may follow, as in `30ms` and `5%`.
_QUANTITY = r"(-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?)([^\W\d]{0,5}|%)"
# Times that sort as text does. With an offset from UTC they do so only if it is the same in all.
_TIME = r'"?(?:\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.,]*)?|\d?\d:\d\d:\d\d[\d.,]*)(?!\d)'
TO_ZEROS = str.maketrans("123456789", "000000000")
# Beside numbers or times there may be this many values that are none, such as `null` and `-`.
_MAX_BLANKS = 3


def transposed(rows: Iterable[Sequence[str]]) -> list[Column]:
    """Rows of equal length as columns. Equal values share their memory."""
    columns: list[Column] = []
    remaining = iter(rows)
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        columns = columns or [[] for _ in chunk[0]]
        seen: dict[str, str] = {}
        for column, values in zip(columns, zip(*chunk, strict=True), strict=True):
            column += map(seen.setdefault, values, values)
    return columns


def quantities(values: Iterable[str]) -> dict[str, float]:
    """The values that are numbers of one unit. Empty unless nearly all are."""
    found: dict[str, float] = {}
    units, blanks, match = set(), 0, re.compile(_QUANTITY).fullmatch
    for value in values:
        if parts := match(value):
            number, unit = parts.groups()
            # A float cannot tell two long ids apart.
            found[value] = int(number) if number.lstrip("-").isdigit() else float(number)
            units.add(unit)
        elif (blanks := blanks + 1) > _MAX_BLANKS:
            return {}
    return found if len(units) == 1 else {}


def times(values: Iterable[str]) -> set[str]:
    """The values that are times of one layout. Empty unless nearly all are."""
    match, blanks = re.compile(_TIME).match, 0
    moments, layouts = set(), set()
    for value in values:
        if found := match(value):
            moments.add(value)
            layouts.add((found.end(), value[found.end() :]))
        else:
            blanks += 1
        if blanks > _MAX_BLANKS or len(layouts) > 1:
            return set()
    shapes = set("\n".join(moments).translate(TO_ZEROS).split("\n"))
    return moments if len(shapes) == 1 else set()


def sample(column: Column) -> Column:
    return column[:: len(column) // _SAMPLE_VALUES + 1]


def without_digits(value: str) -> str:
    return value.translate(_NO_DIGITS)


def are_names(column: Column) -> bool:
    """Rows that are known by a word, as packages are, cannot stand in for each other."""
    values = sample(column)
    words = set(map(without_digits, values))
    if len(words) * 2 <= len(values) or sum(map(len, values)) > len(values) * _NAME_CHARS:
        return False
    hashes = sum(not word.strip("abcdefABCDEFx-:./\"'") for word in words)
    return hashes * 2 < len(words)
