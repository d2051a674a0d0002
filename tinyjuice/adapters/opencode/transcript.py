"""OpenCode's history: the SQLite database `opencode.db`, or one session from `opencode export`.

Both hold messages made of parts. A record here is one part, with the facts of its message.
OpenCode 2 keeps whole messages in other tables, and those are turned into such parts.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.opencode import hook
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.limits import LimitError
from tinyjuice.reports.transcripts.events import (
    Billed,
    Called,
    Compacted,
    Event,
    Heard,
    Obstacle,
    Requested,
    Returned,
    Said,
    is_all_text,
    texts_of,
    typed_in,
)

PATTERN = "opencode*.db"

_TYPE = "opencode-part"
_EXPORT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"info"\s*:')
_PARTS = """
    select part.session_id, message.data, part.data
    from part join message on message.id = part.message_id
    order by part.session_id, message.time_created, message.id, part.id
"""
_MESSAGES_OF_VERSION_2 = """
    select session_id, directory, type, data
    from session_message join session_v2 on session_v2.id = session_id
    order by session_id, seq
"""


def folders() -> list[Path]:
    return [Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")]


def recognises(record: Json) -> bool:
    return record.get("type") == _TYPE


def stored_records(path: Path, opening: bytes) -> Iterator[Json] | None:
    if opening.startswith(b"SQLite format 3\0"):
        return _in_database(path)
    return _in_export(path) if _EXPORT.match(opening) else None


def _in_database(path: Path) -> Iterator[Json]:
    # Even a reader creates a journal beside the file, unless it is told that nobody is writing.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as database:
            tables = {name for (name,) in database.execute("select name from sqlite_master")}
            is_version_2, moved = "session_v2" in tables, set()
            for session, *row in database.execute(_MESSAGES_OF_VERSION_2) if is_version_2 else ():
                moved.add(session)
                yield from _of_version_2(session, *row)
            # A database that both versions have used may hold a session in both forms.
            is_version_1 = "part" in tables or not is_version_2
            for session, message, part in database.execute(_PARTS) if is_version_1 else ():
                if session not in moved:
                    yield _record(session, json.loads(message), json.loads(part))
    except sqlite3.Error as error:
        raise OSError(f"not readable as OpenCode's database ({error})") from None


def _of_version_2(session: str, cwd: str, role: str, data: str) -> Iterator[Json]:
    message = json.loads(data) | {"role": role, "path": {"cwd": cwd}}
    parts: list[Json] = []
    if role == "user":
        parts = [{"type": "text", "text": message["text"]}]
    elif role == "compaction" and message.get("status") != "failed":
        parts = [{"type": "compaction"}]
    elif role == "assistant":
        end = {"type": "step-finish", "tokens": message.get("tokens")}
        parts = [{"type": "step-start"}, *map(_part_of_version_2, message["content"]), end]
    return (_record(session, message, part) for part in parts)


def _part_of_version_2(part: Json) -> Json:
    if part["type"] != "tool":
        return part
    state, content = part["state"], part["state"].get("content") or []
    # A shell's later blocks are the host's own, such as the exit code.
    output = "\n".join(texts_of(content[:1] if part["name"] == "shell" else content))
    state = state | {
        "output": output or text_at(state.get("error"), "message"),
        "attachments": not is_all_text(content),
        "time": {"start": part["time"]["created"]},
    }
    return {"type": "tool", "tool": part["name"], "callID": part["id"], "state": state}


def _in_export(path: Path) -> Iterator[Json]:
    export = json.loads(path.read_bytes())
    for message in export["messages"]:
        for part in message["parts"]:
            yield _record(export["info"]["id"], message["info"], part)


def _record(session: str, message: Json, part: Json) -> Json:
    when = datetime.fromtimestamp(message["time"]["created"] / 1000, UTC).isoformat()
    return {"type": _TYPE, "timestamp": when, "session": session, "message": message, "part": part}


class Reader:
    def __init__(self, path: Path, flags: Flags) -> None:
        self._flags = flags
        # When the host pruned each result of this session, where that is still to come.
        self._prunings: set[int] = set()
        self._session = ""

    def context_of(self, record: Json) -> str:
        return str(record["session"])

    def events(self, record: Json) -> Iterator[Event]:
        message, part = record["message"], record["part"]
        if record["session"] != self._session:
            self._session, self._prunings = record["session"], set()
        pruned = {when for when in self._prunings if when <= message["time"]["created"]}
        if pruned or part["type"] == "compaction":
            self._prunings -= pruned
            yield Compacted(is_summary=not pruned)
        if part["type"] == "step-start":
            yield Requested(can_age=True)
        elif part["type"] == "step-finish" and (used := part.get("tokens")):
            cache, output = used["cache"], used["output"] + used.get("reasoning", 0)
            identity = f"{message['time']['created']} {used}"
            yield Billed(identity, cache["read"], cache["write"], 0, used["input"], output)
        elif part["type"] == "text":
            yield (Heard if message["role"] == "user" else Said)(part["text"])
        elif part["type"] == "tool" and part["state"]["status"] in ("completed", "error"):
            if when := part["state"]["time"].get("compacted"):
                self._prunings.add(when)
            yield Called(typed_in(part["state"]["input"]))
            yield self._result(part, text_at(message.get("path"), "cwd") or "")

    def _result(self, part: Json, cwd: str) -> Returned:
        name, state = str(part["tool"]), part["state"]
        call = hook.call_of(name, state["input"], cwd, self._flags, part["callID"])
        call = call.with_reader(context="main")
        # A fork's copy has new ids for its parts, but the same call and time.
        identity = f"{part['callID']} {state['time']['start']}"
        # An MCP tool is named SERVER_TOOL, and unlike the host's own tools it has no title.
        is_mcp = "_" in name and not state.get("title") and name != "apply_patch"
        result = Returned(
            identity,
            call,
            text_at(state, "output", "error") or "",
            arguments=state["input"],
            is_error=state["status"] == "error",
            is_text=not state.get("attachments"),
            server=name.partition("_")[0] if is_mcp else "",
        )
        if result.is_error or not (is_mcp or name in hook.TOOLS):
            return result
        try:
            call, notes = hook.with_result(call, result.shown, state.get("metadata") or {})
        except (OSError, LimitError):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)
        if is_mcp:
            call = hook.with_mcp_result(call, call.output)
        return replace(result, hooked=(call,), beside=notes)
