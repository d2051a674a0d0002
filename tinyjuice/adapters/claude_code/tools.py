"""The tools that get views, the host's limits on each, and the shape of each one's response.

The host ignores a replacement that lacks its tool's own shape, so each is the tool's response
with only the text changed.
"""

import os

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import config, context
from tinyjuice.adapters.command import Flags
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
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import to_bytes

SHELLS = ("Bash", "PowerShell")
READ, RESOURCE = "Read", "ReadMcpResourceTool"
_OUR_NAMES = dict.fromkeys(SHELLS, "shell") | {"Grep": "grep", "Glob": "glob", READ: "read"}
BUILT_IN = (*_OUR_NAMES, RESOURCE)
MCP_PREFIX = "mcp__"
MATCHER = f"^({'|'.join(BUILT_IN)}|{MCP_PREFIX}.*)$"

# Past these sizes the model gets a file's path and a preview, of a replacement too.
_INLINE_CHARS = {"shell": config.DEFAULT_SHELL_CHARS, "grep": 20_000, "glob": 20_000}
_INLINE_MCP_CHARS = 50_000
_PREVIEW_CHARS = 2_250
# Room under a limit for the notes that the host adds to a result.
_MARGIN = 500
_SAVED_NOTICE = "exceeds maximum allowed tokens. Output has been saved to "


def is_hooked(name: str) -> bool:
    return name in BUILT_IN or name.startswith(MCP_PREFIX)


def call_of(
    name: str, inputs: object, cwd: str | None, flags: Flags, call_id: str | None
) -> ToolCall:
    call = tool_call(config.NAME, _OUR_NAMES.get(name, name), inputs, cwd, flags, call_id)
    if name != RESOURCE:
        return call
    uri = text_at(inputs, "uri") or ""
    # A resource that is named like a file is a file's text, which stays exact.
    suffix = os.path.splitext(uri.partition("://")[2].partition("/")[2].partition("?")[0])[1]
    is_file = uri.startswith("file:") or suffix not in ("", ".log")
    tool = "read" if is_file else f"{MCP_PREFIX}{text_at(inputs, 'server')}__resource"
    return call.replace(tool=tool, path=uri)


def with_output(call: ToolCall, output: str, limit: int | None = None) -> ToolCall:
    """The call with its output, the host's cap on a view, and what the host would show.

    `limit` is the most that the host shows, where that is not the usual for this tool.
    """
    limit = limit or _INLINE_CHARS.get(call.tool, _INLINE_MCP_CHARS)
    is_cut = js_length(output) > limit
    # A command's output that fits needs no cap: its view is shorter, and the host adds no note.
    needs_cap = is_cut or call.tool != "shell"
    return call.with_output(
        output,
        max_chars=cap_within(limit - _MARGIN, output) if needs_cap else None,
        host_shows=output[:_PREVIEW_CHARS] if is_cut else None,
    )


def exit_code_of(response: Json) -> int | None:
    """The status of a command that the host counts as a success, as it does a 1 from grep."""
    if response.get("returnCodeInterpretation"):
        return 1
    return None if response.get("interrupted") or response.get("backgroundTaskId") else 0


def is_a_view(output: str) -> bool:
    """Whether the exit trap has already replaced this output."""
    return output.rstrip().rpartition("\n")[2].startswith("[compact view]")


def saved_results_folder(payload: Json) -> str:
    return os.path.join(context.session_folder(payload), "tool-results")


def replacement(call: ToolCall, payload: Json, settings: config.Settings) -> object:
    """The tool's response with a view in it, or None to leave it alone."""
    name, response = payload["tool_name"], payload["tool_response"]
    if name in SHELLS:
        return _shell(call, response, settings)
    if name == RESOURCE:
        return _resource(call, response)
    if name in BUILT_IN:
        return _search(call, response)
    return _mcp(call, response, saved_results_folder(payload))


def _shell(call: ToolCall, response: Json, settings: config.Settings) -> Json | None:
    if response.get("isImage"):
        return None
    call, output = call.replace(exit_code=exit_code_of(response)), response["stdout"]
    limit = _shell_limit(response, settings)
    if saved := text_at(response, "persistedOutputPath"):
        output = read_saved(saved)
        # The host counts bytes here, so it may save an output of fewer characters than its limit.
        cap = cap_within(limit - _MARGIN, output)
        call = call.with_output(output, max_chars=cap, host_shows=output[:_PREVIEW_CHARS])
    else:
        call = with_output(call, output, limit)
    if (call.exit_code and is_a_view(output)) or (text := view(call)) is None:
        return None
    # With the `persisted` keys the host would show only a preview of the view.
    kept = {key: value for key, value in response.items() if not key.startswith("persisted")}
    return kept | {"stdout": text}


def _shell_limit(response: Json, settings: config.Settings) -> int:
    """How much of a command's output the host shows.

    A limit given with `--settings` is in no file that we can read, but `stdout` is cut to it.
    """
    chosen, output = settings.shell_chars(), response["stdout"]
    # This variable changes how much a hook gets, but the model still gets the default at most.
    if "BASH_MAX_OUTPUT_LENGTH" in os.environ and not chosen:
        chosen = config.DEFAULT_SHELL_CHARS
    if "persistedOutputPath" in response:
        seen = max(len(to_bytes(output)), config.LOWEST_SHELL_CHARS)
        # The host has replaced each invalid byte by three, so a count of bytes could be too high.
        # Only the count of characters may show that the limit was raised.
        return min(seen, chosen or max(config.DEFAULT_SHELL_CHARS, len(output)))
    return chosen or max(config.DEFAULT_SHELL_CHARS, js_length(output))


def _search(call: ToolCall, response: Json) -> Json | None:
    if response.get("content"):
        text = view(with_output(call, response["content"]))
        return None if text is None else response | {"content": text}
    text = view(with_output(call, "\n".join(response["filenames"])))
    return None if text is None else response | {"filenames": text.split("\n")}


def _resource(call: ToolCall, response: Json) -> Json | None:
    parts = response["contents"]
    blocks = [{"type": "text", "text": text_at(part, "text") or ""} for part in parts]
    call = call.replace(mime=text_at(parts[0], "mimeType") if len(parts) == 1 else None)
    viewed = view_blocks(with_output(call, "".join(block["text"] for block in blocks)), blocks)
    if viewed is None:
        return None
    pairs = zip(parts, (block["text"] for block in viewed), strict=True)
    return response | {
        "contents": [part | {"text": text} if text else part for part, text in pairs]
    }


def _mcp(call: ToolCall, response: str | list[Json], saved_results: str) -> object:
    if not isinstance(response, str):
        text = "".join(block.get("text", "") for block in response)
        return view_blocks(with_output(call, text), response)
    saved = response.partition("\n")[0].partition(_SAVED_NOTICE)[2].removesuffix(".")
    if saved and is_directly_in(saved, saved_results):
        return view(with_output(call, read_saved(saved)).with_reader(host_shows=response))
    return view(with_output(call, response))
