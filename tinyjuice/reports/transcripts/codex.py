"""Codex's transcripts: `sessions/YEAR/MONTH/DAY/rollout-*.jsonl`, one for each thread."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters import codex as adapter
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import text_at
from tinyjuice.call import ToolCall
from tinyjuice.reports.transcripts.events import (
    Called,
    Compacted,
    Event,
    Heard,
    Obstacle,
    Returned,
    texts_of,
    typed_in,
)

_SCRIPT = "code-mode"
_EARLIER_SHELLS = ("shell", "shell_command")
_OTHER = ToolCall(adapter.NAME, "", "other")
_HEADER = re.compile(
    r"(?:.*\n){0,2}Process (?:exited with code .*|running with session ID (\w+))\n"
    r"(?:.*\n)?Output:\n"
)
_CUT = re.compile("…[0-9]+ (?:tokens|chars) truncated…")


def folders() -> list[Path]:
    return [Path(adapter.config_dir(), name) for name in ("sessions", "archived_sessions")]


def recognises(record: Json) -> bool:
    kinds = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
    return record.get("type") in kinds and "payload" in record


class Reader:
    def __init__(self, path: Path, flags: Flags) -> None:
        self._flags = flags
        self._cwd: str | None = None
        self._pending: dict[str, tuple[str, ToolCall]] = {}
        # Commands that are still running, by the number that a poll names.
        self._running: dict[str, tuple[str, ToolCall]] = {}
        # The host's own record of each finished call, which comes before the model's copy.
        self._items: dict[str, Json] = {}

    def context_of(self, record: Json) -> str:
        return ""

    def events(self, record: Json) -> Iterator[Event]:
        payload = record["payload"]
        kind = payload.get("type")
        if record["type"] == "compacted":
            yield Compacted()
        elif record["type"] in ("session_meta", "turn_context"):
            self._cwd = text_at(payload, "cwd") or self._cwd
        elif kind == "item_completed":
            self._keep(payload["item"])
        elif kind == "message" and payload["role"] != "assistant":
            yield from map(Heard, texts_of(payload["content"]))
        elif kind == "function_call":
            inputs = _arguments(payload["arguments"])
            self._pending[payload["call_id"]] = self._call(payload, inputs)
            yield Called(typed_in(inputs))
        elif kind == "custom_tool_call":
            tool = _SCRIPT if payload["name"] == "exec" else str(payload["name"])
            self._pending[payload["call_id"]] = payload["call_id"], _OTHER.replace(tool=tool)
            yield Called(typed_in(payload["input"]))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            yield self._result(payload["call_id"], texts_of(payload["output"]))

    def _keep(self, item: Json) -> None:
        if any(item["id"] == first for first, _ in self._pending.values()):
            self._items[item["id"]] = item

    def _call(self, payload: Json, inputs: Json) -> tuple[str, ToolCall]:
        """The call, and the id under which it began."""
        name, namespace = str(payload["name"]), text_at(payload, "namespace") or ""
        if namespace.startswith("mcp__"):
            name = f"{namespace}__{name}"
        call = adapter.call_of(name, inputs, self._cwd, self._flags, payload["call_id"])
        if name == "write_stdin":
            return self._running.pop(str(inputs.get("session_id")), (payload["call_id"], call))
        if name == "exec_command" or name in _EARLIER_SHELLS:
            call = call.replace(tool="shell", command=text_at(inputs, "cmd", "command"))
        return payload["call_id"], call

    def _result(self, call_id: str, texts: tuple[str, ...]) -> Returned:
        first, call = self._pending.pop(call_id, (call_id, _OTHER))
        item = self._items.pop(first, {})
        result = Returned(call_id, call, "\n".join(texts))
        if call.tool == _SCRIPT:
            return replace(result, obstacle=Obstacle.SCRIPT_CALL)
        if call.tool.startswith("mcp__") and item.get("status") == "completed":
            return _mcp(result, item["result"])
        if call.tool != "shell":
            return result
        header = _HEADER.match(result.shown)
        if header and header[1]:  # the hook runs only once the command has ended
            self._running[header[1]] = first, call
            return result
        if header is None or not isinstance(item.get("exit_code"), int):
            return replace(result, obstacle=Obstacle.NO_EXIT_CODE)
        call, beside = adapter.with_shell_result(call, result.shown[header.end() :], item)
        return replace(result, hooked=(call,), beside=beside)


def _mcp(result: Returned, response: Json) -> Returned:
    if any(map(_CUT.search, texts_of(response["content"]))):
        return replace(result, obstacle=Obstacle.OUTPUT_LOST)
    call = adapter.with_mcp_result(result.call, response)
    return replace(result, hooked=(call,)) if call else result


def _arguments(text: str) -> Json:
    """A model can write arguments that are not JSON. The line that records them is sound."""
    try:
        inputs = json.loads(text)
    except ValueError:
        return {}
    return inputs if isinstance(inputs, dict) else {}
