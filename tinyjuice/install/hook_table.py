"""The `hooks` table that several hosts have in their JSON settings.

{"hooks": {EVENT: [{"matcher": REGEX, "hooks": [{"type": "command", "command": ...}]}]}}
"""

from collections.abc import Iterator
from pathlib import Path

from tinyjuice.adapters import Json, hook_line
from tinyjuice.adapters.payloads import list_at
from tinyjuice.install import json_text, rivals
from tinyjuice.install.host import Edit, Finding, Hook, Scope


def group(matcher: str | None, command: str, **fields: object) -> Json:
    handler = {"type": "command", "command": command, **fields}
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}


def handlers(value: Json, event: str) -> Iterator[tuple[tuple[int, int], Json, Json]]:
    """Each well-formed handler of an event, with its position and its group."""
    for n, entry in enumerate(list_at(value, "hooks", event)):
        for m, handler in enumerate(list_at(entry, "hooks")):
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
        groups = json_text.child(json_text.child(value, "hooks", dict), event, list)
        groups.insert(len(groups) if place is None else place, ours)
    elif place is not None:
        json_text.drop_if_empty(value, "hooks", event)


def edit(path: Path, event: str, ours: Json, comments: bool = False) -> Edit:
    return json_text.edit(
        path, lambda value: put(value, event, ours), lambda value: put(value, event, None), comments
    )


def hook_of(path: Path, scope: Scope, handler: Json, matcher: object = None) -> Hook:
    line = hook_line.of_entry(handler)
    is_plain = "args" in handler or hook_line.suits_any_shell(line)
    return Hook(path, scope, line, not is_plain, None if matcher in (None, "*") else str(matcher))


def installed(path: Path, scope: Scope, event: str, comments: bool = False) -> list[Hook]:
    found = handlers(json_text.read(path, comments), event)
    return [
        hook_of(path, scope, one, group.get("matcher")) for _, group, one in found if is_ours(one)
    ]


def rivals_in(host: str, path: Path, value: Json, *events: str) -> list[Finding]:
    found = (handler for event in events for _, _, handler in handlers(value, event))
    others = (hook_line.of_entry(handler) for handler in found if not is_ours(handler))
    return rivals.named_in(host, path, "\n".join(others))
