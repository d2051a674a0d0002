"""The way of one tool result through policy, router and ledger.

Whatever stands in for a hook calls `process`, and `replay` calls `rehearse`. The library's `route`
and `reduce` keep no ledger and want their errors, so they call `view_of`, as those two do.
"""

import os
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from tinyjuice import policies
from tinyjuice.base import deadline
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import split_lines, to_bytes
from tinyjuice.base.types import CompressInput, CompressOutput, ContentHint
from tinyjuice.engine import faults, repeats, router
from tinyjuice.storage import ledger
from tinyjuice.storage.memory import Memory, StoredMemory

_WRAPPER_CHARS = 40


def process(
    call: ToolCall,
    amend: Callable[[policies.Decision], policies.Decision] | None = None,
    *,
    may_interrupt: bool = True,
) -> CompressOutput:
    """What the model should get for `call`. On any fault, that is the output unchanged.

    `amend` puts a caller's own options into the policy's decision. The deadline is a signal, so
    code that runs in another program's process does without it: `may_interrupt=False`.
    """
    started = time.perf_counter()
    memory = StoredMemory(call.context, call.call_id, call.still_has) if call.context else None
    try:
        with deadline.enforced() if may_interrupt else nullcontext():
            decision = policies.decide(call)
            decision = amend(decision) if amend else decision
            if decision.ledger:
                count = partial(ledger.record_failed_claims, call.host)
                decision = decision.replace(plan=decision.plan.replace(on_failed_claims=count))
            result = view_of(call, decision, memory)
    except Exception as error:
        reason = Reason.FAULT.detailed(type(error).__name__)
        faults.record(call.host, reason, call.cwd)
        return router.unchanged(call.output, reason)
    if decision.ledger:
        ledger.record(call, result, time.perf_counter() - started)
    return result


def rehearse(call: ToolCall, memory: Memory) -> CompressOutput:
    """What `process` would answer, without storing or recording anything."""
    decision = policies.decide(call)
    return view_of(call, decision.replace(plan=decision.plan.replace(rehearsal=True)), memory)


def view_of(
    call: ToolCall,
    decision: policies.Decision,
    memory: Memory | None = None,
    request: CompressInput | None = None,
) -> CompressOutput:
    """`request` is for a caller that has its own hints, in place of those read from the call."""
    # A search's path says where it looked, not what its results are.
    path = "" if call.tool in ("grep", "glob") else call.path or ""
    source = _source(call, path) if memory else ""
    is_raw = bool(decision.raw_reason) and decision.exact_lines is None
    plan = decision.plan.replace(
        memory=memory if decision.repeats else None,
        source=source,
        verbatim=is_raw,
        exact_lines=decision.exact_lines,
        retrieval_tool=call.retrieval_tool,
        fits=call.fits,
    )
    if not call.can_retrieve:
        options = plan.options.replace(ccr_enabled=False)
        plan = plan.replace(options=options, lossless=True, ml_callback=None)
    is_read = is_raw and decision.raw_reason is Reason.FILE_READ
    if is_read and (decision.outlines or call.window or not call.is_shown_whole):
        from tinyjuice.engine import reads

        result = reads.view(call, plan, memory, decision.outlines)
        if result.reason == Reason.OWN_OUTPUT:
            return result
        decision = decision.replace(raw_reason=None)
    elif decision.raw_reason and is_raw and plan.memory is None:
        result = router.unchanged(call.output, decision.raw_reason)
    else:
        hint = ContentHint(call.mime, os.path.splitext(path)[1][1:] or None, call.tool, call.query)
        request = request or CompressInput(
            call.output, hint, call.command, exit_code=call.exit_code, kind=decision.kind
        )
        result = router.run(request if is_raw else _unwrapped(call, request), plan)
    if result.applied:
        return result
    is_large = result.original_bytes >= plan.options.min_bytes_to_compress
    if memory is not None and decision.remembered and is_large and call.is_shown_whole:
        repeats.remember(memory, source, split_lines(call.output))
    result = result.replace(body=call.output)
    return router.left_alone(result, decision.raw_reason or result.reason)


def _unwrapped(call: ToolCall, request: CompressInput) -> CompressInput:
    """Tool servers wrap a plain text as `{"result": "…"}`. That text is then the original."""
    opening = "".join(call.output[:_WRAPPER_CHARS].split())
    if call.command or not opening.startswith(('{"result":"', '{"content":"')):
        return request
    import json

    try:
        members = json.loads(call.output, object_pairs_hook=list)
    except (ValueError, RecursionError):
        return request
    if len(members) > 1:
        return request
    size = request.original_bytes or len(to_bytes(call.output))
    return request.replace(content=members[0][1], original_bytes=size)


def _source(call: ToolCall, path: str) -> str:
    """What a later reference calls this result: what tells it from other calls, but no secret."""
    from tinyjuice.shell import label

    if call.command:
        return label.of(call.command)
    asked = label.of(call.query) if call.query else ""
    if call.window and not call.window.is_asked_whole:
        asked = f"from line {call.output.replace('→', ' ').split(maxsplit=1)[0]} of"
    return " ".join(filter(None, (call.tool, asked, "/".join(path.split("/")[-2:]))))
