"""The rows of JSON that match a pattern, each with its path."""

import json
import re
from collections.abc import Iterator

from tinyjuice.base import limits
from tinyjuice.base.json_path import Step
from tinyjuice.base.json_spans import Node, children, spelled
from tinyjuice.storage.retrieval import json_source, windows

Row = tuple[tuple[Step, ...], str]

_ESCAPES = r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++'


def matching(node: Node, pattern: re.Pattern[str]) -> list[Row]:
    """A row is an item or a member short enough to print. A longer one is searched inside."""
    rows = list(_inside(node, pattern))
    if rows or not _matches(node, pattern):
        return rows
    return [] if node.rows is not None or _is_long(node) else [(node.path, _short(node))]


def _visit(node: Node, pattern: re.Pattern[str]) -> Iterator[Row]:
    is_table = node.opening == "[" and re.match(r"\[\s*\{", node.source[:200])
    rows = list(_inside(node, pattern)) if is_table or _is_long(node) else []
    # The match may be in the member's name, or span several values.
    if not rows and _matches(node, pattern):
        rows = [(node.path, _short(node))]
    yield from rows


def _inside(node: Node, pattern: re.Pattern[str]) -> Iterator[Row]:
    if node.opening == '"':
        node = json_source.held_in(node) or node
    if node.opening in "[{" and len(node.path) < limits.MAX_JSON_DEPTH:
        for child in children(node):
            yield from _visit(child, pattern)
    elif node.opening == '"' and _is_long(node):
        text = json.loads(node.source)
        spans, has_more = windows.around(text, pattern)
        for start, end in spans:
            note = f" [… {windows.MORE_MATCHES}]" if has_more and end == spans[-1][1] else ""
            yield (*node.path, slice(start, end)), spelled(text[start:end]) + note


def _is_long(node: Node) -> bool:
    return node.end - node.start > windows.LONG_CHARS


def _matches(node: Node, pattern: re.Pattern[str]) -> bool:
    """As it was spelled, or as a view shows it: without escapes."""
    spellings = [node.source]
    if node.key:
        spellings += [f"{node.key}{colon}{spellings[0]}" for colon in (":", ": ")]
    if "\\" in spellings[-1]:
        spellings.append(re.sub(_ESCAPES, lambda run: json.loads(f'"{run[0]}"'), spellings[-1]))
    return any(map(pattern.search, spellings))


def _short(node: Node) -> str:
    text = json_source.on_one_line(node)
    if len(text) <= windows.LONG_CHARS:
        return text
    return f"{text[: windows.MARGIN]}[… {len(text) - windows.MARGIN} more characters at this path]"
