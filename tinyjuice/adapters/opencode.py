"""OpenCode: our plugin sends the arguments of `tool.execute.after`, and assigns the reply."""

import os

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import read_saved, text_at, tool_call, view, view_blocks

NAME = "opencode"
TOOLS = {"bash": "shell", "grep": "grep", "glob": "glob"}

# OpenCode cuts an MCP result after the hook, at 50 KiB or 2,000 lines.
_INLINE_CHARS, _INLINE_LINES, _MARGIN = 51_200, 2_000, 1_200
_NOTES = "\n\n<shell_metadata>\n"


def recognises(payload: Json) -> bool:
    return "input" in payload and "output" in payload


def answer(payload: Json, flags: Flags) -> Json | None:
    name, inputs, result = payload["input"]["tool"], payload["input"].get("args"), payload["output"]
    cwd = os.path.join(payload["cwd"], text_at(inputs, "workdir") or "")
    call = tool_call(
        NAME, TOOLS.get(name, name), inputs, cwd, flags, text_at(payload["input"], "callID")
    )
    call = call.replace(max_chars=_INLINE_CHARS - _MARGIN)
    if "content" in result:
        whole = "\n".join(block.get("text", "") for block in result["content"])
        kept = len("\n".join(whole[:_INLINE_CHARS].split("\n")[:_INLINE_LINES]))
        call = call.replace(
            fits=_escapes_the_cut, host_shows=whole[:kept] if kept < len(whole) else None
        )
        blocks = view_blocks(call, result["content"])
        return None if blocks is None else {"content": blocks}
    if name not in TOOLS:
        return None
    output, notes = result["output"], ""
    if output.endswith("</shell_metadata>") and _NOTES in output:  # such as a timeout
        output, _, notes = output.rpartition(_NOTES)
        notes = _NOTES + notes
    metadata = result.get("metadata") or {}
    if saved := text_at(metadata, "outputPath"):
        call, output = call.replace(host_shows=output), read_saved(saved)
    text = view(call.replace(output=output, exit_code=metadata.get("exit")))
    return None if text is None else {"output": text + notes}


def _escapes_the_cut(view: str) -> bool:
    return view.count("\n") < _INLINE_LINES and len(view.encode(errors="replace")) <= _INLINE_CHARS
