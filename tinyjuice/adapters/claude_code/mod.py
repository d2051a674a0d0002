"""What the plugin's mod, `plugin/hooks/register.js`, asks beside the views of PostToolUse."""

import re

from tinyjuice.adapters import Json, hook_line
from tinyjuice.adapters.claude_code import EVENT, config, footer, tools
from tinyjuice.adapters.command import REPEATS, Flags
from tinyjuice.adapters.payloads import list_at, text_at, view, with_notice_of_cut
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import HOOK_FLOOR, READS

_FAILURE = re.compile(r"(Exit code (\d+)\n)(.*)", re.DOTALL)
# How the host starts the line that stands for the middle of a failure's output.
_CUT_NOTICE = "... ["


def start(request: Json, flags: Flags) -> Json:
    """Take over from our settings hooks on tools.

    The reply has the host's hooks without them, the flags to run with, and which results Python
    wants to see: their least size, and patterns for their tools and for the paths of Reads.
    """
    if any(_ours(group) for group in list_at(request, "managed_hooks", EVENT)):
        return {}  # the host runs an administrator's hook whatever a mod says
    hooks, matchers, has_reads = dict(request["hooks"]), [], flags.has(READS)
    for event in (EVENT, config.GUARD_EVENT):
        groups = []
        for group in list_at(hooks, event):
            if ours := _ours(group):
                matchers += [group.get("matcher") or ""] if event == EVENT else []
                has_reads |= any(READS in hook_line.of_entry(one) for one in ours)
            if others := [one for one in list_at(group, "hooks") if one not in ours]:
                groups.append(group | {"hooks": others})
        hooks[event] = groups
    return {
        "hooks": hooks,
        "flags": [REPEATS, *[READS] * has_reads],
        "floor": HOOK_FLOOR,
        "tools": "|".join("" if one == "*" else one for one in matchers or [tools.MATCHER]),
        "reads": "" if has_reads else r"\.output$|tool-results",
    }


def _ours(group: Json) -> list[Json]:
    return [one for one in list_at(group, "hooks") if hook_line.is_ours(hook_line.of_entry(one))]


def failure(payload: Json, flags: Flags) -> Json | None:
    """A view of what the host kept of a failed command, if the exit trap has made none."""
    from tinyjuice.adapters.claude_code import exit_hook, sandbox
    from tinyjuice.engine import pipeline
    from tinyjuice.storage.memory import Memory

    settings, found = config.load(), _FAILURE.fullmatch(payload["error"])
    if not found or payload.get("is_interrupt") or settings.declines_failures():
        return None
    status, exit_code, output = found.groups()
    if len(output) < HOOK_FLOOR or tools.is_a_view(output):
        return None
    has_hole = f"\n{_CUT_NOTICE}" in output
    if not has_hole and sandbox.is_on(settings) and not sandbox.may_store(settings):
        return None  # there the trap's view has no footer, so this text may be one
    call = exit_hook.with_failure(_call_of(payload, flags, settings), output, int(exit_code))
    call = call.replace(has_hole=has_hole).with_reader(host_shows=output)
    # A result that gets no view is not entered in the ledger, since the trap may have done that.
    if not pipeline.rehearse(call, Memory()).applied or (text := view(call)) is None:
        return None
    return {"text": status + with_notice_of_cut(text, output, _CUT_NOTICE)}


def _call_of(payload: Json, flags: Flags, settings: config.Settings) -> ToolCall:
    name, cwd = payload["tool_name"], text_at(payload, "cwd")
    call = tools.call_of(name, payload["tool_input"], cwd, flags, None)
    return footer.for_reader(call.replace(session=payload["session_id"]), payload, flags, settings)


def check(payload: Json, flags: Flags) -> Json | None:
    """A verdict on a call that is about to run, in place of the host's own."""
    from tinyjuice.adapters.claude_code import ageing, file_reads

    verdict, inputs = payload["verdict"], payload["tool_input"]
    if verdict["decision"] == "deny":
        return None
    reason = ageing.refusal(payload, flags) or (flags.has(READS) and file_reads.refusal(payload))
    if reason:
        return {"decision": "deny", "reason": reason}
    # Where a rule, a hook or a setting made the host ask, someone wants to be asked.
    is_only_unlisted = verdict.keys().isdisjoint(("rule", "hook", "plugin", "setting"))
    may_allow = is_only_unlisted and not inputs.get("dangerouslyDisableSandbox")
    if may_allow and config.load().value("allowManagedPermissionRulesOnly") is not True:
        command = text_at(inputs, "command") or ""
        if footer.is_lone_retrieval(command, payload["tool_name"], flags):
            return {"decision": "allow"}
    return None


def compact(payload: Json, flags: Flags) -> Json | None:
    from tinyjuice.adapters.claude_code import ageing

    return ageing.compaction(payload, flags)


def status(payload: Json, flags: Flags) -> Json:
    """The status line. With a cold cache, also the instructions of a compaction to start."""
    from tinyjuice.adapters.claude_code import ageing
    from tinyjuice.storage import ledger

    saved = ledger.saved_in(payload["session_id"], payload["started_ms"] / 1000)
    verb = "saved" if saved > 0 else "added"
    said = [f"tinyjuice {verb} {_rounded(abs(saved))} tokens"] if saved else []
    if "sent" in payload:
        ageing.renew(payload)
    if payload.get("is_cold"):
        freed, is_automatic = ageing.forecast(payload, flags)
        if freed and is_automatic:
            return {"text": " · ".join(said), "compact": config.AGE_WHEN_COLD}
        if freed:
            said.append(f"cache expired: /tinyjuice frees {_rounded(freed)} at no extra charge")
    return {"text": " · ".join(said)}


def _rounded(tokens: int) -> str:
    return f"{tokens / 1000:,.0f}k" if tokens >= 10_000 else f"{tokens:,}"
