"""Cline CLI: our plugin sends the result of `afterTool`, and puts the reply into it."""

import re

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import (
    cap_within,
    js_length,
    text_at,
    tool_call,
    view,
    view_blocks,
    with_notice_of_cut,
)
from tinyjuice.base import limits
from tinyjuice.base.call import ToolCall

NAME = "cline"
SHELL = "run_commands"

_STATUS = r"\[Command (?:exited with code (-?\d+)|[^\n]*)\]\n"
_CUT = "[... output truncated"


def _inline_chars() -> int:
    """After the hook, Cline keeps only both ends of a longer text."""
    return limits.from_variable("CLINE_MESSAGE_BUILDER_MAX_TOOL_RESULT_CHARS") or 8_000


def answer(payload: Json, flags: Flags) -> Json | None:
    name, output = payload["tool"], payload["output"]
    tool, call_id = "shell" if name == SHELL else name, text_at(payload, "toolCallId")
    call = tool_call(NAME, tool, payload.get("args"), text_at(payload, "cwd"), flags, call_id)
    if name == SHELL:
        items = [_command(call, item) for item in output]
        return None if items == output else {"output": items}
    whole = "\n".join(block.get("text", "") for block in output["content"])
    call = _with_output(call.with_reader(can_retrieve=payload["hasShell"]), whole, _inline_chars())
    blocks = view_blocks(call, output["content"])
    return None if blocks is None else {"output": output | {"content": blocks}}


def _command(call: ToolCall, item: Json) -> Json:
    """One command's entry, with a view as its result if there is one."""
    output, status = item["result"], ""
    call = call.replace(command=item["query"], exit_code=0 if item["success"] else None)
    if found := re.match(_STATUS, output):
        output, status = output[found.end() :], found[0]
        call = call.replace(exit_code=int(found[1]) if found[1] else None)
    beside = with_notice_of_cut("", output, _CUT) + status
    if (text := view(_with_output(call, output, _inline_chars() - js_length(beside)))) is None:
        return item
    return item | {"result": status + with_notice_of_cut(text, output, _CUT)}


def _with_output(call: ToolCall, output: str, room: int) -> ToolCall:
    ends = output[: room // 2] + output[-room // 2 :]
    return call.with_output(
        output,
        max_chars=cap_within(room, output),
        fits=lambda text: js_length(text) <= room,
        host_shows=ends if len(output) > room else None,
    )
