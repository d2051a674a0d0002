"""Finding keys and values in YAML settings, with their places in the text."""

import contextlib
import json
from collections.abc import Iterator

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

from tinyjuice.install.host import SettingsError

PAIRS = ("block_mapping_pair", "flow_pair")
_CONTAINERS = (
    *("stream", "document", "block_node", "flow_node", "block_mapping", "flow_mapping"),
    *("block_sequence", "block_sequence_item", "flow_sequence"),
)


def parse(data: bytes) -> Node:
    root = get_parser("yaml").parse(data).root_node
    if root.has_error:
        while faulty := [child for child in root.children if child.has_error]:
            root = faulty[0]
        is_whole_file = root.start_point.row == 0
        raise SettingsError("not valid YAML", None if is_whole_file else root.start_point.row + 1)
    return root


def items(node: Node) -> Iterator[Node]:
    """The pairs of a mapping, the members of a list, or a lone scalar."""
    if node.type in _CONTAINERS:
        for child in node.named_children:
            yield from items(child)
    elif node.type != "comment" and not node.type.endswith("_directive"):
        yield node


def members(mapping: Node) -> Iterator[tuple[str, Node]]:
    """Each key that has a value, with that value."""
    for pair in items(mapping):
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value:
            yield source(key).strip("'\""), value


def texts_at(node: Node, *keys: str) -> list[str]:
    """The strings in the list under these nested keys."""
    for key in keys:
        if (value := dict(members(node)).get(key)) is None:
            return []
        node = value
    return [text for item in items(node) if (text := scalar(item))]


def source(node: Node) -> str:
    return (node.text or b"").decode().rstrip()


def scalar(node: Node) -> str | None:
    """The value of plain or quoted text on one line. None for anything else."""
    if "\n" not in (text := source(node)):
        if node.type == "plain_scalar":
            return text
        if node.type == "single_quote_scalar":
            return text[1:-1].replace("''", "'")
        if node.type == "double_quote_scalar":
            with contextlib.suppress(ValueError):  # YAML has a few escapes that JSON lacks
                return str(json.loads(text, strict=False))
    return None
