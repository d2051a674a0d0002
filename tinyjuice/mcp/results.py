"""Views in the answer to a `tools/call`: of its text blocks, and of their structured copies."""

from collections.abc import Iterator
from itertools import groupby

from tinyjuice.adapters import Json, payloads
from tinyjuice.adapters.payloads import object_at, text_at
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import HOOK_FLOOR
from tinyjuice.base.json_spans import Node, children, spelled
from tinyjuice.mcp import wire

# A block this long is compacted alone. Joined to its neighbours, its format might go unrecognised.
_LARGE_BLOCK = 2048
_SCHEMA_NOTES = {"type", "title", "description", "default", "examples", "$schema", "$comment"}
_PLAIN_SCHEMA = _SCHEMA_NOTES | {"properties", "required", "additionalProperties", "items", "$defs"}


def compacted(line: bytes, result: Json, call: ToolCall, tool: Json | None) -> bytes:
    """`line`, which holds `result`, with views. `tool` is the tool's definition, if it is known."""
    blocks = result.get("content")
    if result.get("isError") or not isinstance(blocks, list):
        return line
    runs = list(_runs(blocks))
    texts = ["\n".join(blocks[n]["text"] for n in run) for run in runs]
    made = zip(runs, texts, payloads.views(call, texts, HOOK_FLOOR), strict=True)
    views = [(run, text, view) for run, text, view in made if view]
    if not views:
        return line

    source = wire.result_in(line)
    nodes = children(wire.member(source, "content"))
    edits: list[wire.Edit] = []
    for run, text, view in views:
        first = wire.member(nodes[run[0]], "text")
        edits.append((first.start, first.end, spelled(view)))
        edits.append((nodes[run[0]].end, nodes[run[-1]].end, ""))
        # Many hosts show the model the structured form, in place of the text or beside it.
        if tool is not None and "structuredContent" in result:
            node, schema = wire.member(source, "structuredContent"), tool.get("outputSchema") or {}
            for copy in _copies(text, result["structuredContent"], node, schema):
                edits.append((copy.start, copy.end, spelled(view)))
    # Two equal blocks have one copy between them.
    return wire.edited(source.text, {edit[:2]: edit for edit in edits}.values())


def _runs(blocks: list[object]) -> Iterator[list[int]]:
    """The positions of neighbouring text blocks that count as one text."""
    for likeness, run in groupby(enumerate(blocks), lambda pair: _group_key(*pair)):
        if likeness is not None:
            yield [position for position, _ in run]


def _group_key(position: int, block: object) -> object:
    """Equal for blocks that may be joined, and None for one that must stay as it is."""
    text = text_at(block, "text")
    if not isinstance(block, dict) or block.get("type") != "text" or text is None:
        return None
    if object_at(block, "annotations").get("audience") == ["user"]:
        return None
    # Servers send a list as a block for each item.
    is_row = text.startswith("{") and text.rstrip().endswith("}")
    is_alone = len(text) >= _LARGE_BLOCK and not is_row
    return block | {"text": None}, is_row, position if is_alone else None


def _copies(text: str, value: object, node: Node, schema: object) -> Iterator[Node]:
    """The strings in `value` that equal `text`, and that its schema lets be any other text."""
    rules = {} if schema is True else schema
    if not isinstance(rules, dict) or not rules.keys() <= _PLAIN_SCHEMA:
        return
    if value == text:
        yield node
    elif isinstance(value, dict):
        others = rules.get("additionalProperties", {})
        for name in (name for name, inner in value.items() if _holds(text, inner)):
            field = object_at(rules, "properties").get(name, others)
            yield from _copies(text, value[name], wire.member(node, name), field)
    elif isinstance(value, list) and _holds(text, value):
        for item, child in zip(value, children(node), strict=True):
            yield from _copies(text, item, child, rules.get("items", {}))


def _holds(text: str, value: object) -> bool:
    """Asked first, because finding a value's place in the line is slow."""
    if isinstance(value, dict | list):
        return any(
            _holds(text, one) for one in (value.values() if isinstance(value, dict) else value)
        )
    return value == text
