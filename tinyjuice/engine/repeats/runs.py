"""Finds the runs of lines that an earlier result has too, or an earlier part of this one."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

MIN_LINES = 4
_CANDIDATES = 8


def find(
    sums: "array[int]", breaks: list[int], earlier: "list[array[int]]"
) -> Iterator[tuple[range, int, int]]:
    """From left to right, each longest run that crosses no break, and where its earlier copy is.

    That is the copy's index in `earlier`, and its first line. If `sums` is itself in `earlier`, the
    copy ends before the run starts.
    """
    wanted, places = set(sums), defaultdict(list)
    for which, other in enumerate(earlier):
        if len(wanted.intersection(other)) > 1:
            for at in range(len(other) - MIN_LINES + 1):
                if other[at] in wanted:
                    places[other[at : at + MIN_LINES].tobytes()].append((which, at))
    for start, stop in pairwise((0, *breaks, len(sums))):
        while start + MIN_LINES <= stop:
            best, copy = 0, (0, 0)
            opening = sums[start : start + MIN_LINES].tobytes()
            for which, at in places.get(opening, [])[:_CANDIDATES]:
                other, length = earlier[which], 0
                most = min(stop - start, (start if other is sums else len(other)) - at)
                while length < most and sums[start + length] == other[at + length]:
                    length += 1
                if length > best:
                    best, copy = length, (which, at)
            if best >= MIN_LINES:
                yield range(start, start + best), *copy
            start += best if best >= MIN_LINES else 1
