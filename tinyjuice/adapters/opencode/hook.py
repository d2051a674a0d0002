"""OpenCode 1 and 2: our plugin sends a tool's result, and puts the reply's fields into it."""

import os
import re

from tinyjuice.adapters import Json, bare_name
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.opencode import config
from tinyjuice.adapters.opencode.config import Config
from tinyjuice.adapters.payloads import read_saved, text_at, tool_call, view, view_blocks
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import to_bytes

NAME = "opencode"
# OpenCode 2 renamed `bash` to `shell`.
TOOLS = {"bash": "shell", "shell": "shell", "grep": "grep", "glob": "glob"}

_USUAL = Config()
_MARGIN = 1_200
_VERDICTS = ("allow", "ask", "deny")
# What the host puts after an output: a timeout, a search's limit, or where the whole was saved.
_NOTES = r"(?s)\n\n(?:<shell_metadata>\n.*</shell_metadata>|\(Results are truncated[^\n]*\))\Z"
_SAVED = r"\[showing lines [^;]*; full output saved to (.*)\]"


def recognises(payload: Json) -> bool:
    return payload.get("host", NAME) == NAME and "input" in payload and "output" in payload


def call_of(
    name: str, inputs: object, cwd: str, flags: Flags, call_id: str | None, limits: Config = _USUAL
) -> ToolCall:
    cwd = os.path.join(cwd, text_at(inputs, "workdir") or "")
    call = tool_call(NAME, TOOLS.get(name, name), inputs, cwd, flags, call_id)
    return call.with_reader(max_chars=max(limits.max_bytes - _MARGIN, limits.max_bytes // 2))


def answer(payload: Json, flags: Flags, host: str = NAME) -> Json | None:
    limits = config.load(host, payload["cwd"])

    def call_for(name: str, inputs: object, session: str, call_id: str | None) -> ToolCall:
        call = call_of(name, inputs, payload["cwd"], flags, call_id, limits).replace(host=host)
        program, can_retrieve = _retrieval(payload, flags)
        # The plugin renames the context whenever a request lacks an earlier result.
        name_now = None if limits.server_clears_results else text_at(payload, "context")
        context = f"{session}/{name_now}" if name_now else None
        return call.with_reader(program=program, can_retrieve=can_retrieve, context=context)

    if payload.get("version") == 2:
        if not (source := _source_in_version_2(payload)):
            return None
        call = call_for(*source, payload["sessionID"], payload["id"])
        if source[0] not in TOOLS:
            return _mcp(call, payload["output"], limits)
        # Later blocks are the host's own, such as the exit code.
        first, *later = payload["output"]
        text = _built_in(call, first["text"], payload["metadata"])
        return None if text is None else {"content": [first | {"text": text}, *later]}
    request, result = payload["input"], payload["output"]
    name, call_id = request["tool"], text_at(request, "callID")
    # In code mode a script's calls are numbered under its own id, and it needs the data as it is.
    if call_id and "/" in call_id and call_id.rpartition("/")[2].isdigit():
        return None
    call = call_for(name, request.get("args"), request.get("sessionID"), call_id)
    if "content" in result:
        return _mcp(call, result["content"], limits)
    if name not in TOOLS:
        return None
    text = _built_in(call, result["output"], result.get("metadata") or {})
    return None if text is None else {"output": text}


def _source_in_version_2(payload: Json) -> tuple[str, object] | None:
    """The tool that made a result, and its input.

    MCP tools run in a script by default. If it used only one, that tool's policy can be applied.
    """
    if payload["tool"] != "execute":
        return payload["tool"], payload["input"]
    calls = payload["metadata"]["toolCalls"]
    if len({call["tool"] for call in calls}) != 1:
        return None
    return calls[0]["tool"].replace(".", "_"), calls[0].get("input")


def _built_in(call: ToolCall, output: str, metadata: Json) -> str | None:
    call, notes = with_result(call, output, metadata)
    return None if (text := view(call)) is None else text + notes


def with_result(call: ToolCall, output: str, metadata: Json) -> tuple[ToolCall, str]:
    """The call of a built-in tool with its whole output, and the host's notes after that."""
    notes, whole = "", None
    if found := re.search(_NOTES, output):
        output, notes = output[: found.start()], found[0]
    if saved := text_at(metadata, "outputPath"):
        whole = read_saved(saved)
    elif call.command and metadata.get("truncated"):
        whole = _named_in_last_line(output)
    if whole is not None:
        call, output = call.with_reader(host_shows=output), whole
    return call.replace(output=output, exit_code=metadata.get("exit")), notes


def _named_in_last_line(shown: str) -> str | None:
    """The whole of a command's output that OpenCode 2 has cut."""
    end, _, notice = shown.rpartition("\n\n")
    if not (saved := re.fullmatch(_SAVED, notice)):
        return None
    # The cut may split a character. Any other difference is a plugin's edit, perhaps of a secret,
    # which the saved file would undo.
    return whole if end.lstrip("\ufffd") in (whole := read_saved(saved[1])) else None


def _mcp(call: ToolCall, blocks: list[Json], limits: Config) -> Json | None:
    whole = "\n".join(block.get("text", "") for block in blocks)
    compact = view_blocks(with_mcp_result(call, whole, limits), blocks)
    return None if compact is None else {"content": compact}


def with_mcp_result(call: ToolCall, output: str, limits: Config = _USUAL) -> ToolCall:
    """The host cuts such a result after the hook."""

    def after_cut(text: str) -> str:
        start = to_bytes(text[: limits.max_bytes])[: limits.max_bytes].decode(errors="replace")
        return text[: len("\n".join(start.split("\n")[: limits.max_lines]))]

    shown = after_cut(output)
    return call.with_output(
        output,
        fits=lambda text: after_cut(text) == text,
        host_shows=None if shown == output else shown,
    )


def _retrieval(payload: Json, flags: Flags) -> tuple[str, bool]:
    """The spelling of our program that the agent's rules treat best, and whether it may run."""
    rules = payload.get("rules") or []
    if payload.get("version") == 2:
        shell, rules = "shell", [(one["action"], one["resource"], one["effect"]) for one in rules]
    else:
        shell, rules = "bash", [(one["permission"], one["pattern"], one["action"]) for one in rules]

    def verdict(program: str) -> str:
        """The last rule that matches decides."""
        for tool, pattern, effect in reversed(rules):
            if _matches(tool, shell) and _matches(pattern, f"{program} retrieve 0"):
                return str(effect)
        return "allow"

    programs = bare_name.program(flags), flags.program
    program = min(programs, key=lambda one: _VERDICTS.index(verdict(one)))
    return program, verdict(program) != "deny"


def _matches(pattern: str, text: str) -> bool:
    if "*" not in pattern and "?" not in pattern:
        return pattern == text
    wildcards = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.fullmatch(wildcards, text) is not None


def _summary_size(payload: Json) -> float | None:
    limit, version = payload.get("limit") or {}, payload.get("version", 1)
    return config.summary_size(config.load(NAME, payload["cwd"]), limit, version)


def _ageing(payload: Json, flags: Flags) -> Json | None:
    from tinyjuice.adapters import ageing

    def describe(tool: str, arguments: object) -> ToolCall:
        return call_of(tool, arguments, payload["cwd"], flags, None)

    return ageing.answer(payload, NAME, describe, *_retrieval(payload, flags), _summary_size)


REQUESTS = dict.fromkeys(("moment", "age", "refusal", "renew"), _ageing)
