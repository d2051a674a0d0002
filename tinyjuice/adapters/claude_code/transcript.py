"""Claude Code's transcripts: `projects/PROJECT/SESSION.jsonl`, and a file for each sub-agent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import (
    config,
    config_dir,
    exit_hook,
    read,
    tools,
    transcript_reads,
)
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import js_length, read_saved, shared_out, text_at
from tinyjuice.base.call import ToolCall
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

_SAVED_NOTICE = re.compile(
    r"(?:<persisted-output>\n|Error: result \().{0,200}? saved to:? (?:.*[/\\])?([\w-]+\.\w+)\.?\n"
)
# A file in which the host keeps a call's output, as that call's result names it.
_LOG_NAME = re.compile(r"[/\\](?:tasks|tool-results)[/\\]([\w-]+\.\w+)")
_LINE_NUMBER = re.compile(r"^ *[0-9]+[\t→]", re.MULTILINE)
_NOTICE_CHARS = 600
_FAILED = re.compile(r"Exit code ([0-9]{1,10})\n")
_CUT = re.compile(r"\n\.\.\. \[[0-9]+ characters truncated\] \.\.\.\n")


def folders() -> list[Path]:
    return [Path(config_dir(), "projects")]


def recognises(record: Json) -> bool:
    return record.get("type") in ("user", "assistant", "system") and "uuid" in record


class Reader:
    def __init__(self, path: Path, flags: Flags) -> None:
        self._flags = flags
        session = path.parent.parent if path.parent.name == "subagents" else path.with_suffix("")
        self._saved_outputs = session / "tool-results"
        # Each call that awaits its result, with its tool's name and its input.
        self._pending: dict[str, tuple[ToolCall, str, object]] = {}
        self._logged_by: dict[str, ToolCall] = {}
        self._before_prompts: set[str] = set()
        # By context, the id of the latest reply. Each block of a reply has a record of its own.
        self._replies: dict[str, str | None] = {}
        # The contexts just compacted. Only the next record tells a summary from an ageing.
        self._compacted: set[str] = set()

    def context_of(self, record: Json) -> str:
        """Earlier versions wrote a sub-agent's records into its parent's file."""
        return (text_at(record, "agentId") or "sub-agent") if record.get("isSidechain") else ""

    def events(self, record: Json) -> Iterator[Event]:
        context = self.context_of(record)
        if record["type"] == "system":
            if record.get("subtype") == "compact_boundary":
                self._compacted.add(context)
            return
        if context in self._compacted:
            self._compacted.remove(context)
            yield Compacted(is_summary=bool(record.get("isCompactSummary")))
        content = record["message"]["content"]
        if record["type"] == "user":
            if isinstance(content, str) and self._is_rewound(record):
                yield Compacted()
            yield from map(Heard, texts_of(content))
        else:
            yield from self._request(record)
            yield from map(Said, texts_of(content))
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use":
                name, cwd = str(block["name"]), text_at(record, "cwd")
                call = tools.call_of(name, block["input"], cwd, self._flags, block["id"])
                self._pending[block["id"]] = (call, name, block["input"])
                yield Called(typed_in(block["input"]))
            elif block["type"] == "tool_result":
                yield self._result(record, block)

    def _request(self, record: Json) -> Iterator[Event]:
        message, context = record["message"], self.context_of(record)
        reply = text_at(message, "id")
        if reply is None or self._replies.get(context) != reply:
            self._replies[context] = reply
            yield Requested(can_age=True)
        if usage := message.get("usage"):
            written = usage.get("cache_creation_input_tokens") or 0
            for_an_hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
            yield Billed(
                f"{reply or record['uuid']} {text_at(record, 'requestId')}",
                cached=usage.get("cache_read_input_tokens") or 0,
                written=max(written - for_an_hour, 0),
                written_for_an_hour=min(for_an_hour, written),
                plain=usage.get("input_tokens") or 0,
                output=usage.get("output_tokens") or 0,
            )

    def _is_rewound(self, prompt: Json) -> bool:
        """Whether a prompt replaces an earlier one. We then forget all, and so count too little."""
        parent = text_at(prompt, "parentUuid")
        if parent is None or parent in self._before_prompts:
            return parent is not None
        self._before_prompts.add(parent)
        return False

    def _result(self, record: Json, block: Json) -> Returned:
        unknown = (ToolCall(config.NAME, "", "other"), "", None)
        call, name, inputs = self._pending.pop(block["tool_use_id"], unknown)
        texts = texts_of(block.get("content"))
        # Ageing records the conversation again, under new uuids but with the old times.
        result = Returned(
            f"{record.get('timestamp', record['uuid'])} {block['tool_use_id']}",
            call,
            "\n".join(texts),
            arguments=inputs if isinstance(inputs, dict) else {},
            is_error=bool(block.get("is_error")),
            is_text=is_all_text(block.get("content")),
        )
        if result.is_error:
            return self._failure(result, name)
        if not tools.is_hooked(name):
            return result
        if name == tools.READ and not _LOG_NAME.search(call.path or ""):
            under_max = transcript_reads.hooked(result, inputs, record.get("toolUseResult"))
            return replace(result, under_max=under_max)
        if name == tools.READ:
            return self._read(result) if read.is_whole(inputs) else result
        if log := _LOG_NAME.search(result.shown, 0, _NOTICE_CHARS):
            self._logged_by.setdefault(log[1], call)

        response = record.get("toolUseResult")  # a sub-agent's records lack it
        fields = response if isinstance(response, dict) else {}
        call = call.with_reader(context="main")
        if call.tool == "shell":
            call = call.replace(exit_code=tools.exit_code_of(fields))
        result = replace(result, call=call)
        if notice := _SAVED_NOTICE.match(result.shown):
            return self._saved(result, notice[1], response)
        if name == tools.RESOURCE:
            return _hooked(result, *texts_of(fields.get("contents")))
        output = text_at(fields, "stdout", "content") or "\n".join(fields.get("filenames", ()))
        if output and output in result.shown:
            # The host's own notes, such as "Found 9 files", stay around a view.
            return replace(_hooked(result, output), beside=result.shown.replace(output, "", 1))
        return _hooked(result, *texts)

    def _read(self, result: Returned) -> Returned:
        origin = self._logged_by.get(re.split(r"[/\\]", result.call.path or "")[-1])
        if origin is None:
            return result
        log = _LINE_NUMBER.sub("", result.shown)
        found = read.as_output_of(origin, result.call.with_reader(context="main"), log, log)
        if found is None:
            return result
        return replace(result, hooked=(found[0],), beside=f"{read.NUMBERING}{found[1]}\n")

    def _failure(self, result: Returned, tool: str) -> Returned:
        """No hook can replace an error, but the exit trap can replace a command's."""
        header = _FAILED.match(result.shown)
        if header is None or result.call.tool != "shell":
            return result
        if tool != "Bash" or self._flags.has(config.NO_FAILURES):
            return replace(result, obstacle=Obstacle.FAILED_COMMAND)
        if _CUT.search(result.shown):
            return replace(result, obstacle=Obstacle.OUTPUT_LOST)
        call = exit_hook.with_failure(result.call, result.shown[header.end() :], int(header[1]))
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
    output = "".join(texts)
    whole = tools.with_output(result.call, output)
    # If the model got all of it, the user has raised the limit.
    if whole.reader.host_shows is not None and output in result.shown:
        whole = tools.with_output(result.call, output, js_length(output))
    return replace(result, hooked=tuple(shared_out(whole, texts)))
