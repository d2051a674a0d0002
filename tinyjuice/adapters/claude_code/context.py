"""What the running conversation's transcript tells a hook. It is searched from its end.

The host writes it a moment late, so a missing record proves nothing.
"""

import contextlib
import json
import os
import time
from collections.abc import Iterator

from tinyjuice.adapters import Json
from tinyjuice.adapters.payloads import list_at, text_at
from tinyjuice.base.text import to_bytes
from tinyjuice.storage.memory import MAX_AGE_SECONDS


def name_of(payload: Json) -> str:
    """The agent's context, as `Reader.context` names it."""
    return f"{text_at(payload, 'session_id')}/{text_at(payload, 'agent_id') or ''}"


def session_folder(payload: Json) -> str:
    return (text_at(payload, "transcript_path") or "").removesuffix(".jsonl")


def path_of(payload: Json) -> str:
    """The transcript of the agent that made the call. The payload names only its session's."""
    if agent := text_at(payload, "agent_id"):
        return os.path.join(session_folder(payload), "subagents", f"agent-{agent}.jsonl")
    return f"{session_folder(payload)}.jsonl"


def blocks_of(record: Json, kind: str) -> list[Json]:
    return [one for one in list_at(record, "message", "content") if text_at(one, "type") == kind]


class _Backwards:
    """Searches a transcript from its end. Each search starts where the last one stopped."""

    def __init__(self, path: str) -> None:
        import mmap

        self._data: bytes | mmap.mmap = b""
        if os.path.isfile(path):
            # An empty file cannot be mapped.
            with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
                self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._end = self._data.rfind(b"\n") + 1

    def records_with(self, text: str) -> Iterator[Json]:
        while (at := self._data.rfind(to_bytes(text), 0, self._end)) >= 0:
            self._end = self._data.rfind(b"\n", 0, at) + 1
            try:
                record = json.loads(self._data[self._end : self._data.find(b"\n", at)])
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record

    def record_where(self, key: str, value: str) -> Json | None:
        found = (one for one in self.records_with(value) if one.get(key) == value)
        return next((one for one in found if "uuid" in one), None)


class Branch:
    """The records that lead to a prompt. The file also holds those that a rewind discarded."""

    def __init__(self, path: str, prompt_id: str) -> None:
        self._further = _results_before(path, prompt_id)
        self._found: set[str] = set()

    def has_result(self, call_id: str) -> bool:
        while call_id not in self._found and (another := next(self._further, None)):
            self._found.add(another)
        return call_id in self._found


def _results_before(path: str, prompt_id: str) -> Iterator[str]:
    """The calls whose results are on the branch, newest first, up to the memory's age limit."""
    oldest = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - MAX_AGE_SECONDS))
    records = _Backwards(path)
    record = records.record_where("promptId", prompt_id)
    while record and str(record.get("timestamp")) >= oldest:
        if "compact_boundary" in str(record.get("subtype")):
            return
        for block in blocks_of(record, "tool_result"):
            if not block.get("is_error"):
                yield str(block.get("tool_use_id"))
        parent = text_at(record, "parentUuid")
        record = records.record_where("uuid", parent) if parent else None


def tools_offered(path: str) -> list[str | None] | None:
    """The names of the agent's tools, or None if the transcript does not list them."""
    for record in _Backwards(path).records_with('"api-request-shape"'):
        if record.get("type") == "api-request-shape" and record.get("shape", {}).get("tools"):
            return [text_at(tool, "name") for tool in record["shape"]["tools"]]
    return None


def call_that_saved(path: str, file_name: str) -> Json | None:
    """The `tool_use` block of the first call whose result names this file of the host's."""
    naming = [
        block.get("tool_use_id")
        for record in _Backwards(path).records_with(file_name)
        for block in blocks_of(record, "tool_result")
        if file_name in str(block.get("content"))
    ]
    if not naming or not isinstance(call_id := naming[-1], str):
        return None
    records = _Backwards(path).records_with(call_id)
    uses = (block for record in records for block in blocks_of(record, "tool_use"))
    return next((block for block in uses if block.get("id") == call_id), None)
