"""What a column of values is: numbers, times or names. Every kind of record is read into these."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import compress, islice

Column = list[str]

_CHUNK_ROWS = 2_000
_SAMPLE_VALUES = 400
_FIRST_VALUES = 50
_NAME_CHARS = 120
_NO_DIGITS = str.maketrans("", "", "0123456789")
# A unit may follow, as in `30ms` and `5%`.
_QUANTITY = r"-?0{1,30}(?:\.0+)?([^\W\d_]{0,5}|%)\Z"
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
    numbers, shapes = _matching(values, _QUANTITY)
    units = {shape[1] for shape in shapes}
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
    moments, shapes = _matching(values, _TIME)
    if len(shapes) != 1:
        return []
    end = shapes[0].end()
    has_one_zone = "0" not in shapes[0].string[end:] or len({one[end:] for one in moments}) == 1
    return moments if has_one_zone else []


def _matching(values: Collection[str], pattern: str) -> tuple[list[str], list[re.Match[str]]]:
    """The values that match, and the match of each shape: a value with zeros for its digits."""
    match = re.compile(pattern).match
    first = (value.translate(TO_ZEROS) for value in islice(values, _FIRST_VALUES))
    if sum(not match(shape) for shape in first) > _MAX_BLANKS:
        return [], []
    shapes = "\n".join(values).translate(TO_ZEROS).split("\n")
    matches = {shape: match(shape) for shape in set(shapes)}
    found = list(compress(values, map(matches.__getitem__, shapes)))
    if len(values) - len(found) > _MAX_BLANKS:
        return [], []
    return found, list(filter(None, matches.values()))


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
