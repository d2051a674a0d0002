"""The `hooks` table that Claude Code, Codex and Gemini CLI share.

{"hooks": {EVENT: [{"matcher": REGEX, "hooks": [{"type": "command", "command": ...}]}]}}
"""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tinyjuice.adapters import Json
from tinyjuice.install import commands, json_text, settings
from tinyjuice.install.host import Edit, Finding, Hook, Scope, SettingsError, Status

# Programs that are known to rewrite tool output, or the commands that print it.
_RIVALS = re.compile(r"\b(tokenjuice|rtk|headroom|lean-ctx|context-mode)\b")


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


def command_of(handler: Json) -> str:
    """A handler's command as one line. With `args`, the host runs it without a shell."""
    command, arguments = str(handler.get("command")), handler.get("args")
    return shlex.join([command, *map(str, arguments)]) if isinstance(arguments, list) else command


def _our_handlers(value: Json, event: str) -> list[Json]:
    return [one for _, _, one in handlers(value, event) if commands.is_ours(command_of(one))]


def our_commands(value: Json, event: str) -> list[str]:
    return [command_of(handler) for handler in _our_handlers(value, event)]


def put(value: Json, event: str, ours: Json | None) -> None:
    """Make `ours` our only group of the event, or with None leave none.

    It takes an earlier one's place, because Codex records approvals by position.
    """
    place = None
    for (n, m), entry, handler in reversed(list(handlers(value, event))):
        if commands.is_ours(command_of(handler)):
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
    return Edit(
        path,
        lambda text: json_text.edited(text, lambda value: put(value, event, ours), comments),
        lambda text: json_text.edited(text, lambda value: put(value, event, None), comments),
    )


def read(path: Path, comments: bool = False) -> Json:
    with settings.naming(path):
        return json_text.parse(settings.text_of(path), comments)


def installed(path: Path, value: Json, event: str, scope: Scope = Scope.USER) -> list[Hook]:
    found = []
    for handler in _our_handlers(value, event):
        line = command_of(handler)
        is_plain = "args" in handler or commands.suits_any_shell(line)
        found.append(Hook(path, scope, line, needs_shell=not is_plain))
    return found


def rivals(host: str, path: Path, value: Json, *events: str) -> list[Finding]:
    found = (handler for event in events for _, _, handler in handlers(value, event))
    others = (line for line in map(command_of, found) if not commands.is_ours(line))
    return rivals_in(host, path, "\n".join(others))


def rivals_in(host: str, path: Path, text: str) -> list[Finding]:
    return [
        Finding(
            host,
            Status.BROKEN,
            f"{name} rewrites the same output, so the model may get its version and not ours",
            f"keep one of the two: remove {name} from {path}, or `tinyjuice uninstall {host}`",
        )
        for name in sorted(set(_RIVALS.findall(text)))
    ]
