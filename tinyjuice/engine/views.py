"""How a view is made under each verdict. Every way ends in `publish`."""

from collections.abc import Callable
from functools import partial

from tinyjuice import rules
from tinyjuice.base import limits
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import CompressOutput, ContentKind
from tinyjuice.compressors import detect, table
from tinyjuice.engine import compose, publish, repeats
from tinyjuice.engine.task import Task
from tinyjuice.policies.verdict import Compact, Mixed
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job

_WRAPPER_CHARS = 40


def compact(task: Task, verdict: Compact) -> CompressOutput:
    """Any output that is not a read or beside one."""
    rule = partial(rules.apply, cwd=task.call.cwd, classifier=verdict.classifier)

    def make(job: Job, raw: CompressOutput) -> CompressOutput:
        kind = compose.treated_as(job, raw.content_kind)
        draft, rule_id = compose.propose(job, kind, rule, verdict.lossless, verdict.ml_callback)
        raw = raw.replace(rule_id=rule_id)
        if not verdict.lossless:
            is_source = kind is ContentKind.CODE
            draft = repeats.refer_back(task.referable, task.name, job, draft, is_source)
        view = finish(draft, job, verdict.lossless) if draft else None
        if draft is None or view is None:
            is_enabled = table.is_enabled(raw.content_kind, verdict.options)
            reason = Reason.DECLINED if is_enabled else Reason.COMPRESSOR_DISABLED
            return publish.left_alone(raw, reason)
        return publish.publish(task, raw, draft, view)

    return _within_limits(task, make)


def beside_reads(task: Task, verdict: Mixed) -> CompressOutput:
    """Compacts a tool's report, and leaves the read or the listing around it exact."""
    from tinyjuice.compressors import beside_reads

    def make(job: Job, raw: CompressOutput) -> CompressOutput:
        draft, view = beside_reads.compose(job, verdict.exact_lines, verdict.lossless)
        return publish.publish(task, raw, draft, view) if draft and view else raw

    result = _within_limits(task, make)
    return result if result.applied else publish.left_alone(result, verdict.reason)


def of_read(task: Task, draft: Draft | None = None) -> CompressOutput | None:
    """A view of a read, whose shown lines are exact. Without `draft`, it only hides repeats."""
    call, verdict = task.call, task.verdict
    raw = publish.unchanged(call, verdict.reason)
    if verdict.lossless or publish.closed_gate(task, raw):
        return None
    job = Job(call.output, split_lines(call.output), budget=verdict.budget, options=verdict.options)
    if draft is None:
        job = job.replace(command=call.command, exit_code=call.exit_code)
        draft = repeats.refer_back(task.referable, task.name, job, None, is_source=True)
    view = finish(draft, job, False) if draft else None
    result = publish.publish(task, raw, draft, view) if draft and view else raw
    return result if result.applied else None


def _within_limits(
    task: Task, make: Callable[[Job, CompressOutput], CompressOutput]
) -> CompressOutput:
    """`make` is given the job, and the result that leaves the output unchanged."""
    call, verdict = task.call, task.verdict
    raw = publish.unchanged(call, verdict.reason)
    if reason := publish.closed_gate(task, raw):
        return publish.left_alone(raw, reason)
    job = Job.of(call.output, verdict.hint, call.command).replace(
        exit_code=call.exit_code,
        budget=verdict.budget,
        max_chars=publish.body_cap(task),
        options=verdict.options,
    )
    raw = raw.replace(content_kind=detect.detect(job.text, job.hint, job.command))
    try:
        return make(job, raw)
    except limits.LimitError as error:
        return publish.left_alone(raw, Reason.PAST_LIMIT.detailed(error))


def unwrapped(call: ToolCall) -> ToolCall:
    """Tool servers wrap a plain text as `{"result": "…"}`. That text is then the original."""
    opening = "".join(call.output[:_WRAPPER_CHARS].split())
    if call.command or not opening.startswith(('{"result":"', '{"content":"')):
        return call
    import json

    try:
        members = json.loads(call.output, object_pairs_hook=list)
    except (ValueError, RecursionError):
        return call
    if len(members) > 1:
        return call
    size = publish.unchanged(call, "").original_bytes
    return call.replace(output=members[0][1], original_bytes=size)
