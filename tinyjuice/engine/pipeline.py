"""The ways into the engine.

Hooks, and whatever stands in for one, call `process`, which never raises. `replay` calls
`rehearse`. The library's `route` and `reduce` want their errors, so they call `run`.
"""

import time
from collections.abc import Callable
from contextlib import nullcontext

from tinyjuice import policies
from tinyjuice.base import deadline
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import faults, publish, repeats, secrets, views
from tinyjuice.engine.task import Task
from tinyjuice.policies.verdict import Asked, Compact, Mixed, Read, Verdict
from tinyjuice.storage import ledger, upkeep
from tinyjuice.storage.memory import Memory, StoredMemory


def process(
    call: ToolCall, asked: Asked | None = None, *, may_interrupt: bool = True
) -> CompressOutput:
    """What the model should get for `call`. On any fault, that is the output unchanged.

    The deadline is a signal, so code that runs in another program's process does without it:
    `may_interrupt=False`.
    """
    started, reader = time.perf_counter(), call.reader
    memory = (
        StoredMemory(reader.context, call.call_id, reader.still_has) if reader.context else None
    )
    try:
        with deadline.enforced() if may_interrupt else nullcontext():
            upkeep.run()
            verdict = policies.decide(call, asked)
            result = run(call, verdict, memory)
    except Exception as error:
        reason = Reason.FAULT.detailed(type(error).__name__)
        faults.record(call.host, reason, call.cwd)
        return publish.unchanged(call, reason)
    if verdict.ledger:
        ledger.record(call, result, time.perf_counter() - started)
    return result


def rehearse(call: ToolCall, memory: Memory) -> CompressOutput:
    """What `process` would answer, without storing or recording anything."""
    return run(call, policies.decide(call, Asked(ledger=False)), memory, publish.keep_nothing)


def run(
    call: ToolCall,
    verdict: Verdict,
    memory: Memory | None = None,
    keep: Callable[[str], str] = publish.keep,
) -> CompressOutput:
    """Carry out a verdict, and remember what the model then has."""
    inner = views.unwrapped(call) if isinstance(verdict, Compact) else call
    task = secrets.guarded(Task(inner, verdict, memory, repeats.name_in(memory, call), keep))
    verdict = task.verdict
    match verdict:
        case Compact():
            result = views.compact(task, verdict)
        case Mixed():
            result = views.beside_reads(task, verdict)
        case Read() if verdict.outlines or call.window or not call.is_shown_whole:
            from tinyjuice.engine import reads

            result = reads.view(task, verdict.outlines)
        case Read() if task.referable and (shortened := views.of_read(task)):
            result = shortened
        case _:
            result = publish.unchanged(call, verdict.reason)
    if result.applied or result.reason == Reason.OWN_OUTPUT:
        return result
    is_large = result.original_bytes >= verdict.options.min_bytes_to_compress
    if memory is not None and verdict.remembered and is_large and call.is_shown_whole:
        repeats.remember(memory, task.name, split_lines(call.output), task.harmless_lines)
    # The body may be only the text inside a tool's JSON wrapper.
    return result.replace(body=call.output)
