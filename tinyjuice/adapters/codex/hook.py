"""Codex: PostToolUse for the shell and MCP tools.

A reply replaces the whole result with plain text, so it has to restate the exit code. The payload
has none: it comes from the transcript, which also tells when the model lost earlier results.
"""

import json
import os
import shlex
import sys

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import SHARED, Flags
from tinyjuice.adapters.payloads import TAIL_BYTES, read_tail, text_at, tool_call, view
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import from_bytes, to_bytes
from tinyjuice.engine import pipeline

NAME = "codex"

# Codex cuts a reply at about 10,000 bytes. The rest is for the lines before the view.
_MAX_BYTES = 9_600
# The engine counts characters, and the `…` of each gap marker takes three bytes.
_MARGIN = 600
_INLINE_MCP_CHARS = 48_000
_CUT_NOTICES = ("Warning: truncated output", "Total output lines: ")
_CUT_IN_TRANSCRIPT = "\n... command output truncated for persistence ...\n"
# Types of the records after which the model may lack an earlier result.
LOSSES = ("compacted", "thread_rolled_back", "turn_aborted")


class ExitCodeNotFoundError(Exception):
    """The transcript has no record of the command. Its format is undocumented, and may change."""


def recognises(payload: Json) -> bool:
    shape = str if payload.get("tool_name") == "Bash" else dict
    has_names = "tool_name" in payload and "tool_use_id" in payload
    return has_names and isinstance(payload.get("tool_response"), shape)


def call_of(tool: str, inputs: object, cwd: str | None, flags: Flags, call_id: str) -> ToolCall:
    call = tool_call(NAME, tool, inputs, cwd, flags, call_id)
    return call.with_reader(fits=lambda text: len(to_bytes(text)) <= _MAX_BYTES)


def answer(payload: Json, flags: Flags) -> Json | None:
    name, call_id = payload["tool_name"], payload["tool_use_id"]
    # A script in code mode gets the original whatever the reply is.
    if call_id.startswith("exec-"):
        return None
    tool = "shell" if name == "Bash" else name
    call = call_of(tool, payload.get("tool_input"), text_at(payload, "cwd"), flags, call_id)
    if flags.has(SHARED) and sys.platform != "win32":
        # Commands run in a login shell, whose PATH may lack the folder where the hook found us.
        folder = os.path.dirname(os.path.abspath(sys.argv[0]))
        call = call.with_reader(program=f"{shlex.quote(folder)}/tinyjuice")
    text, tail, start = None, b"", 0
    if (transcript := text_at(payload, "transcript_path")) and os.path.isfile(transcript):
        tail, start = read_tail(transcript)
    if tail and (session := text_at(payload, "session_id")):
        # A sub-agent has its own transcript, and so has a conversation after a rewind.
        call = call.with_reader(context=f"{session}/{transcript}/{_epoch(tail, start)}")
    # With `--ephemeral` there is no transcript, and a view would cost the model the exit code.
    if name == "Bash" and transcript:
        item = _completed_item(tail, call_id)
        call, header = with_shell_result(call, payload["tool_response"], item)
        if (result := pipeline.process(call)).applied and result.body == call.reader.host_shows:
            # A reply has no room for what Codex shows of a long read, so a note is added instead.
            # It reaches the model as a developer message, and must quote nothing.
            added = {"hookEventName": "PostToolUse", "additionalContext": result.footer}
            return {"hookSpecificOutput": added}
        text = header + result.text if result.applied else None
    elif name.startswith("mcp__") and (whole := with_mcp_result(call, payload["tool_response"])):
        text = view(whole)
    if text is None:
        return None
    note = "tinyjuice gave the model a compact view"
    # Codex rejects a reply with half of a surrogate pair, which stands for an invalid byte.
    return {"continue": False, "stopReason": note, "reason": text.encode(errors="replace").decode()}


def _room(output: str) -> int:
    """How many characters like these fit in a reply."""
    return (_MAX_BYTES - _MARGIN) * len(output) // max(len(to_bytes(output)), 1)


def _epoch(tail: bytes, start: int) -> int:
    """An offset in the transcript that advances whenever the model may have lost a result.

    We read only the last 4 MB, so it also advances every 4 MB. Otherwise it would go back when a
    compaction scrolls out of that part.
    """
    end = start + len(tail)
    places = (tail.rfind(f'"{kind}"'.encode()) for kind in LOSSES)
    return max([end - end % TAIL_BYTES, *(start + at for at in places if at >= 0)])


def with_shell_result(call: ToolCall, shown: str, item: Json) -> tuple[ToolCall, str]:
    """The call with its output and cap, and the lines that go before its view.

    `shown` is what the model would get, and `item` the transcript's record of the command.
    """
    call = call.replace(exit_code=item["exit_code"])
    header = f"Process exited with code {item['exit_code']}\nOutput:\n"
    # Codex shows four times what a reply may hold, so a diff cut to fit one would lose changes.
    is_diff = "\n@@ -" in shown
    if not shown.startswith(_CUT_NOTICES):
        cap = None if is_diff else _room(shown) or None
        return call.with_output(shown, max_chars=cap, host_shows=shown), header
    output = item["aggregated_output"]
    if _CUT_IN_TRANSCRIPT in output:  # the model must know that `retrieve` has no middle
        header += "".join(shown.splitlines(keepends=True)[:2])[:200]
    # The model may have asked for less than the cap.
    cap = None if is_diff and len(shown) > _room(shown) else min(_room(output), len(shown))
    call = call.replace(has_hole=_CUT_IN_TRANSCRIPT in output)
    return call.with_output(output, max_chars=cap, host_shows=shown, takes_note=True), header


def _completed_item(tail: bytes, call_id: str) -> Json:
    wanted = to_bytes(call_id)
    for line in reversed(tail.split(b"\n")):
        # The tail may start or end in the middle of a line.
        if line.startswith(b'{"') and line.endswith((b"}", b"}\r")) and wanted in line:
            item: Json = json.loads(from_bytes(line)).get("payload", {}).get("item", {})
            if item.get("id") == call_id and isinstance(item.get("exit_code"), int):
                return item
    raise ExitCodeNotFoundError


def with_mcp_result(call: ToolCall, response: Json) -> ToolCall | None:
    """The call with its output and cap, or None if a reply could not hold all of the result."""
    blocks = response["content"]
    if any(block["type"] != "text" for block in blocks):  # a reply has no place for an image
        return None
    output = "\n".join(block["text"] for block in blocks)
    if not output or not _says_the_same(response.get("structuredContent"), output):
        return None
    shown = output[:_INLINE_MCP_CHARS] if len(output) > _INLINE_MCP_CHARS else None
    return call.with_output(output, max_chars=_room(output), host_shows=shown)


def _says_the_same(structured: object, text: str) -> bool:
    """A reply also replaces the structured content, so the text must hold all of it."""
    if structured in (None, {"result": text}):
        return True
    try:
        value = json.loads(text)
    except ValueError:
        return False
    return structured in (value, {"result": value})
