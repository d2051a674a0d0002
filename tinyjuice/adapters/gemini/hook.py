"""Gemini CLI: AfterTool for the shell, search and MCP tools.

A hook cannot hand over a result except as an error. It can ask for a `read_file` call whose result
takes the first one's place, so the view goes into the session's temporary folder. If that call
might be refused, the output is left alone.
"""

import contextlib
import os
import re
import time

from tinyjuice.adapters import Json, bare_name
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.gemini import session as gemini_session
from tinyjuice.adapters.gemini.settings import READER, SHELL, Restrictions
from tinyjuice.adapters.payloads import js_length, text_at, tool_call
from tinyjuice.engine import pipeline
from tinyjuice.storage import files

NAME = "gemini"
TOOLS = {SHELL: "shell", "grep_search": "grep", "glob": "glob"}

_INLINE_CHARS = 40_000
# What `read_file` shows, less room for the lines around the view.
_MAX_LINES, _MAX_LINE_UNITS, _MARGIN = 1_990, 1_990, 1_000
_KEPT_SECONDS = 3600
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
    folder = os.path.join(os.path.dirname(os.path.dirname(transcript)), "tinyjuice")
    # Inside the workspace, an ignore file could make `read_file` refuse the view.
    if os.path.realpath(folder).startswith(os.path.join(os.path.realpath(cwd), "")):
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
    if restrictions.on_reader or not gemini_session.has_reader(transcript, name, inputs):
        return None
    call = tool_call(
        NAME, tool, inputs, os.path.join(cwd, text_at(inputs, "dir_path") or ""), flags
    )
    call = call.replace(output=output).with_reader(
        max_chars=_INLINE_CHARS - _MARGIN, fits=_can_be_read
    )
    call = call.with_reader(can_retrieve=restrictions.has_shell, program=bare_name.program(flags))
    if tool == "shell" and "Signal" not in fields:
        call = call.replace(exit_code=int(fields.get("Exit Code", 0)))
    result = pipeline.process(call.with_reader(host_shows=output[:_INLINE_CHARS]))
    if not result.applied:
        return None
    text = "\n".join([label + result.body, *(f"{key}: {value}" for key, value in fields.items())])
    if opening:
        # Decoding JSON or HTML can turn harmless text into the closing tag.
        text = (
            f"{opening}{text.replace(_CLOSING_TAG, '&lt;/untrusted_context&gt;')}\n{_CLOSING_TAG}"
        )
    # The footer stays outside: the model is told to ignore commands in the wrapper.
    path = _saved(folder, f"{text}\n{result.footer}".rstrip("\n"))
    request = {"name": READER, "args": {"file_path": path}}
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": request}}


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
        if found := re.fullmatch(
            rf"{name}: (-?\d+)" if name == "Exit Code" else f"{name}: (.+)", last
        ):
            text, fields = before, {name: found[1]} | fields
    return text, fields


def _can_be_read(view: str) -> bool:
    """`read_file` cuts long lines and long files, and declines what looks binary."""
    lines = view.split("\n")
    longest = max(map(js_length, lines))
    controls = len(re.findall(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f]", view[:1024]))
    is_text = "\0" not in view and controls < 16
    return is_text and len(lines) <= _MAX_LINES and longest <= _MAX_LINE_UNITS


def _saved(folder: str, text: str) -> str:
    path = os.path.join(folder, f"{os.urandom(8).hex()}.txt")
    files.write_atomic(path, text.encode(errors="replace"))
    for entry in os.scandir(folder):
        with contextlib.suppress(FileNotFoundError):  # another hook was faster
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry)
    return path
