"""The rows that stay when there is no room for all: both ends, and the odd ones."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from heapq import nlargest
from itertools import compress, islice, pairwise

from tinyjuice.base.text import without_digits
from tinyjuice.compressors.records import columns
from tinyjuice.compressors.records.columns import Column
from tinyjuice.view import outliers
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ROWS = Label("rows", HideReason.CUT)
# The rows shown from the start and from the end of a table.
TABLE_ENDS = 5, 2

_MAX_ODD_ROWS = 24
# Rows shown for one rare value. A rare state, such as `Evicted`, makes each row worth knowing.
_PER_STATE, _PER_NUMBER = 20, 3
# A row that is less surprising than this is only an example of its kind.
_NOTEWORTHY = 2.0
_MAX_EXAMPLES = 8
_OUTLIERS_PER_END = 3
# An outlier is this many times the 10th-to-90th percentile range outside that range.
_OUTLIER_DISTANCE = 3
_LEAP, _FAR = 5, 20
_SAMPLE_ROWS = 400
_FEW_STATES = 4
_OUTLYING = 5.0
# A rising column with more distinct values than this is a counter, so its changes are not odd.
_MAX_SETTINGS = 6
_MAX_KINDS = 24
# A year and its month, or the year that ends `31/12/2026`, `31.12.2026` or `Dec 31, 2026`.
_DATE = (
    r"(?<!\d)(\d{4})[-/](\d\d)[-/]\d\d"
    r"|(?:\d[./-]\d\d?[./-]|[A-Z][a-z]{2}[ /-](?:\d\d?,? )?)(\d{4})(?!\d)"
)
_DATE_CHARS = 18

# A row's rank, and its distance within that rank.
Standing = tuple[Rank, int]


def telling_rows(fields: list[Column], count: int, ends: tuple[int, int]) -> dict[int, Standing]:
    found: dict[int, Standing] = {}
    for rows in (range(min(ends[0], count)), range(count - 1, max(count - ends[1], 0) - 1, -1)):
        found |= {row: (Rank.CONTEXT, distance) for distance, row in enumerate(rows)}
    surprises: dict[int, float] = {}
    for column in fields:
        for row, surprise in _odd_rows(column):
            surprises[row] = max(surprise, surprises.get(row, 0))
    examples = 0
    for row in nlargest(_MAX_ODD_ROWS, surprises, key=surprises.__getitem__):
        distance = outliers.distance(surprises[row])
        if surprises[row] >= _NOTEWORTHY:
            found[row] = Rank.OUTLIER, distance
        elif row not in found and (examples := examples + 1) <= _MAX_EXAMPLES:
            found[row] = Rank.CONTEXT, distance
    return found


def odd_fields(fields: list[Column], rows: Container[int]) -> Iterator[tuple[int, int]]:
    """For these rows, each with the place of a field that is odd in it."""
    for place, column in enumerate(fields):
        yield from ((row, place) for row, _ in _odd_rows(column) if row in rows)


def _odd_rows(column: Column) -> Iterator[tuple[int, float]]:
    yield from _unusual(column)
    yield from _outliers(column)
    yield from _outlying_dates(column)
    if 0 < column.count("") <= min(_PER_NUMBER, len(column) // 100):
        yield from ((row, _OUTLYING) for row, value in enumerate(column) if not value)


def _unusual(column: Column) -> Iterator[tuple[int, float]]:
    some = columns.sample(column)
    # Times and counters change on every row, so a rare value among them means nothing.
    is_time = len(columns.times(set(some))) > 1 or _counts_up(some)
    if is_time or len(set(some)) > _MAX_KINDS >= len(set(map(without_digits, some))):
        # Messages that differ only in their numbers are of one kind, and a rare kind is odd.
        joined = without_digits("\0".join(column))
        is_one_kind = joined == "\0".join([without_digits(column[0])] * len(column))
        if not is_one_kind and len(kinds := joined.split("\0")) == len(column):
            yield from _limited(kinds)
    if is_time:
        yield from _longest_pause(column)
    if not is_time and len(set(some)) * 2 <= len(some):
        yield from _limited(column)


def _longest_pause(column: Column) -> Iterator[tuple[int, float]]:
    """The rows on both sides of one pause that is far longer than any other."""
    rows = range(0, len(column), len(column) // _SAMPLE_ROWS + 1)
    *_, (second, _), (longest, end) = sorted([(0, 0), (0, 0), *_pauses(column, rows)])
    if second and longest >= second * _FAR:
        _, end = max(_pauses(column, range(end - rows.step, end + 1)))
        yield from ((row, _OUTLYING) for row in (end - 1, end))


def _pauses(column: Column, rows: range) -> Iterator[tuple[int, int]]:
    """The seconds before each of these rows, if all have a time of day."""
    clocks = [re.search(r"(\d\d?):(\d\d):(\d\d)", column[row]) for row in rows]
    seconds = [int(one[1]) * 3600 + int(one[2]) * 60 + int(one[3]) for one in clocks if one]
    if len(seconds) == len(rows):
        for row, (before, after) in zip(rows[1:], pairwise(seconds), strict=True):
            yield (after - before) % 86_400, row


def minority_rows(fields: list[Column]) -> Iterator[int]:
    """The rows that have the less usual of a few states."""
    for column in fields:
        if len(set(columns.sample(column))) <= _FEW_STATES:
            counts = Counter(column)
            few = {one for one, times in counts.items() if times * _FEW_STATES <= len(column)}
            yield from (row for row, one in enumerate(column) if one in few)


def _counts_up(values: Column) -> bool:
    numbers = columns.Quantities(set(values))
    in_order = numbers.among(values)
    return len(numbers.ascending) > _MAX_SETTINGS and in_order == sorted(in_order)


def _limited(column: Column) -> Iterator[tuple[int, float]]:
    """A column's outliers. Each further row with the same value counts as less surprising."""
    seen: Counter[str] = Counter()
    rows = dict(sorted(outliers.in_column(column)))
    times = Counter(column[row] for row in rows)
    for row, surprise in rows.items():
        value = column[row]
        seen[value] += 1
        is_state = value[:1].isalpha()
        # A word that very few rows have is an outlier even in a column of many different words.
        if is_state and times[value] <= _PER_NUMBER and _is_alone(column, value):
            surprise = max(surprise, _NOTEWORTHY)
        if seen[value] <= (_PER_STATE if is_state else _PER_NUMBER):
            less = surprise / seen[value]
            yield row, max(less, _NOTEWORTHY) if is_state and surprise >= _NOTEWORTHY else less


def _is_alone(column: Column, value: str) -> bool:
    return column.count(value) * 100 <= len(column)


def _outlying_dates(column: Column) -> Iterator[tuple[int, float]]:
    """The few rows that are dated far from all the others."""
    if not any(re.search(_DATE, value[:_DATE_CHARS]) for value in (column[0], column[-1])):
        return
    search = re.compile(_DATE).search

    def day(value: str) -> int | None:
        found = search(value, 0, _DATE_CHARS)
        return found and int(found[1] or found[3]) * 365 + int(found[2] or 0) * 30

    usual = sorted(one for one in map(day, columns.sample(column)) if one is not None)
    if len(usual) < outliers.MIN_ALIKE:
        return
    low, high = usual[len(usual) // 10], usual[-1 - len(usual) // 10]
    # In days. Where only the year was read, the next year may be one day later.
    reach = max((high - low) * _OUTLIER_DISTANCE, 60 if low % 365 else 365)
    days = {start: day(start) for start in {value[:_DATE_CHARS] for value in column}}
    far = {start for start, one in days.items() if one and not low - reach <= one <= high + reach}
    rows = [row for row, value in enumerate(column) if value[:_DATE_CHARS] in far] if far else []
    if len(rows) <= _OUTLIERS_PER_END * 2:
        yield from ((row, _OUTLYING) for row in rows)


def _outliers(column: Column) -> Iterator[tuple[int, float]]:
    some = columns.sample(column)
    usual = sorted(columns.Quantities(set(some)).among(some))
    if len(usual) < outliers.MIN_ALIKE:
        return
    numbers = columns.Quantities(dict.fromkeys(column))
    ascending, number = numbers.ascending, numbers.of
    if len(ascending) < outliers.MIN_ALIKE:
        return
    low, high = usual[len(usual) // 10], usual[-1 - len(usual) // 10]
    reach = (high - low) * _OUTLIER_DISTANCE
    # In a widely spread column, a lone value near zero passes the range test, so check it apart.
    lowest, following = ascending[:2]
    if 0 <= number(lowest) * _FAR < low <= number(following) * 2 and column.count(lowest) == 1:
        yield column.index(lowest), _OUTLYING
    for extremes in (reversed(ascending), ascending):
        *values, next_in = islice(extremes, _OUTLIERS_PER_END + 1)
        far = [value for value in values if not low - reach <= number(value) <= high + reach]
        if low - reach <= number(next_in) <= high + reach:
            yield from ((column.index(value), _OUTLYING) for value in far)
        else:
            # Many values are far out: a long tail. Show its end as a sample, and any leap in it.
            leaps = [abs(number(value)) > abs(number(next_in)) * _LEAP for value in values]
            yield column.index(values[0]), 1
            yield from ((column.index(value), _OUTLYING) for value in compress(values, leaps))
