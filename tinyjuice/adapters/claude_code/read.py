"""The Read tool. A file stays exact, but a tool's output that the host keeps in one gets a view.

That output is judged as its own call's would be, so a saved `cat` stays exact and a saved `env`
is never stored. For any other Read the hook ends early, unless it has `--reads`.
"""

import os
import re

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import config, context, tools
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import is_directly_in, read_saved, view
from tinyjuice.base.call import ToolCall

# The host numbers whatever a hook gives it from 1.
NUMBERING = "[The numbers at the left count this view's lines. Those in markers are the file's.]"
_ENDING = re.compile(r"\n\[exited with code (\d+)\]\n?\Z")
_ENDING_CHARS = 40


def replacement(call: ToolCall, payload: Json, flags: Flags) -> Json | None:
    """The tool's response with a view in it, or None to leave it alone."""
    response: Json = payload["tool_response"]
    path = call.path or ""
    if response.get("type") != "text" or not is_whole(payload.get("tool_input")):
        return None
    if not is_log(path, payload):
        return None
    use = context.call_that_saved(context.path_of(payload), os.path.basename(path))
    if use is None or not tools.is_hooked(name := str(use.get("name"))):
        return None
    origin = tools.call_of(name, use.get("input"), call.cwd, flags, None)
    shown = response["file"]["content"]
    # The host stops a long read early, and a log's result is at its end.
    log = read_saved(path) if response["file"].get("truncatedByTokenCap") else shown
    if (found := as_output_of(origin, call, log, shown)) is None:
        return None
    if (text := view(found[0])) is None:
        return None
    text = f"{NUMBERING}\n{text}{found[1]}"
    count = text.count("\n") + 1
    numbered = {"content": text, "startLine": 1, "numLines": count, "totalLines": count}
    return response | {"file": {"filePath": response["file"]["filePath"], **numbered}}


def is_log(path: str, payload: Json) -> bool:
    return config.is_task_output(path) or is_directly_in(path, tools.saved_results_folder(payload))


def is_whole(inputs: object) -> bool:
    """An agent that asks for a range gets exactly that."""
    return isinstance(inputs, dict) and not inputs.get("limit") and not inputs.get("offset")


def as_output_of(
    origin: ToolCall, read: ToolCall, log: str, shown: str
) -> tuple[ToolCall, str] | None:
    """The read as the output of the call that made the log, and the host's closing line."""
    ending = _ENDING.search(log, max(len(log) - _ENDING_CHARS, 0))
    output = log[: ending.start()] if ending else log
    if tools.is_a_view(output):
        return None
    call = read.replace(
        tool=origin.tool,
        command=origin.command,
        path=origin.path,
        query=origin.query,
        exit_code=int(ending[1]) if ending else None,
    )
    call = tools.with_output(call, output).with_reader(host_shows=None if shown == log else shown)
    return call, ending[0].rstrip() if ending else ""
