"""The `hooks` table that several hosts have in their JSON settings.

{"hooks": {EVENT: [{"matcher": REGEX, "hooks": [{"type": "command", "command": ...}]}]}}
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tinyjuice.adapters import Json, hook_line
from tinyjuice.install import json_text, rivals, settings
from tinyjuice.install.host import Edit, Finding, Hook, Scope, SettingsError


def group(matcher: str | None, command: str, **fields: object) -> Json:
    handler = {"type": "command", "command": command, **fields}
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}


def child(parent: Json, key: str, kind: type) -> Any:
    """`parent[key]`, made if it is missing."""
    if not isinstance(parent.setdefault(key, kind()), kind):
        raise SettingsError(f'"{key}" must be {"an object" if kind is dict else "an array"}')
    return parent[key]


def handlers(value: Json, event: str) -> Iterator[tuple[tuple[int, int], Json, Json]]:
    """Each well-formed handler of an event, with its position and its group."""
    table = value.get("hooks")
    groups = table.get(event) if isinstance(table, dict) else None
    for n, entry in enumerate(groups if isinstance(groups, list) else []):
        listed = entry.get("hooks") if isinstance(entry, dict) else None
        for m, handler in enumerate(listed if isinstance(listed, list) else []):
            if isinstance(handler, dict):
                yield (n, m), entry, handler


def is_ours(handler: object) -> bool:
    return hook_line.is_ours(hook_line.of_entry(handler))


def our_commands(value: Json, event: str) -> list[str]:
    return [hook_line.of_entry(one) for _, _, one in handlers(value, event) if is_ours(one)]


def put(value: Json, event: str, ours: Json | None) -> None:
    """Make `ours` our only group of the event, or with None leave none.

    It replaces an earlier group in place, because a host may record approvals by position.
    """
    place = None
    for (n, m), entry, handler in reversed(list(handlers(value, event))):
        if is_ours(handler):
            del entry["hooks"][m]
            if not entry["hooks"]:
                del value["hooks"][event][n]
                place = n
    if ours is not None:
        groups = child(child(value, "hooks", dict), event, list)
        groups.insert(len(groups) if place is None else place, ours)
    elif place is not None:
        drop_if_empty(value, "hooks", event)


def drop_if_empty(value: Json, table: str, key: str) -> None:
    if not value[table][key]:
        del value[table][key]
    if not value[table]:
        del value[table]


def edit(path: Path, event: str, ours: Json, comments: bool = False) -> Edit:
    return json_text.edit(
        path, lambda value: put(value, event, ours), lambda value: put(value, event, None), comments
    )


def read(path: Path, comments: bool = False) -> Json:
    with settings.naming(path):
        return json_text.parse(settings.text_of(path), comments)


def hook_of(path: Path, scope: Scope, handler: Json, matcher: object = None) -> Hook:
    line = hook_line.of_entry(handler)
    is_plain = "args" in handler or hook_line.suits_any_shell(line)
    return Hook(path, scope, line, not is_plain, None if matcher in (None, "*") else str(matcher))


def installed(path: Path, scope: Scope, event: str, comments: bool = False) -> list[Hook]:
    found = handlers(read(path, comments), event)
    return [
        hook_of(path, scope, one, group.get("matcher")) for _, group, one in found if is_ours(one)
    ]


def rivals_in(host: str, path: Path, value: Json, *events: str) -> list[Finding]:
    found = (handler for event in events for _, _, handler in handlers(value, event))
    others = (hook_line.of_entry(handler) for handler in found if not is_ours(handler))
    return rivals.named_in(host, path, "\n".join(others))
