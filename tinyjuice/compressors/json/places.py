"""Where in a document each line of its outline comes from, so that a gap can name its path."""

import os
from collections.abc import Iterator

from tinyjuice.base import json_path
from tinyjuice.base.json_path import Step
from tinyjuice.compressors.json.values import Object

# Some members, items or characters of a value: the first, the one after the last, and their step.
_Hop = tuple[int, int, Step]
Place = tuple[_Hop, ...]


def item(place: Place, position: int) -> Place:
    return (*place, (position, position + 1, position))


def part(place: Place, start: int, stop: int) -> Place:
    return (*place, (start, stop, slice(start, stop)))


def member(place: Place, holder: Object, position: int, is_unique: bool) -> Place:
    """Of a name that repeats, a path finds only the last, so the others go by position."""
    key = holder.keys[position]
    if key is None or not (is_unique or key not in holder.keys[position + 1 :]):
        return part(place, position, position + 1)
    return (*place, (position, position + 1, key))


def flag(places: list[Place]) -> str:
    """The narrowest `--path` that holds all of these."""
    first, last = min(places), max(places)
    depth = len(os.path.commonprefix([first, last]))  # noqa: RUF071 - of hops, not characters
    if depth == len(first):
        return json_path.flag(_steps(first))
    return json_path.flag(_steps(part(first[:depth], first[depth][0], last[depth][1])))


def _steps(place: Place) -> Iterator[Step]:
    for _, _, step in place:
        yield step
        if isinstance(step, slice):
            return
