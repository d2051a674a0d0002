"""Claude Code's transcripts: `projects/PROJECT/SESSION.jsonl`, and a file for each sub-agent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters import claude_code as adapter
from tinyjuice.adapters import claude_code_exit as trap
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import read_saved, shared_out, text_at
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
                name, cwd = str(block["name"]), text_at(record, "cwd")
                call = adapter.call_of(name, block["input"], cwd, self._flags, block["id"])
                self._pending[block["id"]] = call
                yield Called(typed_in(block["input"]))
            elif block["type"] == "tool_result":
                yield self._result(record, block)

    def _result(self, record: Json, block: Json) -> Returned:
        call = self._pending.pop(block["tool_use_id"], ToolCall(adapter.NAME, "", "other"))
        texts = texts_of(block.get("content"))
        result = Returned(f"{record['uuid']} {block['tool_use_id']}", call, "\n".join(texts))
        if block.get("is_error"):
            return self._failure(result)
        if not adapter.is_covered(call):
            return result

        response = record.get("toolUseResult")  # a sub-agent's records lack it
        fields = response if isinstance(response, dict) else {}
        call = call.replace(context="main")
        if call.tool == "shell":
            call = call.replace(exit_code=adapter.exit_code_of(fields))
        result = replace(result, call=call)
        if notice := _SAVED_NOTICE.match(result.shown):
            return self._saved(result, notice[1], response)
        output = text_at(fields, "stdout", "content") or "\n".join(fields.get("filenames", ()))
        if output and output in result.shown:
            # The host's own notes, such as "Found 9 files", stay around a view.
            return replace(_hooked(result, output), beside=result.shown.replace(output, "", 1))
        return _hooked(result, *texts)

    def _failure(self, result: Returned) -> Returned:
        """No hook can replace an error, but the exit trap can replace a command's."""
        header = _FAILED.match(result.shown)
        if header is None or result.call.tool != "shell":
            return result
        if not self._flags.has(adapter.FAILURES):
            return replace(result, obstacle=Obstacle.FAILED_COMMAND)
        if _CUT.search(result.shown):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)
        call = trap.with_failure(result.call, result.shown[header.end() :], int(header[1]))
        return replace(result, hooked=(call,), beside=header[0])

    def _saved(self, result: Returned, name: str, response: object) -> Returned:
        """The model got a preview or a notice, and the hook would have had it all."""
        if isinstance(response, list):
            return _hooked(result, *texts_of(response))
        try:
            return _hooked(result, read_saved(str(self._saved_outputs / name)))
        except (OSError, LimitError):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)


def _hooked(result: Returned, *texts: str) -> Returned:
    whole = adapter.with_output(result.call, "".join(texts))
    return replace(result, hooked=tuple(shared_out(whole, texts)))
