"""OpenClaw: our plugin's middleware sends the text of a result, and puts the reply in its place."""

import json
import os
import re

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import js_length, text_at, tool_call, view
from tinyjuice.base.call import ToolCall
from tinyjuice.engine import pipeline

NAME = "openclaw"
TOOLS = ("exec", "process", "tool_call")
# OpenClaw cuts a longer text to this before any middleware sees it.
MIDDLEWARE_CHARS = 100_000

# After the hook, OpenClaw cuts to a size between these that depends on the model.
_LEAST_INLINE_CHARS, _MOST_INLINE_CHARS, _MARGIN = 16_000, 64_000, 1_000
_LOST_START = "[earlier output was discarded at the retention cap and cannot be recovered]\n\n"
_LOST_END = "\n\n[OpenClaw cut the output here. Its end and the exit code are lost.]"
# OpenClaw's own words on how a command ended: one paragraph, or several after a timeout.
_STATUS = (
    r"\n\n\(?(?:Command|Process) (?:exited with code (-?\d+)|exited|still running|aborted|not )"
    r".*\Z|\n\nCommand timed out.*(?:\n\n.+){0,3}\Z"
)
_WRAPPED = r"(?s).*?<<<EXTERNAL_UNTRUSTED_CONTENT .*?\n---\n(.*)\n<<<END_EXTERNAL_[^\n]*"


def answer(payload: Json, flags: Flags) -> Json | None:
    cwd = os.path.join(text_at(payload, "cwd") or "", text_at(payload, "workdir") or "")
    call = tool_call(NAME, "shell", payload, cwd, flags, text_at(payload, "toolCallId"))
    call = call.with_reader(can_retrieve=payload["canRetrieve"])
    if payload["tool"] == "tool_call":
        text = _mcp(call, payload["text"])
    else:
        text = _shell(call, payload["text"]) if call.command else None
    return None if text is None else {"text": text}


def _shell(call: ToolCall, shown: str) -> str | None:
    start = _LOST_START if shown.startswith(_LOST_START) else ""
    output, end, code = shown.removeprefix(start), "", "0"
    if js_length(shown) >= MIDDLEWARE_CHARS - 1:
        end, code = _LOST_END, ""
    elif status := re.search(_STATUS, output):
        output, end, code = output[: status.start()], status[0], status[1]
    # A diff gets the largest size, so that it loses no changed lines that most models would see.
    room = _MOST_INLINE_CHARS if "\n@@ -" in output else _LEAST_INLINE_CHARS
    call = call.replace(exit_code=int(code) if code else None)
    call = call.with_output(
        output, max_chars=room - _MARGIN, host_shows=output[:_MOST_INLINE_CHARS]
    )
    return None if (text := view(call)) is None else start + text + end


def _mcp(call: ToolCall, shown: str) -> str | None:
    """Views go inside the wrapper for untrusted content, and footers after it: the wrapper tells
    the model to run no command that it holds."""
    wrapped = re.fullmatch(_WRAPPED, shown)
    # What OpenClaw has cut is no longer JSON.
    if not wrapped or not wrapped[1].endswith("}"):
        return None
    tool, result = map(json.loads(wrapped[1]).get, ("tool", "result"))
    if tool["source"] != "mcp":
        return None
    texts = [block["text"] for block in result["content"] if block["type"] == "text"]
    if len(texts) != 1 or (spelled := json.dumps(texts[0], ensure_ascii=False)) not in shown:
        return None

    def in_place(text: str) -> str:
        return shown.replace(spelled, json.dumps(text, ensure_ascii=False), 1)

    call = call.with_output(texts[0], fits=lambda text: len(in_place(text)) < _LEAST_INLINE_CHARS)
    made = pipeline.process(call.replace(tool=tool["name"]))
    return f"{in_place(made.body)}\n{made.footer}".rstrip() if made.applied else None
