"""Claude Code's transcripts: `projects/PROJECT/SESSION.jsonl`, and a file for each sub-agent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import claude_code as adapter
from tinyjuice.adapters import claude_code_exit as trap
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import Json, read_saved, text_at, tool_call
from tinyjuice.call import ToolCall
from tinyjuice.limits import LimitError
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

_SAVED_NOTICE = re.compile(
    r"(?:<persisted-output>\n|Error: result \().{0,200}? saved to:? (?:.*[/\\])?([\w-]+\.\w+)\.?\n"
)
_FAILED = re.compile(r"Exit code ([0-9]{1,10})\n")
_CUT = re.compile(r"\n\.\.\. \[[0-9]+ characters truncated\] \.\.\.\n")


def folders() -> list[Path]:
    return [Path(adapter.config_dir(), "projects")]


def recognises(record: Json) -> bool:
    return record.get("type") in ("user", "assistant", "system") and "uuid" in record


class Reader:
    def __init__(self, path: Path, flags: Flags) -> None:
        self._flags = flags
        session = path.parent.parent if path.parent.name == "subagents" else path.with_suffix("")
        self._saved_outputs = session / "tool-results"
        self._pending: dict[str, ToolCall] = {}

    def context_of(self, record: Json) -> str:
        """Earlier versions wrote a sub-agent's records into its parent's file."""
        return (text_at(record, "agentId") or "sub-agent") if record.get("isSidechain") else ""

    def events(self, record: Json) -> Iterator[Event]:
        if record["type"] == "system":
            if record.get("subtype") == "compact_boundary":
                yield Compacted()
            return
        content = record["message"]["content"]
        if record["type"] == "user":
            yield from map(Heard, texts_of(content))
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use":
                tool = adapter.TOOLS.get(block["name"], str(block["name"]))
                cwd = text_at(record, "cwd")
                call = tool_call(adapter.HOST, tool, block["input"], cwd, self._flags)
                self._pending[block["id"]] = call
                yield Called(typed_in(block["input"]))
            elif block["type"] == "tool_result":
                yield self._result(record, block)

    def _result(self, record: Json, block: Json) -> Returned:
        call = self._pending.pop(block["tool_use_id"], ToolCall(adapter.HOST, "", "other"))
        texts = texts_of(block.get("content"))
        result = Returned(f"{record['uuid']} {block['tool_use_id']}", call, "\n".join(texts))
        if block.get("is_error"):
            return self._failure(result)
        if call.tool not in adapter.TOOLS.values() and not call.tool.startswith("mcp__"):
            return result

        response = record.get("toolUseResult")  # a sub-agent's records lack it
        fields = response if isinstance(response, dict) else {}
        call = call.replace(max_chars=adapter.room_for(call.tool), context="main")
        if call.tool == "shell":
            call = call.replace(exit_code=adapter.exit_code_of(fields))
        result = replace(result, call=call)
        if notice := _SAVED_NOTICE.match(result.shown):
            return self._saved(result, notice[1], response)
        output = text_at(fields, "stdout", "content") or "\n".join(fields.get("filenames", ()))
        if output and output in result.shown:
            # The host's own notes, such as "Found 9 files", stay around a view.
            return replace(result, outputs=(output,), beside=result.shown.replace(output, "", 1))
        return replace(result, outputs=texts)

    def _failure(self, result: Returned) -> Returned:
        """No hook can replace an error, but the exit trap can replace a command's."""
        header = _FAILED.match(result.shown)
        if header is None or result.call.tool != "shell":
            return result
        if not self._flags.failures:
            return replace(result, obstacle=Obstacle.FAILED_COMMAND)
        if _CUT.search(result.shown):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)
        call = result.call.replace(exit_code=int(header[1]), max_chars=trap.MAX_VIEW_CHARS)
        return replace(result, call=call, outputs=(result.shown[header.end() :],), beside=header[0])

    def _saved(self, result: Returned, name: str, response: object) -> Returned:
        """The model got a preview or a notice, and the hook would have had it all."""
        if isinstance(response, list):
            return replace(result, outputs=texts_of(response))
        try:
            return replace(result, outputs=(read_saved(str(self._saved_outputs / name)),))
        except (OSError, LimitError):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)
