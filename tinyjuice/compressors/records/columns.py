"""What a column of values is: numbers, times or names. Every kind of record is read into these."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice, repeat

from tinyjuice.base.text import without_digits, zeroed

Column = list[str]

_CHUNK_ROWS = 2_000
# Past this many distinct values, interning a column's strings saves no memory.
_SHARED_VALUES = 20_000
_SAMPLE_VALUES = 400
_FIRST_VALUES = 50
_NAME_CHARS = 120
# A column with fewer distinct words holds states, not names. Up to the second number of names may
# differ only in their digits, as one benchmark's sizes do.
_MIN_SUBJECTS, _NAMES_PER_WORD = 6, 8
# A unit may follow, as in `30ms`, `1,200 kB` and `5%`.
_QUANTITY = r"-?0{1,30}(?:,000)*(?:\.0+)?( ?[^\W\d_]{1,5}|%|)\Z"
# Times that sort as text does. With an offset from UTC they do so only if it is the same in all.
_TIME = r'"?(?:\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.,]*)?|\d?\d:\d\d:\d\d[\d.,]*)(?!\d)'
# A column of numbers or times may have this many other values, such as `null` and `-`.
_MAX_BLANKS = 3


def transposed(rows: Iterable[Sequence[str]]) -> list[Column]:
    """Rows of equal length as columns. Equal values share their memory."""
    columns: list[Column] = []
    seen: list[dict[str, str]] = []
    remaining = iter(rows)
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        columns, seen = columns or [[] for _ in chunk[0]], seen or [{} for _ in chunk[0]]
        for column, known, values in zip(columns, seen, zip(*chunk, strict=True), strict=True):
            if not varies(values):
                column += repeat(values[0], len(values))
            elif len(known) > _SHARED_VALUES:
                column += values
            else:
                column += map(known.setdefault, values, values)
    return columns


def varies(values: Sequence[str]) -> bool:
    return values[0] != values[-1] or values.count(values[0]) < len(values)


class Quantities:
    """A column's distinct values as numbers. Empty unless nearly all are numbers of one unit."""

    def __init__(self, values: Collection[str]) -> None:
        numbers, others, shapes = _matching(values, _QUANTITY)
        units = {shape[1] for shape in shapes}
        # `007` is a code, and no number.
        if len(units) != 1 or re.search(r"\n0[0-9]", "\n" + "\n".join(numbers)):
            numbers, units = [], {""}
        unit = units.pop()
        # A float cannot tell two long ids apart.
        convert = float if any("." in shape.string for shape in shapes) else int
        is_bare = not (unit or any("," in shape.string for shape in shapes))
        self.of: Callable[[str], float] = (
            convert if is_bare else lambda value: convert(value.removesuffix(unit).replace(",", ""))
        )
        self.ascending = sorted(numbers, key=self.of)
        # The few values that are no numbers.
        self.others = others

    def among(self, values: Iterable[str]) -> list[float]:
        """These values of the column as numbers, without those that are not numbers."""
        return [self.of(one) for one in values if one not in self.others] if self.ascending else []


def times(values: Collection[str]) -> list[str]:
    """The values that are times. Empty unless nearly all are times of one layout."""
    moments, _, shapes = _matching(values, _TIME)
    if len(shapes) != 1:
        return []
    end = shapes[0].end()
    has_one_zone = "0" not in shapes[0].string[end:] or len({one[end:] for one in moments}) == 1
    return moments if has_one_zone else []


def _matching(
    values: Collection[str], pattern: str
) -> tuple[list[str], list[str], list[re.Match[str]]]:
    """The values that match, the others, and the match of each shape: a value with 0 for digits."""
    match = re.compile(pattern).match
    first = map(zeroed, islice(values, _FIRST_VALUES))
    if sum(not match(shape) for shape in first) > _MAX_BLANKS:
        return [], [], []
    found, others, matches = list[str](), list[str](), dict[str, re.Match[str] | None]()
    remaining = iter(values)
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        shapes = zeroed("\n".join(chunk)).split("\n")
        distinct = set(shapes)
        matches |= {shape: match(shape) for shape in distinct if shape not in matches}
        if len(shapes) == len(chunk) and all(map(matches.__getitem__, distinct)):
            found += chunk
            continue
        for value in chunk:
            is_match = "\n" not in value and matches[zeroed(value)]
            (found if is_match else others).append(value)
        if len(others) > _MAX_BLANKS:
            return [], [], []
    return found, others, list(filter(None, matches.values()))


def sample(column: Column) -> Column:
    return column[:: len(column) // _SAMPLE_VALUES + 1]


def are_subjects(column: Column) -> bool:
    """Whether a field says what each row is about, even if several rows have one name."""
    names = set(sample(column))
    words = {without_digits(name) for name in names if name[:1].isalpha()}
    return len(words) >= max(_MIN_SUBJECTS, len(names) // _NAMES_PER_WORD) and are_names([*words])


def are_names(column: Column) -> bool:
    """Whether most rows have a word of their own, as packages do. Hashes are not names."""
    values = sample(column)
    words = set(map(without_digits, values))
    if len(words) * 2 <= len(values) or sum(map(len, values)) > len(values) * _NAME_CHARS:
        return False
    hashes = sum(not word.strip("abcdefABCDEFx-:./\"'") for word in words)
    return hashes * 2 < len(words)
