"""Codex's transcripts: `sessions/YEAR/MONTH/DAY/rollout-*.jsonl`, one for each thread."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.codex import config_dir, hook
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.call import ToolCall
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

_SCRIPT = "code-mode"
_EARLIER_SHELLS = ("shell", "shell_command", "container.exec")
_MODELS_ITEMS = ("reasoning", "function_call", "custom_tool_call")
_CACHE_COUNTS = ("cached", "cache_write")
_OTHER = ToolCall(hook.NAME, "", "other")
# The lines before a command's output. Some versions open them by repeating the command.
_HEADER = re.compile(
    r"(?:Command: (?s:.*?)\n)?(?:(?:Chunk ID|Wall time): .*\n)*"
    r"(?:(?:Process exited with code|Exit code:) (?P<code>-?[0-9]+)"
    r"|Process running with session ID (?P<session>\w+))\n"
    r"(?:(?:Wall time|Original token count): .*\n)*(?P<cut>Total output lines: .*\n)?Output:\n"
)
_CUT = re.compile("…[0-9]+ (?:tokens|chars) truncated…")


def folders() -> list[Path]:
    return [Path(config_dir(), name) for name in ("sessions", "archived_sessions")]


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
        self._arguments: dict[str, Json] = {}
        # A reply's usage comes after its calls' results, and is repeated with each rate limit.
        self._is_replying = False
        self._usage_so_far: object = None

    def context_of(self, record: Json) -> str:
        return ""

    def events(self, record: Json) -> Iterator[Event]:
        payload = record["payload"]
        kind = payload.get("type")
        is_models = kind in _MODELS_ITEMS or payload.get("role") == "assistant"
        if is_models and not self._is_replying:
            self._is_replying = True
            yield Requested()
        if record["type"] in hook.LOSSES or kind in hook.LOSSES:
            self._is_replying = False
            yield Compacted(is_summary=record["type"] == "compacted")
        elif kind == "token_count":
            yield from self._billed(payload.get("info") or {}, text_at(record, "timestamp"))
        elif record["type"] in ("session_meta", "turn_context"):
            self._cwd = text_at(payload, "cwd") or self._cwd
        elif kind == "item_completed":
            self._keep(payload["item"])
        elif kind == "exec_command_end":  # what earlier versions wrote in that record's place
            self._keep(payload | {"id": payload["call_id"]})
        elif kind == "mcp_tool_call_end" and "Ok" in payload["result"]:
            result = payload["result"]["Ok"]
            status = "failed" if result.get("isError") else "completed"
            self._keep({"id": payload["call_id"], "status": status, "result": result})
        elif kind == "message":
            for text in texts_of(payload["content"]):
                yield Said(text) if is_models else Heard(text, payload["role"] != "user")
        elif kind == "function_call":
            inputs = self._arguments[payload["call_id"]] = _object_in(payload["arguments"])
            self._pending[payload["call_id"]] = self._call(payload, inputs)
            yield Called(typed_in(inputs))
        elif kind == "custom_tool_call":
            tool = _SCRIPT if payload["name"] == "exec" else str(payload["name"])
            self._pending[payload["call_id"]] = payload["call_id"], _OTHER.replace(tool=tool)
            self._arguments[payload["call_id"]] = {"input": payload["input"]}
            yield Called(typed_in(payload["input"]))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            call_id, output = payload["call_id"], payload["output"]
            result, arguments = self._result(call_id, texts_of(output)), self._arguments
            yield replace(result, arguments=arguments.pop(call_id, {}), is_text=is_all_text(output))

    def _billed(self, info: Json, when: str | None) -> Iterator[Event]:
        usage, so_far = info.get("last_token_usage"), info.get("total_token_usage")
        if not usage or (so_far and so_far == self._usage_so_far):
            return
        if not self._is_replying:
            yield Requested()
        self._is_replying, self._usage_so_far = False, so_far
        cached, written = (usage.get(f"{kind}_input_tokens") or 0 for kind in _CACHE_COUNTS)
        plain = max(usage["input_tokens"] - cached - written, 0)
        # A fork's copy has new times, but the same running totals.
        yield Billed(
            str(so_far or when), cached, written, 0, plain, usage.get("output_tokens") or 0
        )

    def _keep(self, item: Json) -> None:
        if any(item["id"] == first for first, _ in self._pending.values()):
            self._items[item["id"]] = item

    def _call(self, payload: Json, inputs: Json) -> tuple[str, ToolCall]:
        """The call, and the id under which it began."""
        name, namespace = str(payload["name"]), text_at(payload, "namespace") or ""
        if namespace.startswith("mcp__"):
            name = f"{namespace}__{name}"
        cwd = os.path.join(self._cwd or "", text_at(inputs, "workdir") or "") or None
        call = hook.call_of(name, inputs, cwd, self._flags, payload["call_id"])
        call = call.with_reader(context="main")
        if name == "write_stdin":
            return self._running.pop(str(inputs.get("session_id")), (payload["call_id"], call))
        if name == "exec_command" or name in _EARLIER_SHELLS:
            call = call.replace(tool="shell", command=_command_in(inputs))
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
        if header and header["session"]:  # the hook runs only once the command has ended
            self._running[header["session"]] = first, call
            return result
        code: int | None
        if header:
            code, shown = int(header["code"]), (header["cut"] or "") + result.shown[header.end() :]
        else:
            code, shown = _in_json(result.shown)
        if code is None:
            return replace(result, obstacle=Obstacle.NO_EXIT_CODE)
        # Earlier versions kept less of an output than the model got, or none. Where the host cut
        # it, the cut text then stands for the whole.
        kept = text_at(item, "aggregated_output") or shown
        whole = max(kept, shown, key=len) if _CUT.search(kept) else kept
        call, beside = hook.with_shell_result(
            call, shown, {"exit_code": code, "aggregated_output": whole}
        )
        return replace(result, hooked=(call,), beside=beside)


def _command_in(inputs: Json) -> str | None:
    """The first shell tool took a list of words, most often `bash -lc COMMAND`."""
    words = inputs.get("command")
    if not isinstance(words, list):
        return text_at(inputs, "cmd", "command")
    return str(words[2]) if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _in_json(shown: str) -> tuple[int | None, str]:
    """That tool's exit code and output."""
    fields = _object_in(shown)
    return fields.get("metadata", {}).get("exit_code"), text_at(fields, "output") or ""


def _mcp(result: Returned, response: Json) -> Returned:
    if any(map(_CUT.search, texts_of(response["content"]))):
        return replace(result, obstacle=Obstacle.OUTPUT_LOST)
    call = hook.with_mcp_result(result.call, response)
    return replace(result, hooked=(call,)) if call else result


def _object_in(text: str) -> Json:
    """Empty for other text. A model can write arguments that are not JSON, in a sound record."""
    try:
        inputs = json.loads(text)
    except ValueError:
        return {}
    return inputs if isinstance(inputs, dict) else {}
