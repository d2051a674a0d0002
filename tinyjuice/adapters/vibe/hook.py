"""Mistral Vibe: a `post_tool` hook for the shell. It can replace a result only by denying it."""

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import shared_out, text_at, tool_call, view, with_notice_of_cut
from tinyjuice.adapters.vibe import permissions

NAME = "vibe"
EVENT, SHELL = "post_tool", "file_system.bash"

# After the hook, Vibe turns a longer result into a file and an excerpt.
_INLINE_CHARS, _MARGIN = 16_000, 500
_STREAMS = ("stdout", "stderr")


def recognises(payload: Json) -> bool:
    return payload.get("hook_event_name") == EVENT and payload.get("tool_name") == SHELL


def answer(payload: Json, flags: Flags) -> Json | None:
    result, call_id = payload["tool_output"], payload["tool_call_id"]
    # A script would get the view in place of its data. A call that did not run has no output.
    if call_id.startswith("typescript:") or result is None:
        return None
    call = tool_call(NAME, "shell", payload["tool_input"], text_at(payload, "cwd"), flags, call_id)
    call = call.replace(exit_code=result["returncode"])
    call = call.with_reader(
        max_chars=_INLINE_CHARS - _MARGIN,
        can_retrieve=permissions.may_run(f"{flags.program} retrieve", payload["cwd"]),
    )
    views = {}
    for stream, part in zip(_STREAMS, shared_out(call, [result[s] for s in _STREAMS]), strict=True):
        if part.output and (text := view(part)) is not None:
            is_cut = result.get("was_truncated")
            views[stream] = with_notice_of_cut(text, part.output, "[... ") if is_cut else text
    if not views:
        return None
    # The reply stands for the whole result, so it restates every field that says something.
    fields = {key: value for key, value in result.items() if key not in ("command", *_STREAMS)}
    lines = [f"{key}: {value}" for key, value in fields.items() if value is not False]
    lines += [f"{name}:\n{views.get(name, result[name])}" for name in _STREAMS if result[name]]
    note = "tinyjuice gave the model a compact view"
    return {"decision": "deny", "reason": "\n".join(lines), "system_message": note}
