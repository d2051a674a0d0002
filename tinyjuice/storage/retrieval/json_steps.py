"""Following a path into JSON. Where jq would answer `null`, this says what is there instead."""

import json
from collections.abc import Iterable

from tinyjuice.base import json_path
from tinyjuice.base.json_path import Step
from tinyjuice.base.json_spans import Node, children, spelled
from tinyjuice.storage.retrieval import json_source

_NAMES_LISTED = 20


def follow(node: Node, steps: Iterable[Step]) -> Node:
    for step in steps:
        if node.opening == '"':
            node = json_source.held_in(node) or node
        if node.opening in "[{":
            node = _into(node, step)
        elif node.opening == '"' and isinstance(step, slice):
            node = _substring(node, step)
        else:
            what = "a string that holds no JSON" if node.opening == '"' else node.source[:40]
            raise _missing(node, step, f"it is {what}")
    return node


def _into(node: Node, step: Step) -> Node:
    rows = children(node)
    is_object = node.opening == "{"
    if isinstance(step, str):
        # Of a name that repeats, jq also takes the last.
        for row in reversed(rows):
            if row.path[-1] == step:
                return row
        if is_object and rows:
            names = ", ".join(row.key[:80] for row in rows[:_NAMES_LISTED])
            more = f" and {len(rows) - _NAMES_LISTED} more" if rows[_NAMES_LISTED:] else ""
            raise _missing(node, step, f"its members are {names}{more}")
    elif isinstance(step, slice):
        if rows[step] or not rows:
            return node._replace(rows=rows[step])
    elif -len(rows) <= step < len(rows):
        return node._replace(rows=[rows[step]]) if is_object else rows[step]
    kind = "an object" if is_object else "an array"
    raise _missing(node, step, f"it is {kind} of {len(rows)}, counted from 0")


def _substring(node: Node, step: slice) -> Node:
    whole = json.loads(node.source)
    if not whole[step]:
        raise _missing(node, step, f"it is a string of {len(whole)} characters")
    text = spelled(whole[step])
    return Node(text, 0, len(text), (*node.path, step))


def _missing(node: Node, step: Step, why: str) -> LookupError:
    place = json_path.spell(node.path) if node.path else "The JSON"
    return LookupError(f"{place} has no {json_path.spell([step])}: {why}.")
