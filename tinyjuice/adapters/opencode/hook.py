"""OpenCode: our plugin sends the arguments of `tool.execute.after`, and assigns the reply."""

import os
import re

from tinyjuice.adapters import Json, bare_name
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import read_saved, text_at, tool_call, view, view_blocks
from tinyjuice.base.call import ToolCall

NAME = "opencode"
TOOLS = {"bash": "shell", "grep": "grep", "glob": "glob"}

# OpenCode cuts an MCP result after the hook, at 50 KiB or 2,000 lines.
_INLINE_CHARS, _INLINE_LINES, _MARGIN = 51_200, 2_000, 1_200
_VERDICTS = ("allow", "ask", "deny")
_NOTES = "\n\n<shell_metadata>\n"


def recognises(payload: Json) -> bool:
    return payload.get("host", NAME) == NAME and "input" in payload and "output" in payload


def call_of(name: str, inputs: object, cwd: str, flags: Flags, call_id: str | None) -> ToolCall:
    cwd = os.path.join(cwd, text_at(inputs, "workdir") or "")
    call = tool_call(NAME, TOOLS.get(name, name), inputs, cwd, flags, call_id)
    return call.with_reader(max_chars=_INLINE_CHARS - _MARGIN)


def answer(payload: Json, flags: Flags, host: str = NAME) -> Json | None:
    request, result = payload["input"], payload["output"]
    name, call_id = request["tool"], text_at(request, "callID")
    # In code mode a script's calls are numbered under its own id, and it needs the data as it is.
    if call_id and "/" in call_id and call_id.rpartition("/")[2].isdigit():
        return None
    call = call_of(name, request.get("args"), payload["cwd"], flags, call_id).replace(host=host)
    # The spelling that the agent's rules treat best, and of two alike the shorter.
    rules, programs = payload.get("rules"), (bare_name.program(flags), flags.program)
    verdicts = {program: _verdict(f"{program} retrieve 0", rules) for program in programs}
    program = min(verdicts, key=lambda one: _VERDICTS.index(verdicts[one]))
    call = call.with_reader(program=program, can_retrieve=verdicts[program] != "deny")
    # The plugin renames the context whenever a request lacks an earlier result.
    if context := text_at(payload, "context"):
        call = call.with_reader(context=f"{request['sessionID']}/{context}")
    if "content" in result:
        whole = "\n".join(block.get("text", "") for block in result["content"])
        blocks = view_blocks(with_mcp_result(call, whole), result["content"])
        return None if blocks is None else {"content": blocks}
    if name not in TOOLS:
        return None
    call, notes = with_result(call, result["output"], result.get("metadata") or {})
    return None if (text := view(call)) is None else {"output": text + notes}


def with_result(call: ToolCall, output: str, metadata: Json) -> tuple[ToolCall, str]:
    """The call of a built-in tool with its whole output, and the host's notes after that."""
    notes = ""
    if output.endswith("</shell_metadata>") and _NOTES in output:  # such as a timeout
        output, _, notes = output.rpartition(_NOTES)
        notes = _NOTES + notes
    if saved := text_at(metadata, "outputPath"):
        call, output = call.with_reader(host_shows=output), read_saved(saved)
    return call.replace(output=output, exit_code=metadata.get("exit")), notes


def with_mcp_result(call: ToolCall, output: str) -> ToolCall:
    kept = len("\n".join(output[:_INLINE_CHARS].split("\n")[:_INLINE_LINES]))
    shown = output[:kept] if kept < len(output) else None
    return call.replace(output=output).with_reader(fits=_escapes_the_cut, host_shows=shown)


def _verdict(command: str, rules: list[Json] | None) -> str:
    """Of an agent's permission rules, the last that matches decides."""
    for rule in reversed(rules or ()):
        if _matches(rule["permission"], "bash") and _matches(rule["pattern"], command):
            return str(rule["action"])
    return "allow"


def _matches(pattern: str, text: str) -> bool:
    if "*" not in pattern and "?" not in pattern:
        return pattern == text
    wildcards = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.fullmatch(wildcards, text) is not None


def _escapes_the_cut(view: str) -> bool:
    return view.count("\n") < _INLINE_LINES and len(view.encode(errors="replace")) <= _INLINE_CHARS
