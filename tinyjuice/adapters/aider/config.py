"""Changing the test and lint commands in .aider.conf.yml, and no other byte of it."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from tinyjuice.install import yaml_text
from tinyjuice.install.host import SettingsError

_KEYS = ("test-cmd", "lint-cmd")
_NULLS = ("~", "null", "Null", "NULL")
# Text that needs no quotes in YAML, even inside `[a, b]`.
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
            start, end = node.start_byte, node.start_byte + len(yaml_text.source(node).encode())
            data = data[:start] + spelled.encode() + data[end:]
    return data.decode()


def _found(data: bytes) -> Iterator[tuple[Command, Node]]:
    root = yaml_text.parse(data)
    for pair in yaml_text.items(root):
        if pair.type not in yaml_text.PAIRS:
            raise SettingsError("the settings must be `key: value` pairs", pair.start_point.row + 1)
    for key, value in yaml_text.members(root):
        for node in yaml_text.items(value) if key in _KEYS else ():
            if yaml_text.source(node) not in _NULLS and (text := _command_in(key, node)).strip():
                yield Command(text, key == "lint-cmd"), node


def _command_in(key: str, node: Node) -> str:
    line = node.start_point.row + 1
    if node.type in yaml_text.PAIRS:  # Aider would take the text of a mapping for the command
        raise SettingsError(f"put this `{key}` in quotes: it has a colon and a space", line)
    if (text := yaml_text.scalar(node)) is None:
        advice = "write it as plain or quoted text on one line, or use `tinyjuice aider`"
        raise SettingsError(f"cannot wrap this `{key}`: {advice}", line)
    return text
