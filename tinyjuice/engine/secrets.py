"""Changes a task whose output holds secrets, so that none of them reaches the disk."""

from tinyjuice.engine import publish
from tinyjuice.engine.task import Task
from tinyjuice.policies.secrecy import masking
from tinyjuice.policies.verdict import Raw, Read

# The lines with secrets must all be shown. Past this, or this share of the host's cap, they would
# crowd out the rest, and it is better to cut nothing.
_MOST_NOTE_CHARS = 6000
_MOST_OF_CAP = 1 / 3


def guarded(task: Task) -> Task:
    verdict = task.verdict
    is_exact_read = isinstance(verdict, Read) and not verdict.outlines and task.call.is_shown_whole
    may_be_stored = verdict.options.ccr_enabled and not (isinstance(verdict, Raw) or is_exact_read)
    if not verdict.masks_secrets or not (may_be_stored or (task.memory and verdict.remembered)):
        return task
    unremembered = task.replace(verdict=verdict.replace(repeats=False, remembered=False))
    if publish.closed_gate(task, publish.unchanged(task.call, "")):
        return unremembered
    try:
        masked = masking.of(task.call.output)
    except masking.TooManySecretsError:
        return _unstored(unremembered)
    if masked is None:
        return task
    cap = publish.body_cap(task)
    room = _MOST_NOTE_CHARS if cap is None else min(_MOST_NOTE_CHARS, cap * _MOST_OF_CAP)
    # A read has no place for a note, as every line in it must be the file's own.
    if isinstance(verdict, Read) or len(masked.note()) > room:
        return _unstored(unremembered)
    return task.replace(masked=masked)


def _unstored(task: Task) -> Task:
    options = task.verdict.options.replace(ccr_enabled=False)
    return task.replace(verdict=task.verdict.replace(options=options, lossless=True))
