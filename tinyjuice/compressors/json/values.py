"""JSON read without changing it: numbers keep their spelling, and objects their repeated keys."""

import json
import re
from typing import TypeAlias

from tinyjuice import limits

Span: TypeAlias = tuple[int, int] | None
# A number is the bytes that spell it.
Value: TypeAlias = "Object | list[Value] | str | bytes | bool | None"

_TO_NEXT_MARK = r'(?:[^"{}:]++|"(?:[^"\\]++|\\.)*+")*+([{}:]|\Z)'
_TO_OPENING = re.compile(r"[ \t\r\n]*+(?=[\[{])")
_OTHER_SCALAR = re.compile(
    r"-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|Infinity)|true|false|null|NaN|[->]"
)
_MAX_VALUES = 750_000
_TOO_DEEP = f"JSON nested more than {limits.MAX_JSON_DEPTH} deep"


class Object:
    __slots__ = ("key_lines", "members", "span")

    def __init__(self, members: list[tuple[str, Value]]) -> None:
        self.members = members
        self.span: Span = None
        self.key_lines: list[int] | None = None

    def member_spans(self) -> list[Span]:
        """The lines of each member, where members have lines of their own."""
        if self.span is None or not self.key_lines:
            return [None] * len(self.members)
        ends = [*self.key_lines[1:], self.span[1]]
        return [(a, max(a, b - 1)) for a, b in zip(self.key_lines, ends, strict=True)]


def parse(text: str, start: int = 0, locate: bool = True) -> tuple[list[Value], int]:
    """The whole arrays and objects that follow each other from `start`, and where they end."""
    if sum(map(text.count, "{[,")) > _MAX_VALUES:
        raise limits.LimitError(f"more than {_MAX_VALUES} JSON values")
    objects: list[Object] = []

    def make(members: list[tuple[str, Value]]) -> Object:
        objects.append(Object(members))
        return objects[-1]

    decoder = json.JSONDecoder(
        object_pairs_hook=make,
        parse_int=str.encode,
        parse_float=str.encode,
        parse_constant=str.encode,
    )
    documents: list[Value] = []
    end = start
    try:
        while opening := _TO_OPENING.match(text, end):
            document, end = decoder.raw_decode(text, opening.end())
            documents.append(document)
    except ValueError:
        pass
    except RecursionError:
        raise limits.LimitError(_TOO_DEEP) from None
    _check_depth(documents)
    if locate and "\n" in text.strip():
        _locate(text[:end], start, objects)
    return documents, end


def _check_depth(level: list[Value]) -> None:
    for _ in range(limits.MAX_JSON_DEPTH):
        level = [
            inner for value in level for inner in children(value) if type(inner) in (list, Object)
        ]
        if not level:
            return
    raise limits.LimitError(_TOO_DEEP)


def children(value: Value) -> list[Value]:
    if isinstance(value, Object):
        return [inner for _, inner in value.members]
    return value if isinstance(value, list) else []


def _locate(text: str, start: int, objects: list[Object]) -> None:
    """Give each object its lines. The decoder made them in the order of their closing braces."""
    closing = iter(objects)
    unclosed: list[list[int]] = []
    line = text.count("\n", 0, start) + 1
    for match in re.compile(_TO_NEXT_MARK).finditer(text, start):
        line += text.count("\n", *match.span())
        if match[1] == ":":
            unclosed[-1].append(line)
        elif match[1] == "{":
            unclosed.append([line])
        elif match[1] == "}":
            first, *key_lines = unclosed.pop()
            found = next(closing)
            found.span = (first, line)
            found.key_lines = key_lines if first < line else None


def quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return quoted.encode("utf-8", "backslashreplace").decode()


def bare(text: str) -> str:
    """A string without its quotes, unless it could then be taken for something else."""
    is_plain = (
        text.isprintable() and text[:1] not in '"[{ ↓' and text[-1] != " " and "|" not in text
    )
    return text if is_plain and not _OTHER_SCALAR.fullmatch(text) else quote(text)


def key_text(key: str, special: str = ":") -> str:
    is_plain = key.isprintable() and key[:1] not in '"[- ' and "|" not in key
    is_plain = is_plain and key[-1] != " " and not any(mark in key for mark in special)
    return key if is_plain else quote(key)


def scalar(value: Value) -> str:
    if isinstance(value, str):
        return quote(value)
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
    if not isinstance(value, list | Object):
        return scalar(value)
    if 2 * len(value if isinstance(value, list) else value.members) > room:
        return None
    if isinstance(value, list):
        brackets, members = "[]", [("", item) for item in value]
    else:
        brackets, members = "{}", [(f"{quote(key)}:", item) for key, item in value.members]
    parts = []
    for key, item in members:
        room -= len(key) + 2
        if (text := _minified(item, room)) is None or len(text) > room:
            return None
        room -= len(text)
        parts.append(key + text)
    return brackets[0] + ",".join(parts) + brackets[1]
