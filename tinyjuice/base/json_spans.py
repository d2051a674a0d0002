"""JSON values as stretches of their own text, for code that must keep how they are spelled."""

import json
import re
from typing import NamedTuple

from tinyjuice.base.json_path import Step

# It only finds where a value ends. Python refuses to convert a very long integer.
_DECODER = json.JSONDecoder(parse_int=len)
_BETWEEN = r"[ \t\r\n,:]*+"


class Node(NamedTuple):
    text: str
    start: int
    end: int
    path: tuple[Step, ...] = ()
    # In an object, the member's name as it was spelled.
    key: str = ""
    # Where that name starts or, in an array, the item.
    member_start: int = 0
    # Only for what is not one stretch of `text`: a slice, or a run of documents.
    rows: "list[Node] | None" = None
    is_run: bool = False

    @property
    def source(self) -> str:
        return self.text[self.start : self.end]

    @property
    def opening(self) -> str:
        """`[`, `{`, a quote, or the first character of another value."""
        return "[" if self.is_run else self.text[self.start]


def value_at(text: str, start: int) -> Node:
    """Raises JSONDecodeError if no whole value starts there."""
    try:
        return Node(text, start, _DECODER.raw_decode(text, start)[1])
    except RecursionError:
        raise json.JSONDecodeError("nested too deep", text, len(text)) from None


def children(node: Node) -> list[Node]:
    """The items of an array or the members of an object, repeated names included."""
    if node.rows is not None:
        return node.rows
    text, found, between = node.text, list[Node](), re.compile(_BETWEEN)

    def skip(at: int) -> int:
        return gap.end() if (gap := between.match(text, at)) else at

    at = skip(node.start + 1)
    while at < node.end - 1:
        step: Step = len(found)
        key, start = "", at
        if node.opening == "{":
            step, end = _DECODER.raw_decode(text, at)
            key, start = text[at:end], skip(end)
        found.append(Node(text, start, value_at(text, start).end, (*node.path, step), key, at))
        at = skip(found[-1].end)
    return found


def spelled(value: object) -> str:
    """Compact JSON that can be written as UTF-8, which half of a surrogate pair cannot."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace").decode()
