"""Pi: our extension sends a `tool_result` event, and returns the reply."""

import re

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import read_saved, text_at, tool_call, view, view_blocks
from tinyjuice.base.call import ToolCall

NAME = "pi"
TOOLS = {"bash": "shell", "grep": "grep", "find": "glob"}

# Pi would pass a longer view, but these are the sizes at which it cuts its own results.
_MAX_CHARS, _MAX_MCP_CHARS = 50_000, 20_000
_STATUS = r"Command (?:exited with code (-?\d+)|timed out after .*|aborted|terminated .*)"
_NOTICE = r"\[(?:Showing |Some lines truncated |[^\n]* limit reached)[^\n]*\]"
_MCP_CUT = r"…\d+ chars truncated…"


def answer(payload: Json, flags: Flags) -> Json | None:
    name, blocks, saved = payload["tool"], payload["content"], text_at(payload, "saved")
    if name not in TOOLS and not name.startswith("mcp__"):
        return None
    tool, call_id = TOOLS.get(name) or name, text_at(payload, "toolCallId")
    call = tool_call(NAME, tool, payload.get("input"), payload["cwd"], flags, call_id)
    call = call.with_reader(
        context=text_at(payload, "context"),
        can_retrieve="bash" in payload["tools"],
        max_chars=_MAX_CHARS if name in TOOLS else _MAX_MCP_CHARS,
    )
    if name not in TOOLS and not saved:
        return None if (compact := view_blocks(call, blocks)) is None else {"content": compact}
    shown = blocks[0]["text"]
    if name in TOOLS:
        text = _built_in(call, shown, saved, payload["isError"])
    else:
        text = _saved_mcp(call, shown, read_saved(payload["saved"]))
    return None if text is None else {"content": [blocks[0] | {"text": text}, *blocks[1:]]}


def _built_in(call: ToolCall, shown: str, saved: str | None, has_failed: bool) -> str | None:
    output, status = _without_last(shown, _STATUS)
    output, notice = _without_last(output, _NOTICE)
    if (code := re.fullmatch(_STATUS, status.lstrip())) and code[1]:
        call = call.replace(exit_code=int(code[1]))
    elif not has_failed:
        call = call.replace(exit_code=0)
    # If the file lacks this text, another extension has edited it, perhaps to take a secret out.
    if saved and output in (whole := read_saved(saved)):
        call, output, notice = call.with_reader(host_shows=shown), whole, ""
    text = view(call.replace(output=output))
    return None if text is None else text + notice + status


def _saved_mcp(call: ToolCall, shown: str, whole: str) -> str | None:
    """Pi has joined the texts into one, and cut out its middle."""
    kept = shown.partition("\n\n")[2].rpartition("\n\n")[0]
    if not all(end in whole for end in re.split(_MCP_CUT, kept)):  # another extension edited it
        return None
    return view(call.with_output(whole, host_shows=shown))


def _without_last(text: str, pattern: str) -> tuple[str, str]:
    """The text before a last paragraph of Pi's own, and that paragraph if there is one."""
    before, gap, last = text.rpartition("\n\n")
    return (before, gap + last) if gap and re.fullmatch(pattern, last) else (text, "")


def _ageing(payload: Json, flags: Flags) -> Json | None:
    from tinyjuice.adapters import ageing

    def describe(tool: str, arguments: object) -> ToolCall:
        return tool_call(NAME, TOOLS.get(tool, tool), arguments, payload["cwd"], flags)

    return ageing.answer(payload, NAME, describe, flags.program, "bash" in payload.get("tools", ()))


REQUESTS = dict.fromkeys(("moment", "age", "refusal", "renew"), _ageing)
