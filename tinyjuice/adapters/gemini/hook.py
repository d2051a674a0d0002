"""Gemini CLI: AfterTool for the shell, search and MCP tools.

A hook cannot hand over a result except as an error. It can ask for a `read_file` call whose result
takes the first one's place, so the view goes into the session's temporary folder. If that call
might be refused, the output is left alone.
"""

import os
import re

from tinyjuice.adapters import Json, ancestors, bare_name
from tinyjuice.adapters.command import SHARED, Flags
from tinyjuice.adapters.gemini import session
from tinyjuice.adapters.gemini.settings import READER, SHELL, Restrictions, is_for_retrieval
from tinyjuice.adapters.payloads import js_length, text_at, tool_call
from tinyjuice.base.call import Reader
from tinyjuice.base.text import to_bytes
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import pipeline
from tinyjuice.storage import handover
from tinyjuice.view import markers

NAME = "gemini"
TOOLS = {SHELL: "shell", "grep_search": "grep", "glob": "glob"}

# Gemini cuts any result past this size, whatever its settings say.
_MAX_BYTES = 64 * 1024
# In a long conversation, it keeps only this much of the start of each older result.
_KEPT_BYTES = 2048
# What `read_file` shows, less room for the lines around the view.
_MAX_LINES, _MAX_LINE_UNITS, _MARGIN = 1_990, 1_990, 1_000
_APPROVING_FLAGS = {"--yolo", "-y", "yolo", "--approval-mode=yolo"}
_HEADLESS_FLAGS = ("-p", "--prompt=")
_CLOSING_TAG = "</untrusted_context>"
_WRAPPED = rf"(?s)(<untrusted_context[^>\n]*>\n)(.*)\n{_CLOSING_TAG}"
_SHELL_FIELDS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")


def recognises(payload: Json) -> bool:
    response = payload.get("tool_response")
    return isinstance(response, dict) and "llmContent" in response


def answer(payload: Json, flags: Flags) -> Json | None:
    response, cwd, transcript = payload["tool_response"], payload["cwd"], payload["transcript_path"]
    if payload.get("original_request_name") or response.get("error") or not transcript:
        return None
    folder = os.path.dirname(os.path.dirname(transcript))
    # Inside the workspace, an ignore file could make `read_file` refuse the view.
    temporary, workspace = (os.path.join(os.path.realpath(one), "") for one in (folder, cwd))
    if temporary.startswith(workspace):
        return None
    tool = TOOLS.get(name := payload["tool_name"])
    if server := payload.get("mcp_context"):
        tool = f"mcp__{server['server_name']}__{server['tool_name']}"
    if tool is None or (parts := _unwrapped(response["llmContent"])) is None:
        return None
    opening, output = parts
    label, fields = "", dict[str, str]()
    if tool == "shell":
        if not output.startswith(label := "Output: "):  # cancelled, or moved to the background
            return None
        output, fields = _without_fields(output.removeprefix(label))

    inputs, restrictions = payload.get("tool_input"), Restrictions(cwd)
    if restrictions.on_reader or not session.has_reader(transcript, name, inputs):
        return None
    ran_in = os.path.join(cwd, text_at(inputs, "dir_path") or "")
    call = tool_call(NAME, tool, inputs, ran_in, flags)
    call = call.replace(output=output, reader=_reader(tool, output, restrictions, flags))
    if tool == "shell" and "Signal" not in fields:
        call = call.replace(exit_code=int(fields.get("Exit Code", 0)))
    if not (result := pipeline.process(call)).applied:
        return None
    text = "\n".join([label + result.body, *(f"{key}: {value}" for key, value in fields.items())])
    if opening:
        # Decoding JSON or HTML can turn harmless text into the closing tag.
        inner = text.replace(_CLOSING_TAG, "&lt;/untrusted_context&gt;")
        text = f"{opening}{inner}\n{_CLOSING_TAG}"
    path = handover.put(folder, _with_footers(text, result, call.reader.program))
    request = {"name": READER, "args": {"file_path": path}}
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": request}}


def _reader(tool: str, output: str, restrictions: Restrictions, flags: Flags) -> Reader:
    threshold = None if tool in ("grep", "glob") else restrictions.threshold()
    limit = min(threshold or _MAX_BYTES, _MAX_BYTES)
    head, tail = limit // 5, limit - limit // 5
    return Reader(
        max_chars=max(limit - _MARGIN, limit // 2),
        fits=_can_be_read,
        host_shows=output if len(output) <= limit else output[:head] + output[-tail:],
        takes_file=True,
        can_retrieve=restrictions.has_shell and _may_retrieve(restrictions, flags),
        program=bare_name.program(flags),
    )


def _may_retrieve(restrictions: Restrictions, flags: Flags) -> bool:
    """A user's install comes with a rule that allows it. A project cannot carry such a rule."""
    if not flags.has(SHARED) or restrictions.allows_retrieval:
        return True
    words = ancestors.command_words() or []
    if _APPROVING_FLAGS.intersection(words) or any(map(is_for_retrieval, words)):
        return True
    return "--prompt" not in words and ancestors.is_interactive(NAME, _HEADLESS_FLAGS)


def _with_footers(text: str, result: CompressOutput, program: str) -> str:
    """They stay outside the wrapper, because the model is told to ignore commands inside it."""
    if not result.ccr_token:
        return text
    text = f"{text}\n{result.footer}"
    if len(to_bytes(text)) <= _KEPT_BYTES:
        return text
    return f"{markers.footer(program, result.ccr_token, with_flags=False)}\n{text}"


def _unwrapped(content: str | list[Json]) -> tuple[str, str] | None:
    """The wrapper's opening line, if any, and the text. None if there is more than text."""
    texts = [content] if isinstance(content, str) else [part.get("text") for part in content]
    opening, inner = "", []
    for text in texts:
        if text is None:
            return None
        if found := re.fullmatch(_WRAPPED, text):
            opening, text = found.groups()
        inner.append(text)
    return opening, "\n".join(inner)


def _without_fields(text: str) -> tuple[str, dict[str, str]]:
    """A command's output, and the lines that the host put after it."""
    fields: dict[str, str] = {}
    for name in _SHELL_FIELDS:
        before, _, last = text.rpartition("\n")
        value = r"-?\d+" if name == "Exit Code" else ".+"
        if found := re.fullmatch(f"{name}: ({value})", last):
            text, fields = before, {name: found[1]} | fields
    return text, fields


def _can_be_read(view: str) -> bool:
    """`read_file` cuts long lines and long files, and declines what looks binary."""
    lines = view.split("\n")
    longest = max(map(js_length, lines))
    controls = len(re.findall(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f]", view[:1024]))
    is_text = "\0" not in view and controls < 16
    is_short = len(lines) <= _MAX_LINES and len(to_bytes(view)) <= _MAX_BYTES - _MARGIN
    return is_text and is_short and longest <= _MAX_LINE_UNITS
