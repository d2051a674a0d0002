"""Changing the test and lint commands in .aider.conf.yml, and no other byte of it."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

from tinyjuice.install.host import SettingsError

_KEYS = ("test-cmd", "lint-cmd")
_CONTAINERS = (
    *("stream", "document", "block_node", "flow_node", "block_mapping", "flow_mapping"),
    *("block_sequence", "block_sequence_item", "flow_sequence"),
)
_PAIRS = ("block_mapping_pair", "flow_pair")
_NULLS = ("~", "null", "Null", "NULL")
# Text that means itself without quotes, in a list on one line too.
_PLAIN = r"[A-Za-z./][\w./=-]*( [\w./=-]+)+"


@dataclass(frozen=True)
class Command:
    text: str
    is_lint: bool


def commands(text: str) -> list[Command]:
    return [command for command, _ in _found(text.encode())]


def edited(text: str, change: Callable[[Command], str]) -> str:
    data = text.encode()
    for command, node in reversed(list(_found(data))):
        if (new := change(command)) != command.text:
            spelled = new if re.fullmatch(_PLAIN, new) else json.dumps(new, ensure_ascii=False)
            start, end = node.start_byte, node.start_byte + len(_source(node).rstrip().encode())
            data = data[:start] + spelled.encode() + data[end:]
    return data.decode()


def _found(data: bytes) -> Iterator[tuple[Command, Node]]:
    root = get_parser("yaml").parse(data).root_node
    if root.has_error:
        while faulty := [child for child in root.children if child.has_error]:
            root = faulty[0]
        is_whole_file = root.start_point.row == 0
        raise SettingsError("not valid YAML", None if is_whole_file else root.start_point.row + 1)
    for pair in _leaves(root):
        if pair.type not in _PAIRS:
            raise SettingsError("the settings must be `key: value` pairs", pair.start_point.row + 1)
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value and (name := _source(key).strip("'\"")) in _KEYS:
            for node in _leaves(value):
                if _source(node) not in _NULLS and (text := _scalar(name, node)).strip():
                    yield Command(text, name == "lint-cmd"), node


def _leaves(node: Node) -> Iterator[Node]:
    if node.type in _CONTAINERS:
        for child in node.named_children:
            yield from _leaves(child)
    elif node.type != "comment" and not node.type.endswith("_directive"):
        yield node


def _source(node: Node) -> str:
    return (node.text or b"").decode()


def _scalar(key: str, node: Node) -> str:
    source, line = _source(node).rstrip(), node.start_point.row + 1
    if node.type in _PAIRS:  # Aider would take the text of a mapping for the command
        raise SettingsError(f"put this `{key}` in quotes: it has a colon and a space", line)
    if "\n" not in source:
        if node.type == "plain_scalar":
            return source
        if node.type == "single_quote_scalar":
            return source[1:-1].replace("''", "'")
        if node.type == "double_quote_scalar":
            with contextlib.suppress(ValueError):  # YAML has a few escapes that JSON lacks
                return str(json.loads(source, strict=False))
    advice = "write it as plain or quoted text on one line, or use `tinyjuice aider`"
    raise SettingsError(f"cannot wrap this `{key}`: {advice}", line)
