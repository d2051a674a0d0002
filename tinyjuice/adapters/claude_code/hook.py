"""Claude Code: PostToolUse for the tools that we cover, and the events that reset a context."""

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import EVENT, config, context, footer, tools
from tinyjuice.adapters.claude_code.config import GUARD_EVENT, RESET_EVENTS
from tinyjuice.adapters.command import REPEATS, SHARED, Flags
from tinyjuice.adapters.payloads import text_at
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import READS

NAME = config.NAME


def _ask_mod(request: Json, flags: Flags) -> Json | None:
    from tinyjuice.adapters.claude_code import mod

    reply: Json | None = getattr(mod, request["request"])(request, flags)
    return reply


REQUESTS = dict.fromkeys(("start", "failure", "check", "compact", "status"), _ask_mod)


def recognises(payload: Json) -> bool:
    """Copilot, VS Code and Cursor run these hooks too, with payloads of other shapes."""
    event = payload.get("hook_event_name", EVENT)
    if event != EVENT:
        return event in (*RESET_EVENTS, GUARD_EVENT)
    shape = dict if text_at(payload, "tool_name") in tools.BUILT_IN else (str, list)
    return "tool_name" in payload and isinstance(payload.get("tool_response"), shape)


def answer(payload: Json, flags: Flags) -> Json | None:
    settings, event = config.load(), payload.get("hook_event_name")
    if flags.has(SHARED) and settings.has_personal_hook():
        return None
    asked = config.plain_instructions(text_at(payload, "custom_instructions"))
    if asked in (config.AGE, config.AGE_WHEN_COLD):
        # The mod would have answered this compaction, so it is not running.
        why = "Nothing was aged: the tinyjuice plugin is not running. `tinyjuice doctor` says why."
        return {"decision": "block", "reason": why}
    if event in RESET_EVENTS:
        _reset(payload, flags, settings)
        return None
    if event == GUARD_EVENT:
        from tinyjuice.adapters.claude_code import file_reads

        if reason := file_reads.refusal(payload):
            return _reply(GUARD_EVENT, permissionDecision="deny", permissionDecisionReason=reason)
        return None
    updated = _replacement(payload, flags, settings)
    return None if updated is None else _reply(EVENT, updatedToolOutput=updated)


def _reply(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _replacement(payload: Json, flags: Flags, settings: config.Settings) -> object:
    if not tools.is_hooked(name := payload.get("tool_name", "")):
        return None
    cwd, call_id = text_at(payload, "cwd"), text_at(payload, "tool_use_id")
    call = tools.call_of(name, payload.get("tool_input"), cwd, flags, call_id)
    call = call.replace(session=text_at(payload, "session_id"))
    call = footer.for_reader(call, payload, flags, settings)
    if flags.has(REPEATS):
        call = _in_context(call, payload)
    if name != tools.READ:
        return tools.replacement(call, payload, settings)
    from tinyjuice.adapters.claude_code import file_reads, read

    if flags.has(READS) and not read.is_log(call.path or "", payload):
        return file_reads.replacement(call, payload)
    return read.replacement(call, payload, flags)


def _in_context(call: ToolCall, payload: Json) -> ToolCall:
    """Adds to the call which earlier results the model still has, so that a view may cite them.

    No event announces a rewind, but a rewind always goes back to before a prompt. So the model has
    every result of this prompt, and those earlier ones that are on the transcript's branch.
    """
    session, prompt = text_at(payload, "session_id"), text_at(payload, "prompt_id")
    if not session or not prompt:
        return call
    branch = context.Branch(context.path_of(payload), prompt)

    def still_has(earlier: str) -> bool:
        if config.server_clears_results():
            return False
        call_id, _, its_prompt = earlier.partition(" ")
        return its_prompt == prompt or branch.has_result(call_id)

    call = call.replace(call_id=f"{call.call_id} {prompt}")
    return call.with_reader(context=context.name_of(payload), still_has=still_has)


def _reset(payload: Json, flags: Flags, settings: config.Settings) -> None:
    from tinyjuice.storage import memory

    if not (session := text_at(payload, "session_id")):
        return
    # After a resume every prompt is new, so the transcript decides what the model still has.
    if payload.get("source") != "resume":
        memory.forget(session)
        if flags.has(READS):
            from tinyjuice.engine.reads import seen

            seen.forget(session)
    if flags.has(config.FAILURES) and not (flags.has(SHARED) and settings.declines_failures()):
        from tinyjuice.adapters.claude_code import trap

        trap.set_for(session, flags, settings)
