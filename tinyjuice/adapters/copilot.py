"""GitHub Copilot CLI: postToolUse for the shell, search and MCP tools."""

import os
import re
import shutil

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import is_directly_in, read_saved, text_at, tool_call, view

NAME = "copilot"

_SHELLS = ("bash", "read_bash", "powershell", "read_powershell")
_TOOLS = dict.fromkeys(_SHELLS, "shell") | {"grep": "grep", "rg": "grep", "glob": "glob"}
# The size past which Copilot itself would send only a preview.
_MAX_CHARS = 20_000
_SAVED_NOTICE = r"Output too large to read at once \([^)\n]*\)\. Saved to: (.+)"
_SHELL_STATE = r"<[^<>]*shellId: [^<>]*>"


def recognises(payload: Json) -> bool:
    """VS Code runs these hooks too, with payloads of another shape."""
    return "toolName" in payload and "toolResult" in payload


def answer(payload: Json, flags: Flags) -> Json | None:
    name, result = payload["toolName"], payload["toolResult"]
    # An MCP tool is named SERVER-TOOL. The other tools read, edit or hold an agent's own words.
    if (name not in _TOOLS and "-" not in name) or result["resultType"] != "success":
        return None
    tool: str = _TOOLS.get(name) or name
    call = tool_call(NAME, tool, payload.get("toolArgs"), text_at(payload, "cwd"), flags)
    # Copilot asks the user about a path outside the workspace, even with all tools allowed.
    if shutil.which("tinyjuice"):
        call = call.replace(program="tinyjuice")
    output, state = result["textResultForLlm"], ""
    before, _, last = output.rpartition("\n")
    if tool == "shell" and re.fullmatch(_SHELL_STATE, last):
        output, state = before, f"\n{last}"
        if code := re.search(r"exit code (-?\d+)>", last):
            call = call.replace(exit_code=int(code[1]))
    if notice := re.match(_SAVED_NOTICE, output):
        if not _is_hosts_file(notice[1]):
            return None
        call, output = call.replace(host_shows=output), read_saved(notice[1])
    if (text := view(call.replace(output=output, max_chars=_MAX_CHARS))) is None:
        return None
    return {"modifiedResult": result | {"textResultForLlm": text + state}}


def _is_hosts_file(path: str) -> bool:
    import tempfile

    is_named_so = "-copilot-tool-output-" in os.path.basename(os.path.realpath(path))
    return is_named_so and is_directly_in(path, tempfile.gettempdir())
