"""The few ways in which a file's text may change on its way to a model. See docs/reads.md.

`view` is asked only where the host would cut a read anyway, or the policy allows more than that.
"""

from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import publish, views
from tinyjuice.engine.reads import cut_by_host, excerpt, printed, seen, window
from tinyjuice.engine.reads.seen import Seen
from tinyjuice.engine.task import Task


def view(task: Task, outlines: bool) -> CompressOutput:
    """`outlines` is the profile `max`, under which a long file is first given as an outline."""
    call = task.call
    exact = publish.unchanged(call, Reason.FILE_READ)
    is_tracked = outlines or call.window is not None
    file = printed.single_file(call) if is_tracked and not task.verdict.lossless else None
    if file is None:
        return _within_the_cut(task) or _without_repeats(task) or exact

    notes = seen.of(call, task.memory)
    before, call_id = notes.get(file.path) or Seen(), call.call_id or ""
    if call_id and before.call_id == call_id:
        # Another hook of ours has answered this call, so we cannot tell what the model gets.
        return exact.replace(reason=str(Reason.OWN_OUTPUT))

    if outlines and not before.was_asked_whole and (opening := excerpt.opening_of(file, call)):
        result = excerpt.view(task, opening[0])
        if result and len(result.text) < len(call.reader.host_shows or call.output):
            unseen = (opening[1], len(file.lines))
            notes.put(file.path, Seen(True, True, call_id, result.ccr_token or "", unseen))
            return result

    must_be_exact = before.was_cut or before.unseen is not None
    result = _within_the_cut(task) or (None if must_be_exact else _without_repeats(task))
    now = before.replace(
        was_asked_whole=before.was_asked_whole or file.is_asked_whole,
        was_cut=result is not None,
        call_id=call_id,
        token=(result and result.ccr_token) or before.token,
    )
    if call.is_shown_whole:
        now = now.after_reading(file.first, file.last, file.is_whole)
    notes.put(file.path, now)
    if result is None and must_be_exact and now.token:
        # Count this re-read as a retrieval, so that stats subtract the earlier saving.
        return exact.replace(reason=str(Reason.RETRIEVAL), ccr_token=now.token)
    return result or exact


def _within_the_cut(task: Task) -> CompressOutput | None:
    is_cut = task.call.tool == "shell" and not task.call.is_shown_whole
    return cut_by_host.view(task) if is_cut and not task.verdict.lossless else None


def _without_repeats(task: Task) -> CompressOutput | None:
    if task.referable is None:
        return None
    if task.call.window is None:
        return views.of_read(task)
    found = window.new_lines(task.call, task.referable)
    return excerpt.view(task, found) if found else None
