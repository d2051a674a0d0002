"""From content to a view with its footer: the gates, the choice of compressor and the store."""

import shlex
from collections.abc import Callable

from tinyjuice import rules
from tinyjuice.base import limits
from tinyjuice.base.reasons import Reason
from tinyjuice.base.record import Record
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import (
    CompressInput,
    CompressOptions,
    CompressOutput,
    ContentHint,
    ContentKind,
)
from tinyjuice.compressors import detect, table
from tinyjuice.engine import repeats
from tinyjuice.storage import store
from tinyjuice.storage.memory import Memory
from tinyjuice.view import blobs, markers, tokens
from tinyjuice.view.draft import Draft, View
from tinyjuice.view.finish import finish, may_be_cut
from tinyjuice.view.job import DEFAULT_BUDGET, PROSE_BUDGET_FACTOR, Job, MlCallback

# The estimate of tokens is not exact, so a view must win by a margin to be sure of winning.
_MIN_SAVED_SHARE = 0.05
_MIN_SAVED_TOKENS = 12
# A smaller original is as well retrieved whole, so its footer does not spell out the flags.
_FLAGS_FROM_TOKENS = 1000


class Plan(Record):
    """What a policy and a host ask of the router, beyond the public options."""

    options: CompressOptions = CompressOptions()
    budget: int = DEFAULT_BUDGET
    # The host's cap, footer included.
    max_chars: int | None = None
    # As `ToolCall.fits`.
    fits: Callable[[str], bool] | None = None
    # Fold only: no view has a gap.
    lossless: bool = False
    # How the footer spells this program.
    program: str = "tinyjuice"
    # A tool that gives originals back, for the footer to name in place of that program.
    retrieval_tool: str | None = None
    # Where a project's rules are looked for.
    cwd: str | None = None
    # A rule's id, to use it whatever the command is.
    classifier: str | None = None
    # Used in place of any rule, so that a fixture can try its own.
    rule: Callable[[Job, Draft | None], Draft | None] | None = None
    ml_callback: MlCallback | None = None
    # What this model was shown before, if lines may be referred back to it.
    memory: Memory | None = None
    # What a later reference calls this result.
    source: str = ""
    # Referring back is the only change allowed.
    verbatim: bool = False
    # As `Decision.exact_lines`: only a report that identifies itself may change, and not these.
    exact_lines: frozenset[int] | None = None
    # Used as it is, in place of any compressor's.
    draft: Draft | None = None
    # Make the view, but store nothing.
    rehearsal: bool = False
    # Told the compressor, and how many of its claims of each kind failed the audit.
    on_failed_claims: Callable[[str, dict[str, int]], None] | None = None


class Composition(Record):
    """What a job comes to before the last gates. With no draft there is no view."""

    draft: Draft | None
    view: View | None
    rule_id: str | None


def unchanged(
    content: str, reason: str, kind: ContentKind = ContentKind.PLAIN_TEXT
) -> CompressOutput:
    size = len(content.encode("utf-8", "surrogatepass"))
    return CompressOutput(content, str(reason), size, content_kind=kind)


def left_alone(raw: CompressOutput, reason: str) -> CompressOutput:
    # Callers get a plain string, which any serializer takes.
    return raw.replace(reason=str(reason))


def command_of(request: CompressInput) -> str | None:
    return request.command or (shlex.join(request.argv) if request.argv else None)


def job_of(request: CompressInput, plan: Plan) -> Job:
    content, hint = request.content, request.hint or ContentHint()
    if request.kind is not None:
        hint = hint.replace(explicit=request.kind)
    command = command_of(request)
    if plan.verbatim:
        job = Job(content, split_lines(content), hint=hint, command=command)
    else:
        job = Job.of(content, hint, command).replace(max_chars=_body_cap(plan))
    return job.replace(exit_code=request.exit_code, budget=plan.budget, options=plan.options)


def run(request: CompressInput, plan: Plan) -> CompressOutput:
    raw = unchanged(request.content, "")
    if request.original_bytes is not None:
        raw = raw.replace(original_bytes=request.original_bytes)
    if reason := _closed_gate(raw, plan.options):
        return left_alone(raw, reason)

    job = job_of(request, plan)
    if not plan.verbatim:
        raw = raw.replace(content_kind=detect.detect(job.text, job.hint, job.command))
    try:
        made = compose(job, raw.content_kind, plan)
    except limits.LimitError as error:
        return left_alone(raw, Reason.PAST_LIMIT.detailed(error))
    raw = raw.replace(rule_id=made.rule_id)
    if made.draft is None or made.view is None:
        is_enabled = table.is_enabled(raw.content_kind, plan.options)
        return left_alone(raw, Reason.DECLINED if is_enabled else Reason.COMPRESSOR_DISABLED)

    if made.view.failed_claims and plan.on_failed_claims:
        plan.on_failed_claims(made.draft.compressor, made.view.failed_claims)
    result = _publish(raw, made.draft, made.view, plan)
    if result.applied and plan.memory is not None:
        repeats.remember_view(plan.memory, plan.source, made.draft)
    return result


def compose(job: Job, kind: ContentKind, plan: Plan) -> Composition:
    """Compressor, rule, repeats, odd lines, audit and renderer, with no floor, footer or store."""
    if plan.draft is not None:
        return Composition(plan.draft, finish(plan.draft, job, plan.lossless), None)
    if plan.exact_lines is not None:
        from tinyjuice.compressors import beside_reads

        return Composition(*beside_reads.compose(job, plan.exact_lines, plan.lossless), None)
    draft = rule_id = None
    if kind is ContentKind.CODE and _is_too_long_for_source(job, plan):
        kind = ContentKind.PLAIN_TEXT
    is_code = kind is ContentKind.CODE
    if not plan.verbatim and (is_code or table.is_enabled(kind, plan.options)):
        draft, rule_id = _propose(job, kind, plan)
        draft = draft if plan.lossless else blobs.clip(job, draft)
    if not plan.lossless:
        draft = repeats.refer_back(plan.memory, plan.source, job, draft, plan.verbatim or is_code)
    if draft is None:
        return Composition(None, None, rule_id)
    return Composition(draft, finish(draft, job, plan.lossless), rule_id)


def _is_too_long_for_source(job: Job, plan: Plan) -> bool:
    """What a command printed may only look like source, and past this nobody reads it whole."""
    is_guessed = job.command is not None and job.hint.explicit is None and not plan.verbatim
    return is_guessed and may_be_cut(job, job.budget * PROSE_BUDGET_FACTOR)


def _closed_gate(raw: CompressOutput, options: CompressOptions) -> str | None:
    if not options.router_enabled:
        return Reason.ROUTER_DISABLED
    if raw.original_bytes < options.min_bytes_to_compress:
        return Reason.BELOW_MIN_BYTES
    if len(raw.body) > limits.MAX_INPUT_BYTES:
        return Reason.PAST_LIMIT.detailed(f"more than {limits.MAX_INPUT_BYTES} bytes")
    if raw.body.count("\n") > limits.MAX_INPUT_LINES:
        return Reason.PAST_LIMIT.detailed(f"more than {limits.MAX_INPUT_LINES} lines")
    return None


def _cap(plan: Plan) -> int | None:
    """The most characters for a view with its footer."""
    caps = (plan.max_chars, plan.options.max_inline_chars)
    return min((cap for cap in caps if cap is not None), default=None)


def _body_cap(plan: Plan) -> int | None:
    cap, footer = _cap(plan), _footer(plan, "0" * store.TOKEN_DIGITS, with_flags=True)
    return None if cap is None else max(cap - len(footer) - 1, 0)


def _footer(plan: Plan, token: str, with_flags: bool) -> str:
    if plan.retrieval_tool:
        return markers.tool_footer(plan.retrieval_tool, token, with_flags)
    return markers.footer(plan.program, token, with_flags)


def _propose(job: Job, kind: ContentKind, plan: Plan) -> tuple[Draft | None, str | None]:
    """A compressor's draft as the rule leaves it, and that rule's id."""
    if table.is_enabled(kind, plan.options):
        draft = _draft(job, kind, plan)
    else:
        # Source is to be left alone, but plans and manifests have enough braces to be taken for it.
        draft = table.first_draft(table.marked(job, kind), job)
        if draft is None:
            return None, None
    if plan.rule is not None:
        draft, rule_id = plan.rule(job, draft), None
    else:
        draft, rule_id = rules.apply(job, draft, plan.cwd, plan.classifier)
    return draft or table.first_draft(["generic"], job), rule_id


def _draft(job: Job, kind: ContentKind, plan: Plan) -> Draft | None:
    is_sequence = job.reading.is_sequence and job.hint.explicit is None
    if is_sequence or kind is ContentKind.DIFF:
        from tinyjuice.compressors import mixed

        if draft := mixed.compress(job):
            return draft
    if draft := table.first_draft(table.candidates(job, kind), job):
        return draft
    if kind is ContentKind.PLAIN_TEXT and plan.options.ml_text_enabled and plan.ml_callback:
        from tinyjuice.compressors import ml_text

        return ml_text.compress_with(plan.ml_callback, job)
    return None


def _publish(raw: CompressOutput, draft: Draft, view: View, plan: Plan) -> CompressOutput:
    """The last gates. A footer is written only once its original is on disk."""
    options = plan.options
    # Past this many tokens every gate below is open, whatever the footer costs.
    plenty = 2 * tokens.estimate(view.body) + max(options.ccr_min_tokens, _FLAGS_FROM_TOKENS)
    before = tokens.up_to(raw.body, plenty)
    if view.lossy and (plan.lossless or not options.ccr_enabled):
        return left_alone(raw, Reason.LOSSY_WITHOUT_CCR)
    if view.lossy and before < options.ccr_min_tokens:
        return left_alone(raw, Reason.BELOW_CCR_MIN_TOKENS)

    with_flags = view.lossy and before >= _FLAGS_FROM_TOKENS

    def with_footer(token: str | None) -> CompressOutput:
        return raw.replace(
            body=view.body,
            footer=_footer(plan, token, with_flags) if token else "",
            reason=Reason.COMPRESSED.value,
            applied=True,
            lossy=view.lossy,
            compressor=draft.compressor,
            ccr_token=token,
            gaps=tuple(view.gaps),
        )

    trial = with_footer("0" * store.TOKEN_DIGITS if options.ccr_enabled else None)
    if not _is_smaller(trial.text, raw.body, before):
        return left_alone(raw, Reason.NOT_SMALLER)
    is_too_long = (cap := _cap(plan)) is not None and len(trial.text) > cap
    if is_too_long or (plan.fits and not plan.fits(trial.text)):
        return left_alone(raw, Reason.OVER_HOST_CAP)
    if plan.rehearsal or not options.ccr_enabled:
        return trial
    try:
        return with_footer(store.put(raw.body))
    except OSError as error:
        return left_alone(raw, Reason.STORE_FAILED.detailed(error.strerror or error))


def _is_smaller(view: str, original: str, before: int) -> bool:
    spare = before - tokens.estimate(view) - _MIN_SAVED_TOKENS
    if spare < before * _MIN_SAVED_SHARE:
        spare += max(tokens.padding(original) - tokens.padding(view), 0)
    if len(view) >= len(original) or spare < 0:
        return False
    if spare >= before * _MIN_SAVED_SHARE:
        return True
    # Lines that the view keeps are misjudged equally before and after, so the margin need only
    # cover the lines that changed.
    kept = set(view.split("\n"))
    changed = "\n".join(line for line in original.split("\n") if line not in kept)
    return spare >= tokens.estimate(changed) * _MIN_SAVED_SHARE * 3
