"""Claude Code: PostToolUse for Bash, Grep, Glob and MCP tools, and the events that reset a context.

The host ignores a replacement that lacks its tool's own shape, so each reply is the tool's
response with only the text changed.
"""

import os
import re

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import REPEATS, SHARED, Flags
from tinyjuice.adapters.payloads import (
    cap_within,
    is_directly_in,
    js_length,
    read_saved,
    text_at,
    tool_call,
    view,
    view_blocks,
)
from tinyjuice.call import ToolCall
from tinyjuice.text import to_bytes

NAME = "claude-code"
RESET_EVENTS = ("SessionStart", "PreCompact")
# Set the exit trap when a session starts.
FAILURES = "--failures"

TOOLS = {"Bash": "shell", "Grep": "grep", "Glob": "glob"}
# Past these sizes the model gets a file's path and a preview, of a replacement too.
_INLINE_CHARS = {"shell": 30_000, "grep": 20_000, "glob": 20_000}
_INLINE_MCP_CHARS = 50_000
_PREVIEW_CHARS = 2_250
_LOWEST_LIMIT = 4_000
# For the notes that the host adds.
_MARGIN = 500
_SAVED_NOTICE = "exceeds maximum allowed tokens. Output has been saved to "


def config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def _settings_files() -> list[str]:
    """The user's, the project's and the local settings that exist. A later one wins."""
    project = os.environ.get("CLAUDE_PROJECT_DIR", ".")
    names = (f"{project}/.claude/settings.json", f"{project}/.claude/settings.local.json")
    return [path for path in (f"{config_dir()}/settings.json", *names) if os.path.isfile(path)]


def recognises(payload: Json) -> bool:
    """Copilot, VS Code and Cursor run these hooks too, with payloads of other shapes."""
    event = payload.get("hook_event_name", "PostToolUse")
    if event != "PostToolUse":
        return event in RESET_EVENTS
    shape = dict if text_at(payload, "tool_name") in TOOLS else (str, list)
    return "tool_name" in payload and isinstance(payload.get("tool_response"), shape)


def call_of(
    name: str, inputs: object, cwd: str | None, flags: Flags, call_id: str | None
) -> ToolCall:
    return tool_call(NAME, TOOLS.get(name, name), inputs, cwd, flags, call_id)


def is_covered(call: ToolCall) -> bool:
    return call.tool in TOOLS.values() or call.tool.startswith("mcp__")


def answer(payload: Json, flags: Flags) -> Json | None:
    event, session = payload.get("hook_event_name", "PostToolUse"), text_at(payload, "session_id")
    if event in RESET_EVENTS and session:
        _reset(event, session, flags)
    if event != "PostToolUse" or (flags.has(SHARED) and _has_personal_hook()):
        return None
    name, response = payload["tool_name"], payload["tool_response"]
    cwd, call_id = text_at(payload, "cwd"), text_at(payload, "tool_use_id")
    call = call_of(name, payload.get("tool_input"), cwd, flags, call_id)
    if not is_covered(call):
        return None
    if flags.has(REPEATS) and session:
        # No event tells of a rewind, but it always goes back to before a prompt.
        parts = (text_at(payload, key) or "" for key in ("agent_id", "prompt_id"))
        call = call.replace(context="/".join((session, *parts)))

    updated: object
    if name == "Bash":
        updated = _bash(call, response)
    elif name in TOOLS:
        updated = _search(call, response)
    else:
        updated = _mcp(call, response, text_at(payload, "transcript_path") or "")
    if updated is None:
        return None
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": updated}}


def _reset(event: str, session: str, flags: Flags) -> None:
    from tinyjuice.storage import memory

    memory.forget(session)
    if flags.has(FAILURES) and event == "SessionStart":
        from tinyjuice.adapters import claude_code_exit

        claude_code_exit.set_trap(session, flags, _settings_files())


def _has_personal_hook() -> bool:
    """Two hooks on one call would count it twice, and one would take it for a repeat."""
    personal = rf"hook {NAME}(?! --shared)[ \"]"
    return any(re.search(personal, read_saved(path)) for path in _settings_files())


def with_output(call: ToolCall, output: str, saved_past: int | None = None) -> ToolCall:
    """The call with its output, the host's cap on a view, and what the host would show.

    `saved_past` is the size past which the host saved this output to a file, if it did.
    """
    limit = _INLINE_CHARS.get(call.tool, _INLINE_MCP_CHARS)
    is_cut = saved_past is not None or js_length(output) > limit
    return call.replace(
        output=output,
        max_chars=cap_within(min(limit, saved_past or limit) - _MARGIN, output),
        host_shows=output[:_PREVIEW_CHARS] if is_cut else None,
    )


def exit_code_of(response: Json) -> int | None:
    """Of a command that the host calls a success, which the 1 of grep and diff is too."""
    if response.get("returnCodeInterpretation"):
        return 1
    return None if response.get("interrupted") or response.get("backgroundTaskId") else 0


def _bash(call: ToolCall, response: Json) -> Json | None:
    if response.get("isImage"):
        return None
    output, saved_past = response["stdout"], None
    if saved := text_at(response, "persistedOutputPath"):
        # `stdout` stops at the host's limit, which the user may have lowered.
        output, saved_past = read_saved(saved), max(len(to_bytes(output)), _LOWEST_LIMIT)
    call = call.replace(exit_code=exit_code_of(response))
    if call.exit_code and output.rpartition("\n")[2].startswith("[compact view]"):
        return None  # the exit trap has been here
    if (text := view(with_output(call, output, saved_past))) is None:
        return None
    # With the `persisted` keys the host would show only a preview of the view.
    kept = {key: value for key, value in response.items() if not key.startswith("persisted")}
    return kept | {"stdout": text}


def _search(call: ToolCall, response: Json) -> Json | None:
    if response.get("content"):
        text = view(with_output(call, response["content"]))
        return None if text is None else response | {"content": text}
    text = view(with_output(call, "\n".join(response["filenames"])))
    return None if text is None else response | {"filenames": text.split("\n")}


def _mcp(call: ToolCall, response: str | list[Json], transcript: str) -> object:
    if not isinstance(response, str):
        text = "".join(block.get("text", "") for block in response)
        return view_blocks(with_output(call, text), response)
    saved = response.partition("\n")[0].partition(_SAVED_NOTICE)[2].removesuffix(".")
    if saved and is_directly_in(saved, f"{transcript.removesuffix('.jsonl')}/tool-results"):
        return view(with_output(call, read_saved(saved)).replace(host_shows=response))
    return view(with_output(call, response))
