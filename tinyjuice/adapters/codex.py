"""Codex: PostToolUse for the shell and MCP tools.

A reply replaces the whole result with plain text, so it has to restate the exit code. The payload
has none: it comes from the transcript.
"""

import json
import os

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import text_at, tool_call, view
from tinyjuice.call import ToolCall
from tinyjuice.text import from_bytes, to_bytes

NAME = "codex"

# Codex cuts a reply at about 10,000 bytes. The rest is for the lines before the view.
_MAX_BYTES = 9_600
# A gap marker has more bytes than characters.
_MARGIN = 600
_INLINE_MCP_CHARS = 48_000
_CUT_NOTICE = "Warning: truncated output"
_CUT_IN_TRANSCRIPT = "\n... command output truncated for persistence ...\n"
# Room for the entries of many commands that ended together.
_TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024


class ExitCodeNotFoundError(Exception):
    """The transcript's format is Codex's own affair, and may have changed."""


def config_dir() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def recognises(payload: Json) -> bool:
    shape = str if payload.get("tool_name") == "Bash" else dict
    has_names = "tool_name" in payload and "tool_use_id" in payload
    return has_names and isinstance(payload.get("tool_response"), shape)


def call_of(tool: str, inputs: object, cwd: str | None, flags: Flags, call_id: str) -> ToolCall:
    call = tool_call(NAME, tool, inputs, cwd, flags, call_id)
    return call.replace(fits=lambda text: len(to_bytes(text)) <= _MAX_BYTES)


def answer(payload: Json, flags: Flags) -> Json | None:
    name, call_id = payload["tool_name"], payload["tool_use_id"]
    # A script in code mode gets the original whatever the reply is.
    if call_id.startswith("exec-"):
        return None
    tool = "shell" if name == "Bash" else name
    call = call_of(tool, payload.get("tool_input"), text_at(payload, "cwd"), flags, call_id)
    text = None
    if name == "Bash":
        text = _shell(call, payload)
    elif name.startswith("mcp__") and (whole := with_mcp_result(call, payload["tool_response"])):
        text = view(whole)
    if text is None:
        return None
    note = "tinyjuice gave the model a compact view"
    # Codex rejects a reply with half of a surrogate pair, which stands for an invalid byte.
    return {"continue": False, "stopReason": note, "reason": text.encode(errors="replace").decode()}


def _room(output: str) -> int:
    return (_MAX_BYTES - _MARGIN) * len(output) // max(len(to_bytes(output)), 1)


def _shell(call: ToolCall, payload: Json) -> str | None:
    shown, transcript = payload["tool_response"], text_at(payload, "transcript_path")
    if not transcript:  # `--ephemeral`: a view would cost the model the exit code
        return None
    item = _completed_item(transcript, payload["tool_use_id"])
    call, header = with_shell_result(call, shown, item)
    return None if (text := view(call)) is None else header + text


def with_shell_result(call: ToolCall, shown: str, item: Json) -> tuple[ToolCall, str]:
    """The call with its output and cap, and the lines that go before its view.

    `shown` is what the model would get, and `item` the transcript's record of the command.
    """
    call = call.replace(exit_code=item["exit_code"])
    header = f"Process exited with code {item['exit_code']}\nOutput:\n"
    if not shown.startswith(_CUT_NOTICE):
        # A diff that Codex shows whole does not lose changed lines just to fit a reply.
        cap = None if "\n@@ -" in shown else _room(shown) or None
        return call.replace(output=shown, max_chars=cap), header
    output = item["aggregated_output"]
    if _CUT_IN_TRANSCRIPT in output:  # the model must know that `retrieve` has no middle
        header += "".join(shown.splitlines(keepends=True)[:2])[:200]
    # The model may have asked for less than the cap.
    cap = min(_room(output), len(shown))
    return call.replace(output=output, max_chars=cap, host_shows=shown), header


def _completed_item(transcript: str, call_id: str) -> Json:
    if os.path.isfile(transcript):
        with open(transcript, "rb") as file:
            file.seek(max(os.path.getsize(transcript) - _TRANSCRIPT_TAIL_BYTES, 0))
            lines = from_bytes(file.read()).split("\n")
        for line in reversed(lines):
            # The two ends may be parts of lines.
            if line.startswith('{"') and line.endswith("}") and call_id in line:
                item: Json = json.loads(line).get("payload", {}).get("item", {})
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
    return call.replace(
        output=output, max_chars=_room(output), host_shows=output[:_INLINE_MCP_CHARS]
    )


def _says_the_same(structured: object, text: str) -> bool:
    """Structured content goes with the rest of the result, so the text must hold all of it."""
    if structured in (None, {"result": text}):
        return True
    try:
        value = json.loads(text)
    except ValueError:
        return False
    return structured in (value, {"result": value})
