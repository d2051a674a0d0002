"""GitHub Copilot CLI: postToolUse for the shell, search and MCP tools.

It also answers permissionRequest, for the footer's command alone: Copilot has no file of rules.
"""

import os
import re
import shutil

from tinyjuice.adapters import Json, ancestors
from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import is_directly_in, read_saved, text_at, tool_call, view
from tinyjuice.base import limits

NAME = "copilot"
PERMISSION_EVENT = "permissionRequest"

_SHELLS = ("bash", "read_bash", "powershell", "read_powershell")
_TOOLS = dict.fromkeys(_SHELLS, "shell") | {"grep": "grep", "rg": "grep", "glob": "glob"}
# The size past which Copilot itself sends only a preview, unless the user has set the variable.
_LIMIT_VARIABLE, _USUAL_LIMIT = "COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES", 20 * 1024
_SAVED_NOTICE = r"Output too large to read at once \([^)\n]*\)\. Saved to: (.+)"
_SHELL_STATE = r"<[^<>]*shellId: [^<>]*>"
# After `retrieve`: words in which bash finds nothing to run or expand.
_PLAIN_WORDS = r"""(?: +(?:[\w:,.=/+-]|'[^'\n]*'|"(?:[^"$`\\!\n]|\\[\w.|()\[\]])*")+)+"""


def recognises(payload: Json) -> bool:
    """VS Code runs these hooks too, with payloads of another shape."""
    is_request = payload.get("hookName") == PERMISSION_EVENT
    return "toolName" in payload and (is_request or "toolResult" in payload)


def answer(payload: Json, flags: Flags) -> Json | None:
    if "toolResult" not in payload:
        # A hook's approval overrides `--deny-tool`, so approve only if that is known to be absent.
        is_allowed = _is_retrieval(payload, flags) and _is_denied_by_flag() is False
        return {"behavior": "allow"} if is_allowed else None
    name, result = payload["toolName"], payload["toolResult"]
    # An MCP tool is named SERVER-TOOL. The other tools read, edit or hold an agent's own words.
    if (name not in _TOOLS and "-" not in name) or result["resultType"] != "success":
        return None
    tool: str = _TOOLS.get(name) or name
    call = tool_call(NAME, tool, payload.get("toolArgs"), text_at(payload, "cwd"), flags)
    # Copilot asks the user about a path outside the workspace, even with all tools allowed.
    if shutil.which(BARE_NAME):
        call = call.with_reader(program=BARE_NAME)
    if _is_denied_by_flag():
        call = call.with_reader(can_retrieve=False)
    output, state = result["textResultForLlm"], ""
    before, _, last = output.rpartition("\n")
    if tool == "shell" and re.fullmatch(_SHELL_STATE, last):
        output, state = before, f"\n{last}"
        if code := re.search(r"exit code (-?\d+)>", last):
            call = call.replace(exit_code=int(code[1]))
    limit = limits.from_variable(_LIMIT_VARIABLE) or _USUAL_LIMIT
    call = call.with_output(output, host_shows=output, max_chars=limit - len(state))
    if notice := re.match(_SAVED_NOTICE, output):
        if not _is_hosts_file(notice[1]):
            return None
        call = call.replace(output=read_saved(notice[1]))
    if (text := view(call)) is None:
        return None
    return {"modifiedResult": result | {"textResultForLlm": text + state}}


def _is_retrieval(request: Json, flags: Flags) -> bool:
    inputs = request.get("toolInput")
    # A field beside the command could ask for more, such as leaving the sandbox.
    if request["toolName"] != "bash" or not isinstance(inputs, dict) or len(inputs) != 1:
        return False
    program, _, words = (text_at(inputs, "command") or "").strip().partition("tinyjuice retrieve")
    is_ours = f"{program}tinyjuice" in (flags.program, BARE_NAME)
    return is_ours and re.fullmatch(_PLAIN_WORDS, words) is not None


def _is_denied_by_flag() -> bool | None:
    """Whether `--deny-tool` names the shell or tinyjuice. None if the flags cannot be seen."""
    if (words := ancestors.command_words()) is None:
        return None
    options = f" {' '.join(words)}".split(" --")
    denials = " ".join(option for option in options if option.startswith("deny-tool"))
    return bool(denials) and re.search(r"tinyjuice|\bshell\b(?!\([\w./])", denials) is not None


def _is_hosts_file(path: str) -> bool:
    import tempfile

    is_named_so = "-copilot-tool-output-" in os.path.basename(os.path.realpath(path))
    return is_named_so and is_directly_in(path, tempfile.gettempdir())
