"""An original without the values of its secrets, and the lines that a view must then show."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from tinyjuice.base.record import Record
from tinyjuice.base.text import Haystack, strip_colour
from tinyjuice.policies.secrecy import columns, hits, labels, notations, values
from tinyjuice.policies.secrecy.values import Span

# It stands in the stored text, so that every way of retrieving it says what happened.
MASK = "[secret not stored, see the view]"
NOTE = "[secrets are masked in the stored original"

_MOST_SECRETS = 1000
_MOST_DISTINCT = 100
# A longer line is quoted only at its secrets, with this much before each.
_WHOLE_LINE_CHARS, _LEAD_CHARS = 300, 40


class TooManySecretsError(Exception):
    pass


class Masked(Record):
    # What may be stored. It has the original's lines, one for one.
    text: str
    # Each piece of the original that holds a secret, and the numbers of the lines that have it.
    quotes: dict[str, list[int]]

    def note(self, view: str = "") -> str:
        """What must follow `view`, so that the model has all that the store lacks."""
        rows = [
            f"{','.join(map(str, numbers))}: {quote}"
            for quote, numbers in self.quotes.items()
            if numbers[1:] or quote not in view
        ]
        return "\n".join([f"{NOTE}; these are its lines:]", *rows]) if rows else f"{NOTE}]"


def spans_in(plain: str) -> Iterator[Span]:
    """Where a text without colour holds secrets. The spans are in no order, and may overlap."""
    lowered = Haystack(plain, any_case=True)
    finders = (values.labelled, values.escaped_labels, notations.placed, columns.cells, hits.quoted)
    return chain.from_iterable(find(plain, lowered) for find in finders)


def of(text: str) -> Masked | None:
    """None if the text holds no secret."""
    plain = strip_colour(text)
    spans = list(islice(spans_in(plain), _MOST_SECRETS + 1))
    if not spans:
        return None
    spans += islice(_echoes(plain, spans), _MOST_SECRETS + 1)
    if len(spans := _merged(spans)) > _MOST_SECRETS:
        raise TooManySecretsError
    lines, plain_lines = text.split("\n"), plain.split("\n")
    quotes: dict[str, list[int]] = {}
    for index, own in _by_line(plain, spans).items():
        lines[index] = _masked(plain_lines[index], own)
        for quote in _quotes(plain_lines[index], own):
            quotes.setdefault(quote, []).append(index + 1)
    return Masked("\n".join(lines), quotes)


def _echoes(plain: str, spans: list[Span]) -> Iterator[Span]:
    """A value that was labelled once is as secret where it stands without its label."""
    firsts = {re.split(r"[\s;,]", plain[start:stop], maxsplit=1)[0] for start, stop in spans}
    if len(spans) > _MOST_SECRETS or len(firsts) > _MOST_DISTINCT:
        raise TooManySecretsError
    for value in filter(labels.looks_generated, firsts):
        yield from ((at, at + len(value)) for at in values.places(plain, value))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged


def _by_line(plain: str, spans: list[Span]) -> dict[int, list[Span]]:
    """For each line, counted from 0, its spans as slices of that line. None crosses a line."""
    found: dict[int, list[Span]] = {}
    index = counted = line_start = 0
    for start, stop in spans:
        if passed := plain.count("\n", counted, start):
            index, line_start = index + passed, plain.rindex("\n", counted, start) + 1
        counted = start
        found.setdefault(index, []).append((start - line_start, stop - line_start))
    return found


def _masked(line: str, spans: list[Span]) -> str:
    parts, at = [], 0
    for start, stop in spans:
        # JSON must stay JSON for `retrieve --path`.
        is_number = line[start:stop].isdigit() and line[at:start].rstrip().endswith('":')
        parts += [line[at:start], f'"{MASK}"' if is_number else MASK]
        at = stop
    return "".join([*parts, line[at:]])


def _quotes(line: str, spans: list[Span]) -> list[str]:
    if len(line) <= _WHOLE_LINE_CHARS:
        return [line.strip()]
    windows = _merged([(max(a - _LEAD_CHARS, 0), b + 1) for a, b in spans])
    return [f"{'…' * (a > 0)}{line[a:b].strip()}{'…' * (b < len(line))}" for a, b in windows]
