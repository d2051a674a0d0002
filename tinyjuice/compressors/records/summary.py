"""What a field held over all rows, shown or not. It answers "were there any?", so it is exact."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import filterfalse

from tinyjuice.compressors.records import columns
from tinyjuice.compressors.records.columns import Column
from tinyjuice.view import tokens
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job

# Each value is counted if there are no more than this, and they come to no more characters.
_MAX_COUNTED, _COUNTED_CHARS = 16, 300
# More numbers or times than this are a range, unless one number is usual, as a status of 200 is.
_MAX_CODES = 6
_USUAL_SHARE = 0.3
# Of a field with too many values to count, those that this share of rows have are still named.
_COMMON_SHARE = 0.1
_VALUE_CHARS = 100
# So few numbers are codes, and no range.
_MIN_IN_RANGE = 4
# The list of a table's names leaves this share of the view to its rows and to the rest.
_NAMES_SHARE = 0.75

Spelling = Callable[[str], str]


def quoted(value: str) -> str:
    """In quotes if it could be taken for a part of the summary."""
    if not value:
        return "(empty)"
    is_plain = not any(mark in value for mark in (", ", "; ", " ×", " to ", "(empty)"))
    return value if is_plain or value[0] == value[-1] == '"' else f'"{value}"'


def describe(column: Column, spell: Spelling = quoted) -> str:
    """`200 ×1998, 502 ×1`, `5 to 59`, `600 different values`, or some of each."""
    counts = Counter(column)
    if len(counts) == 1:
        return spell(column[0]) if len(column[0]) <= _COUNTED_CHARS else "1 long value"
    ends, named = _range(counts)
    commonest = max(counts.values())
    has_usual = commonest >= len(column) * _USUAL_SHARE and ":" not in ends
    is_few = len(counts) <= (_MAX_COUNTED if has_usual or not ends else _MAX_CODES)
    if is_few and sum(map(len, counts)) <= _COUNTED_CHARS:
        return ", ".join(f"{spell(value)} ×{count}" for value, count in counts.most_common())
    if not ends and commonest >= (least := max(len(column) * _COMMON_SHARE, 2)):
        named = [value for value in counts if counts[value] >= least and len(value) <= _VALUE_CHARS]
    named.sort(key=lambda value: -counts[value])
    others = len(counts) - len(named)
    rest = ends or f"{others} {'other' if named else 'different'} value{'s' * (others != 1)}"
    parts = [f"{spell(value)} ×{counts[value]}" for value in named]
    if others:
        rows = len(column) - sum(counts[value] for value in named)
        parts.append(f"{rest} ×{rows}" if named else rest)
    return ", ".join(parts)


def by_field(fields: Iterable[tuple[str, Column]], spell: Spelling = quoted) -> str:
    return "; ".join(f"{name}: {describe(column, spell)}" for name, column in fields)


def every_name(field: str, column: Column, job: Job, share: float, spell: Spelling = quoted) -> str:
    """A line that names all rows, or "" if that takes more than their `share` of the view."""
    room = share * _NAMES_SHARE
    budget = job.budget * REPORT_BUDGET_FACTOR * room
    names = dict.fromkeys(column)
    if len(names) > budget:
        return ""
    text = f"[every {field}: {', '.join(map(spell, names))}]"
    fits_host = job.max_chars is None or len(text) <= job.max_chars * room * _NAMES_SHARE
    return text if fits_host and tokens.estimate(text) <= budget else ""


def _range(counts: Counter[str]) -> tuple[str, list[str]]:
    """The least and the greatest of numbers or of times, and the values that are neither."""
    numbers = columns.Quantities(counts)
    if within := numbers.ascending:
        low, high, others = within[0], within[-1], numbers.others
    elif within := columns.times(counts):
        low, high, others = min(within), max(within), []
        if len(within) < len(counts):
            others = list(filterfalse(set(within).__contains__, counts))
    else:
        return "", []
    if len(within) < _MIN_IN_RANGE or any(len(one) > _VALUE_CHARS for one in others):
        return "", []
    return f"{low} to {high}", others
