"""From content to a view with its footer: the gates, the choice of compressor and the store."""

import shlex

from tinyjuice import compressors, detect, limits, repeats, rules, shell
from tinyjuice.record import Record
from tinyjuice.storage import store
from tinyjuice.text import split_lines, visible_lines
from tinyjuice.types import (
    CompressInput,
    CompressOptions,
    CompressOutput,
    ContentHint,
    ContentKind,
)
from tinyjuice.view import markers, render, tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import DEFAULT_BUDGET, Job, MlCallback

# Who is asked, in order, until one does not decline.
_COMPRESSORS = {
    ContentKind.JSON: ("json", "log"),
    ContentKind.CODE: ("code",),
    ContentKind.LOG: ("log",),
    ContentKind.SEARCH: ("search", "listing", "log"),
    ContentKind.DIFF: ("mixed",),
    ContentKind.HTML: ("html",),
    ContentKind.PLAIN_TEXT: ("listing", "log", "git"),
}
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
    # Fold only: no view has a gap.
    lossless: bool = False
    # How the footer spells this program.
    program: str = "tinyjuice"
    # Where a project's rules are looked for.
    cwd: str | None = None
    # A rule's id, to use it whatever the command is.
    classifier: str | None = None
    ml_callback: MlCallback | None = None
    # What this model was shown before, if lines may be referred back to it.
    memory: repeats.Memory | None = None
    # What a later reference calls this result.
    source: str = ""
    # Referring back is the only change allowed.
    verbatim: bool = False
    # Make the view, but store nothing.
    rehearsal: bool = False


def unchanged(
    content: str, reason: str, kind: ContentKind = ContentKind.PLAIN_TEXT
) -> CompressOutput:
    size = len(content.encode("utf-8", "surrogatepass"))
    return CompressOutput(content, reason, size, content_kind=kind)


def command_of(request: CompressInput) -> str | None:
    return request.command or (shlex.join(request.argv) if request.argv else None)


def run(request: CompressInput, plan: Plan) -> CompressOutput:
    content, options = request.content, plan.options
    raw = unchanged(content, "")
    if request.original_bytes is not None:
        raw = raw.replace(original_bytes=request.original_bytes)
    if reason := _closed_gate(raw, options):
        return raw.replace(reason=reason)

    hint = request.hint or ContentHint()
    if request.kind is not None:
        hint = hint.replace(explicit=request.kind)
    lines = split_lines(content) if plan.verbatim else visible_lines(content)
    command, cap = command_of(request), _body_cap(plan)
    job = Job(content, lines, hint, command, request.exit_code, plan.budget, cap)
    draft = None
    if not plan.verbatim:
        raw = raw.replace(content_kind=detect.detect(content, hint))
    is_enabled = _is_enabled(raw.content_kind.value, options)
    if is_enabled and not plan.verbatim:
        try:
            draft = _draft(job, raw.content_kind, plan)
        except limits.LimitError as error:
            return raw.replace(reason=f"past-limit: {error}")
        draft, rule_id = rules.apply(job, draft, plan.cwd, plan.classifier)
        raw = raw.replace(rule_id=rule_id)
        draft = draft or compressors.load("generic").compress(job)
    if plan.memory is not None and not plan.lossless:
        is_source = plan.verbatim or raw.content_kind is ContentKind.CODE
        draft = repeats.refer_back(plan.memory, job, draft, is_source)
    if draft is None:
        return raw.replace(reason="declined" if is_enabled else "compressor-disabled")

    view = render.render(draft, None if plan.verbatim else cap, plan.lossless)
    result = _publish(raw, draft, view, plan)
    if result.applied and plan.memory is not None:
        plan.memory.remember(plan.source, repeats.seen_lines(draft, view))
    return result


def _closed_gate(raw: CompressOutput, options: CompressOptions) -> str | None:
    if not options.router_enabled:
        return "router-disabled"
    if raw.original_bytes < options.min_bytes_to_compress:
        return "below-min-bytes"
    if len(raw.body) > limits.MAX_INPUT_BYTES:
        return f"past-limit: more than {limits.MAX_INPUT_BYTES} bytes"
    if raw.body.count("\n") > limits.MAX_INPUT_LINES:
        return f"past-limit: more than {limits.MAX_INPUT_LINES} lines"
    return None


def _is_enabled(compressor: str, options: CompressOptions) -> bool:
    return bool(getattr(options, f"{compressor}_enabled", True))


def _body_cap(plan: Plan) -> int | None:
    caps = [cap for cap in (plan.max_chars, plan.options.max_inline_chars) if cap is not None]
    footer = markers.footer(plan.program, "0" * store.TOKEN_DIGITS, with_flags=True)
    return max(min(caps) - len(footer) - 1, 0) if caps else None


def _candidates(job: Job, kind: ContentKind) -> tuple[str, ...]:
    if job.command is None or job.hint.explicit is not None:
        return _COMPRESSORS[kind]
    reading = shell.read(job.command)
    # Source that a command printed may be about to be edited, so it is never outlined.
    names = () if kind is ContentKind.CODE else _COMPRESSORS[kind]
    if kind is ContentKind.PLAIN_TEXT and any(map(detect.is_search, reading.commands)):
        names = ("search", *names)
    if "mixed" in names:
        return names
    if reading.is_sequence:
        return ("mixed", *names)
    return ("git", *names) if any(map(shell.git_arguments, reading.commands)) else names


def _draft(job: Job, kind: ContentKind, plan: Plan) -> Draft | None:
    names = (name for name in _candidates(job, kind) if _is_enabled(name, plan.options))
    if draft := compressors.first_draft(names, job):
        return draft
    if kind is ContentKind.PLAIN_TEXT and plan.options.ml_text_enabled and plan.ml_callback:
        from tinyjuice.compressors import ml_text

        return ml_text.compress_with(plan.ml_callback, job)
    return None


def _publish(raw: CompressOutput, draft: Draft, view: render.View, plan: Plan) -> CompressOutput:
    """The last gates. A footer is written only once its original is on disk."""
    options, before = plan.options, tokens.estimate(raw.body)
    if view.lossy and (plan.lossless or not options.ccr_enabled):
        return raw.replace(reason="lossy-without-ccr")
    if view.lossy and before < options.ccr_min_tokens:
        return raw.replace(reason="below-ccr-min-tokens")

    with_flags = view.lossy and before >= _FLAGS_FROM_TOKENS

    def with_footer(token: str | None) -> CompressOutput:
        return raw.replace(
            body=view.body,
            footer=markers.footer(plan.program, token, with_flags) if token else "",
            reason="compressed",
            applied=True,
            lossy=view.lossy,
            compressor=draft.compressor,
            ccr_token=token,
            gaps=view.gaps,
        )

    trial = with_footer("0" * store.TOKEN_DIGITS if options.ccr_enabled else None)
    if not _is_smaller(trial.text, raw.body, before):
        return raw.replace(reason="not-smaller")
    if plan.max_chars is not None and len(trial.text) > plan.max_chars:
        return raw.replace(reason="over-host-cap")
    if plan.rehearsal or not options.ccr_enabled:
        return trial
    try:
        return with_footer(store.put(raw.body))
    except OSError as error:
        return raw.replace(reason=f"store-failed: {error.strerror or error}")


def _is_smaller(view: str, original: str, before: int) -> bool:
    spare = before - tokens.estimate(view) - _MIN_SAVED_TOKENS
    if len(view) >= len(original) or spare < 0:
        return False
    if spare >= before * _MIN_SAVED_SHARE:
        return True
    # The estimate errs alike on the lines that both have.
    kept = set(view.split("\n"))
    changed = "\n".join(line for line in original.split("\n") if line not in kept)
    return spare >= tokens.estimate(changed) * _MIN_SAVED_SHARE * 3
