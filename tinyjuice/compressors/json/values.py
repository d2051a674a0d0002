"""JSON read without changing it: numbers keep their spelling, and objects their repeated keys."""

import json
import re
from array import array
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from tinyjuice.base import json_spans, limits

Span: TypeAlias = tuple[int, int] | None
# A number is the bytes that spell it.
Value: TypeAlias = "Object | list[Value] | str | bytes | bool | None"

_TO_NEXT_MARK = r'(?:[^"{}:]++|"(?:[^"\\]++|\\.)*+")*+([{}:]|\Z)'
_TO_OPENING = re.compile(r"[ \t\r\n]*+(?=[\[{])")
_OTHER_SCALAR = re.compile(
    r"-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|Infinity)|true|false|null|NaN|[->]"
)
_MAX_VALUES = 750_000
_SHARED_VALUES = 4_096
_TOO_DEEP = f"JSON nested more than {limits.MAX_JSON_DEPTH} deep"


class Object:
    __slots__ = ("keys", "lines", "values")

    def __init__(self, keys: tuple[str | None, ...], values: tuple[Value, ...]) -> None:
        # None for a member that is left out, so that the others keep their positions.
        self.keys = keys
        self.values = values
        # The line of the opening brace, of each key unless all share it, and of the closing brace.
        self.lines: Span | array[int] = None

    def members(self) -> list[tuple[int, str, Value]]:
        """Each with its position."""
        members = enumerate(zip(self.keys, self.values, strict=True))
        return [(at, key, value) for at, (key, value) in members if key is not None]

    def get(self, key: str) -> Value:
        return self.values[self.keys.index(key)] if key in self.keys else None

    def leave_out(self, keys: Container[str | None]) -> None:
        self.keys = tuple(None if key in keys else key for key in self.keys)

    @property
    def span(self) -> Span:
        if not isinstance(self.lines, array):
            return self.lines
        return self.lines[0], self.lines[-1]

    def member_span(self, position: int) -> Span:
        """The lines of a member, where members have lines of their own."""
        if not isinstance(self.lines, array):
            return None
        first, following = self.lines[position + 1 : position + 3]
        return first, max(first, following - 1)


_CONTAINERS = (list, Object)


def parse(text: str, start: int = 0, locate: bool = True) -> tuple[list[Value], int]:
    """The whole arrays and objects that follow each other from `start`, and where they end."""
    if sum(map(text.count, "{[,")) > _MAX_VALUES:
        raise limits.LimitError(f"more than {_MAX_VALUES} JSON values")
    objects: list[Object] = []
    # Rows share their keys and their common values, which is most of their memory.
    shapes: dict[tuple[str, ...], tuple[str, ...]] = {}
    words: dict[str, str] = {}
    number = lru_cache(_SHARED_VALUES)(str.encode)

    def make(members: list[tuple[str, Value]]) -> Object:
        keys, values = zip(*members, strict=True) if members else ((), ())
        shared = [words.setdefault(one, one) if type(one) is str else one for one in values]
        if len(words) > _SHARED_VALUES:
            words.clear()
        objects.append(Object(shapes.setdefault(keys, keys), tuple(shared)))
        return objects[-1]

    decoder = json.JSONDecoder(
        object_pairs_hook=make,
        parse_int=number,
        parse_float=number,
        parse_constant=number,
    )
    documents: list[Value] = []
    end, counted, line = start, 0, 1
    is_in_lines = locate and text.count("\n") > text.endswith("\n")
    try:
        while opening := _TO_OPENING.match(text, end):
            document, end = decoder.raw_decode(text, opening.end())
            documents.append(document)
            line += text.count("\n", counted, opening.end())
            counted = opening.end()
            if locate and text.find("\n", counted, end) >= 0:
                _locate(text, counted, end, line, objects)
            elif is_in_lines and isinstance(document, Object):
                document.lines = line, line
            objects.clear()
    except ValueError:
        pass
    except RecursionError:
        raise limits.LimitError(_TOO_DEEP) from None
    _check_depth(documents)
    return documents, end


def _check_depth(level: list[Value]) -> None:
    for _ in range(limits.MAX_JSON_DEPTH):
        if not (level := _inner(level)):
            return
    raise limits.LimitError(_TOO_DEEP)


def children(value: Value) -> Sequence[Value]:
    if isinstance(value, Object):
        return value.values
    return value if isinstance(value, list) else ()


def objects_in(root: Value) -> Iterator[Object]:
    level = [root]
    while level:
        yield from (value for value in level if isinstance(value, Object))
        level = _inner(level)


def _inner(level: list[Value]) -> list[Value]:
    return [one for value in level for one in children(value) if type(one) in _CONTAINERS]


def _locate(text: str, start: int, end: int, line: int, objects: list[Object]) -> None:
    """Give each object its lines. The decoder made them in the order of their closing braces."""
    closing = iter(objects)
    unclosed: list[list[int]] = []
    for match in re.compile(_TO_NEXT_MARK).finditer(text, start, end):
        line += text.count("\n", *match.span())
        if match[1] == ":":
            unclosed[-1].append(line)
        elif match[1] == "{":
            unclosed.append([line])
        elif match[1] == "}":
            lines = unclosed.pop()
            next(closing).lines = array("I", [*lines, line]) if lines[0] < line else (line, line)


def bare(text: str) -> str:
    """A string without its quotes, unless it could then be taken for something else."""
    is_plain = (
        text.isprintable() and text[:1] not in '"[{ ↓' and text[-1] != " " and "|" not in text
    )
    return text if is_plain and not _OTHER_SCALAR.fullmatch(text) else json_spans.spelled(text)


def key_text(key: str, special: str = ":") -> str:
    is_plain = key.isprintable() and key[:1] not in '"[- ' and "|" not in key
    is_plain = is_plain and key[-1] != " " and not any(mark in key for mark in special)
    return key if is_plain else json_spans.spelled(key)


def scalar(value: Value) -> str:
    if isinstance(value, str):
        return json_spans.spelled(value)
    return value.decode() if isinstance(value, bytes) else _WORDS[value]


_WORDS: dict[object, str] = {None: "null", True: "true", False: "false"}


def inline(value: Value, room: int) -> str | None:
    """`value` on one line, or None where that would take more than `room` characters."""
    if isinstance(value, str):
        return bare(value) if len(value) <= room else None
    return _minified(value, room)


def _minified(value: Value, room: int) -> str | None:
    if isinstance(value, str) and len(value) > room:
        return None
    if not isinstance(value, _CONTAINERS):
        return scalar(value)
    if 2 * len(children(value)) > room:
        return None
    if isinstance(value, list):
        brackets, members = "[]", [("", item) for item in value]
    else:
        brackets, members = (
            "{}",
            [(f"{json_spans.spelled(key)}:", item) for _, key, item in value.members()],
        )
    parts = []
    for key, item in members:
        room -= len(key) + 2
        if (text := _minified(item, room)) is None or len(text) > room:
            return None
        room -= len(text)
        parts.append(key + text)
    return brackets[0] + ",".join(parts) + brackets[1]
