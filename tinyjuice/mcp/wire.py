"""JSON-RPC messages, one on a line. A message is edited in place, so its other bytes stay."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from tinyjuice.adapters import Json
from tinyjuice.base import limits
from tinyjuice.base.json_spans import Node, children, spelled

# A stretch of a line's text, and what takes its place.
Edit = tuple[int, int, str]
# Where protocol 2026-07-28 names the server, in the `_meta` of a result.
SERVER_KEY = "io.modelcontextprotocol/serverInfo"


def pieces(stream: IO[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Each line, and True. A line past the limit comes in several pieces, each with False."""
    starts_line = True
    while piece := stream.readline(limits.MAX_MCP_MESSAGE_BYTES):
        ends_line = piece.endswith(b"\n")
        yield piece, starts_line and (ends_line or len(piece) < limits.MAX_MCP_MESSAGE_BYTES)
        starts_line = ends_line


def parse(line: bytes) -> object:
    """None if the line is not JSON in UTF-8."""
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def id_of(fields: Json, key: str = "id") -> str | int | None:
    value = fields.get(key)
    return value if type(value) in (str, int) else None


def line_of(message: object) -> bytes:
    return f"{spelled(message)}\n".encode()


def answer(request: Json, result: Json) -> Json:
    # Protocol 2026-07-28 requires `resultType`, and earlier ones allow it.
    return {"jsonrpc": "2.0", "id": request["id"], "result": result | {"resultType": "complete"}}


def result_in(line: bytes) -> Node:
    text = line.decode()
    return member(Node(text, text.index("{"), text.rindex("}") + 1), "result")


def member(node: Node, name: str) -> Node:
    """Of a repeated name, the last counts, as it does for `parse`."""
    return {child.path[-1]: child for child in children(node)}[name]


def edited(text: str, edits: Iterable[Edit]) -> bytes:
    parts, at = [], 0
    for start, end, replacement in sorted(edits):
        parts += [text[at:start], replacement]
        at = end
    return "".join((*parts, text[at:])).encode()
