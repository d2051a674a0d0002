"""What a column of values is: numbers, times or names. Every kind of record is read into these."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

Column = list[str]

_CHUNK_ROWS = 2_000
_SAMPLE_VALUES = 400
_NAME_CHARS = 120
_NO_DIGITS = str.maketrans("", "", "0123456789")
# A unit may follow, as in `30ms` and `5%`.
_QUANTITY = r"-?0{1,30}(?:\.0+)?([^\W\d_]{0,5}|%)"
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


def quantities(values: Collection[str]) -> dict[str, float]:
    """Of distinct values, the numbers of one unit. Empty unless nearly all are such."""
    units, blanks = set(), 0
    numbers: list[str] = []
    for shape, alike in _by_shape(values):
        if parts := re.fullmatch(_QUANTITY, shape):
            units.add(parts[1])
            numbers += alike
        elif (blanks := blanks + len(alike)) > _MAX_BLANKS:
            return {}
    text = "\n" + "\n".join(numbers)
    # `007` is a code, and no number.
    if len(units) != 1 or re.search(r"\n0[0-9]", text):
        return {}
    spelled = text.replace(units.pop() or "\0", "").split()
    # A float cannot tell two long ids apart.
    convert = float if "." in text else int
    return dict(zip(numbers, map(convert, spelled), strict=True))


def times(values: Collection[str]) -> list[str]:
    """Of distinct values, the times of one layout. Empty unless nearly all are such."""
    moments: list[str] = []
    blanks = 0
    for shape, alike in _by_shape(values):
        if not (found := re.match(_TIME, shape)):
            blanks += len(alike)
        elif moments or len({value[found.end() :] for value in alike}) > 1:
            return []
        else:
            moments = alike
        if blanks > _MAX_BLANKS:
            return []
    return moments


def _by_shape(values: Collection[str]) -> Iterable[tuple[str, list[str]]]:
    """Values that differ only in their digits, so that a pattern is tried once for them all."""
    first = list(islice(values, _MAX_BLANKS + 1))
    if len(first) > _MAX_BLANKS and not any(value.lstrip('-"')[:1].isdigit() for value in first):
        return [("", first)]
    groups: dict[str, list[str]] = {}
    shapes = "\n".join(values).translate(TO_ZEROS).split("\n")
    for shape, value in zip(shapes, values, strict=True):
        groups.setdefault(shape, []).append(value)
    return groups.items()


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
