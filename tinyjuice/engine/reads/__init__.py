"""The few ways in which a file's text may change on its way to a model. See docs/reads.md.

`view` is asked only where the host would cut a read anyway, or the policy allows more than that.
"""

from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import CompressInput, CompressOutput
from tinyjuice.engine import router
from tinyjuice.engine.reads import cut_by_host, excerpt, printed, seen, window
from tinyjuice.engine.reads.seen import Seen
from tinyjuice.engine.router import Plan
from tinyjuice.storage.memory import Memory


def view(call: ToolCall, plan: Plan, memory: Memory | None, outlines: bool) -> CompressOutput:
    """`outlines` is the profile `max`, under which a long file is first given as an outline."""
    exact = router.unchanged(call.output, Reason.FILE_READ)
    is_followed = outlines or call.window is not None
    file = printed.single_file(call) if is_followed and not plan.lossless else None
    if file is None:
        return _within_the_cut(call, plan) or _without_repeats(call, plan) or exact

    notes = seen.of(call, memory, plan.rehearsal)
    before, call_id = notes.get(file.path) or Seen(), call.call_id or ""
    if call_id and before.call_id == call_id:
        # Another hook of ours has answered this call, so we cannot tell what the model gets.
        return exact.replace(reason=str(Reason.OWN_OUTPUT))

    if outlines and not before.was_asked_whole and (opening := excerpt.opening_of(file, call)):
        result = excerpt.view(call, plan, opening[0])
        if result and len(result.text) < len(call.host_shows or call.output):
            unseen = (opening[1], len(file.lines))
            notes.put(file.path, Seen(True, True, call_id, result.ccr_token or "", unseen))
            return result

    is_owed = before.was_cut or before.unseen is not None
    result = _within_the_cut(call, plan) or (None if is_owed else _without_repeats(call, plan))
    now = before.replace(
        was_asked_whole=before.was_asked_whole or file.is_asked_whole,
        was_cut=result is not None,
        call_id=call_id,
        token=(result and result.ccr_token) or before.token,
    )
    if call.is_shown_whole:
        now = now.after_reading(file.first, file.last, file.is_whole)
    notes.put(file.path, now)
    if result is None and is_owed and now.token:
        # It takes back what the earlier view saved, as a retrieval does.
        return exact.replace(reason=str(Reason.RETRIEVAL), ccr_token=now.token)
    return result or exact


def _within_the_cut(call: ToolCall, plan: Plan) -> CompressOutput | None:
    is_cut = call.tool == "shell" and not call.is_shown_whole
    return cut_by_host.view(call, plan) if is_cut and not plan.lossless else None


def _without_repeats(call: ToolCall, plan: Plan) -> CompressOutput | None:
    if plan.memory is None or plan.lossless:
        return None
    if call.window is not None:
        found = window.new_lines(call, plan.memory)
        return excerpt.view(call, plan, found) if found else None
    request = CompressInput(call.output, command=call.command, exit_code=call.exit_code)
    result = router.run(request, plan)
    return result if result.applied else None
