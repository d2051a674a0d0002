"""Reading JSON settings, and editing them in place. Layout, spellings and comments stay."""

import copy
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tinyjuice.adapters import Json
from tinyjuice.adapters.host_settings import blank_comments
from tinyjuice.base.json_spans import Node, children, value_at
from tinyjuice.install import settings
from tinyjuice.install.host import Edit, SettingsError


def parse(text: str, comments: bool = False) -> Json:
    try:
        value = json.loads((blank_comments(text) if comments else text).rstrip() or "{}")
    except json.JSONDecodeError as error:
        before = error.doc[: error.pos].rstrip()
        if before.endswith(",") and error.doc[error.pos :].startswith(("}", "]")):
            raise SettingsError(
                "not valid JSON: a trailing comma", before.count("\n") + 1
            ) from None
        raise SettingsError(f"not valid JSON: {error.msg}", error.lineno) from None
    if not isinstance(value, dict):
        raise SettingsError("the settings must be a JSON object", 1)
    return value


def read(path: Path, comments: bool = False) -> Json:
    with settings.naming(path):
        return parse(settings.text_of(path), comments)


def child(parent: Json, key: str, kind: type) -> Any:
    """`parent[key]`, made if it is missing."""
    if not isinstance(parent.setdefault(key, kind()), kind):
        raise SettingsError(f'"{key}" must be {"an object" if kind is dict else "an array"}')
    return parent[key]


def drop_if_empty(value: Json, table: str, key: str) -> None:
    if not value[table][key]:
        del value[table][key]
    if not value[table]:
        del value[table]


def edit(
    path: Path, add: Callable[[Json], None], remove: Callable[[Json], None], comments: bool = False
) -> Edit:
    """The edit of a JSON file, from two functions that alter its value."""
    return Edit(
        path, lambda text: edited(text, add, comments), lambda text: edited(text, remove, comments)
    )


def edited(text: str, change: Callable[[Json], None], comments: bool = False) -> str:
    """`text` after `change` has altered its value. Empty if the change leaves nothing."""
    old = parse(text, comments)
    change(new := copy.deepcopy(old))
    if new == old:
        return text
    text = text if blank_comments(text).strip() else text + "{}\n"
    text = _patch(text, blank_comments(text).index("{"), new)
    return "" if text.split() in (["{}"], ["{", "}"]) else text


def _members(text: str, start: int) -> tuple[list[Node], int]:
    """The members of the object or array that opens at `start`, and where it closes."""
    container = value_at(blank_comments(text), start)
    return children(container), container.end - 1


def _patch(text: str, start: int, new: Any) -> str:
    """Turn the container at `start` into `new`, one member at a time."""
    members, _ = _members(text, start)
    old = [json.loads(member.source) for member in members]
    if isinstance(new, dict):
        keys = [str(member.path[-1]) for member in members]
        last = {key: n for n, key in enumerate(keys)}  # of equal keys, the last counts
        wanted = {
            n: new[key] if last[key] == n else old[n] for n, key in enumerate(keys) if key in new
        }
        added = [(f"{json.dumps(key)}: ", new[key]) for key in new if key not in last]
    else:
        wanted = _align(old, new)
        added = [("", value) for value in new[len(wanted) :]]
    for n, member in reversed(list(enumerate(members))):
        if n not in wanted:
            text = _delete(text, start, n)
        elif wanted[n] != old[n]:
            if isinstance(old[n], dict | list) and type(wanted[n]) is type(old[n]):
                text = _patch(text, member.start, wanted[n])
            else:
                text = text[: member.start] + json.dumps(wanted[n]) + text[member.end :]
    for prefix, value in added:
        text = _append(text, start, prefix, value)
    return text


def _align(old: list[Any], new: list[Any]) -> dict[int, Any]:
    """By its index, the new value of each old item that stays.

    While more old items are left than new ones, an item that differs counts as deleted.
    """
    wanted: dict[int, Any] = {}
    for n, item in enumerate(old):
        left = new[len(wanted) :]
        if left and (item == left[0] or len(old) - n <= len(left)):
            wanted[n] = left[0]
    return wanted


def _delete(text: str, start: int, index: int) -> str:
    members, close = _members(text, start)
    member, bare = members[index], blank_comments(text)
    before = text[: member.member_start].rstrip(" \t").removesuffix("\n")
    after = text[member.end :]
    if index + 1 < len(members):
        comma = bare.index(",", member.end)
        after = text[member.end : comma] + text[comma + 1 :]
    elif index:
        comma = bare.index(",", members[index - 1].end)
        before = before[:comma] + before[comma + 1 :]
    elif not (text[start + 1 : member.member_start] + text[member.end : close]).strip():
        return text[: start + 1] + text[close:]
    # If the line above ends in a comment, the rest of the member's line must not be joined to it.
    joins_comment = not bare[len(before) - 1].strip() and not after.startswith(("\n", "\r"))
    return before + ("\n" if joins_comment and "//" in before.rpartition("\n")[2] else "") + after


def _append(text: str, start: int, prefix: str, value: Any) -> str:
    members, close = _members(text, start)
    end = len(text[:close].rstrip())  # after any comment that follows the last member
    if members and "\n" not in text[start:close]:
        addition = f" {prefix}{json.dumps(value)}"
    else:
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        step, outer = indented[1] if indented else "  ", _indent_at(text, start)
        indent = _indent_at(text, members[-1].member_start) if members else outer + step
        addition = f"\n{prefix}{json.dumps(value, indent=step)}".replace("\n", f"\n{indent}")
        addition += "" if members or "\n" in text[end:close] else f"\n{outer}"
    comma_at = members[-1].end if members else end
    return text[:comma_at] + ("," if members else "") + text[comma_at:end] + addition + text[end:]


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]
