"""Claude Code: PostToolUse for the tools that we cover, and the events that reset a context."""

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import config, footer, tools
from tinyjuice.adapters.claude_code import context as transcript
from tinyjuice.adapters.command import REPEATS, SHARED, Flags
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.call import ToolCall
from tinyjuice.hosts import READS

NAME = config.NAME
RESET_EVENTS = ("SessionStart", "PreCompact")
GUARD_EVENT, GUARDED_TOOL = "PreToolUse", "Write"
# Set the exit trap when a session starts.
FAILURES = "--failures"
# Does nothing in a hook. It records the user's choice for the next `install`.
NO_FAILURES = "--no-failures"


def recognises(payload: Json) -> bool:
    """Copilot, VS Code and Cursor run these hooks too, with payloads of other shapes."""
    event = payload.get("hook_event_name", "PostToolUse")
    if event != "PostToolUse":
        return event in (*RESET_EVENTS, GUARD_EVENT)
    shape = dict if text_at(payload, "tool_name") in tools.BUILT_IN else (str, list)
    return "tool_name" in payload and isinstance(payload.get("tool_response"), shape)


def answer(payload: Json, flags: Flags) -> Json | None:
    settings = config.load()
    is_ours = not (flags.has(SHARED) and settings.has_personal_hook())
    if payload.get("hook_event_name") in RESET_EVENTS:
        _reset(payload, flags, settings, sets_trap=is_ours and flags.has(FAILURES))
        return None
    name = payload.get("tool_name", "")
    if payload.get("hook_event_name") == GUARD_EVENT:
        if not (is_ours and name == GUARDED_TOOL):
            return None
        from tinyjuice.adapters.claude_code import file_reads

        return _reply(GUARD_EVENT, file_reads.guard(payload, _context_of(payload)))
    if not is_ours or not tools.is_hooked(name):
        return None
    cwd, call_id = text_at(payload, "cwd"), text_at(payload, "tool_use_id")
    call = tools.call_of(name, payload.get("tool_input"), cwd, flags, call_id)
    call = footer.for_reader(call, payload, flags, settings)
    if flags.has(REPEATS):
        call = _in_context(call, payload)

    updated: object
    if name == tools.READ:
        from tinyjuice.adapters.claude_code import read

        if flags.has(READS) and not read.is_log(call.path or "", payload):
            from tinyjuice.adapters.claude_code import file_reads

            return _reply("PostToolUse", file_reads.answer(call, payload))
        updated = read.replacement(call, payload, flags)
    else:
        updated = tools.replacement(call, payload, settings)
    return None if updated is None else _reply("PostToolUse", {"updatedToolOutput": updated})


def _reply(event: str, fields: Json | None) -> Json | None:
    return fields and {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _context_of(payload: Json) -> str:
    return f"{text_at(payload, 'session_id')}/{text_at(payload, 'agent_id') or ''}"


def _in_context(call: ToolCall, payload: Json) -> ToolCall:
    """No event tells of a rewind, but it always goes back to before a prompt. So the model has
    every result of this prompt, and of earlier ones those that the transcript's branch holds."""
    session, prompt = text_at(payload, "session_id"), text_at(payload, "prompt_id")
    if not session or not prompt:
        return call
    branch = transcript.Branch(transcript.path_of(payload), prompt)

    def still_has(earlier: str) -> bool:
        call_id, _, its_prompt = earlier.partition(" ")
        return its_prompt == prompt or branch.has_result(call_id)

    context = _context_of(payload)
    return call.replace(call_id=f"{call.call_id} {prompt}").with_reader(
        context=context, still_has=still_has
    )


def _reset(payload: Json, flags: Flags, settings: config.Settings, sets_trap: bool) -> None:
    from tinyjuice.storage import memory

    if not (session := text_at(payload, "session_id")):
        return
    # After a resume every prompt is new, so the transcript decides what the model still has.
    if payload.get("source") != "resume":
        memory.forget(session)
        if flags.has(READS):
            from tinyjuice.engine.reads import seen

            seen.forget(session)
    if sets_trap and payload["hook_event_name"] == "SessionStart":
        from tinyjuice.adapters.claude_code import trap

        trap.set_for(session, flags, settings)
