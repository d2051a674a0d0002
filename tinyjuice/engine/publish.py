"""The gates that a view must pass, its footer, and the storing of its original."""

from tinyjuice.base import limits
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import repeats
from tinyjuice.engine.task import Task
from tinyjuice.storage import ledger, store
from tinyjuice.view import markers, tokens
from tinyjuice.view.draft import Draft, View

# The estimate of tokens is not exact, so a view must win by a margin to be sure of winning.
_MIN_SAVED_SHARE = 0.05
_MIN_SAVED_TOKENS = 12
# One retrieval costs a whole request, so a view that leaves something out has to save this much.
_MIN_LOSSY_SAVING = 100
# A smaller original is as well retrieved whole, so its footer does not spell out the flags.
_FLAGS_FROM_TOKENS = 1000
# As long as a real token, for measuring a footer before anything is stored.
_BLANK_TOKEN = "0" * store.TOKEN_DIGITS


def keep(original: str) -> str:
    """Store an original and return its token. Raises OSError."""
    return store.put(original)


def keep_nothing(original: str) -> str:
    """Stands in for `keep` when a view is only measured."""
    return _BLANK_TOKEN


def unchanged(call: ToolCall, reason: str) -> CompressOutput:
    size = call.original_bytes
    if size is None:
        size = len(call.output.encode("utf-8", "surrogatepass"))
    return CompressOutput(call.output, reason, size)


def left_alone(raw: CompressOutput, reason: str) -> CompressOutput:
    return raw.replace(reason=reason)


def closed_gate(task: Task, raw: CompressOutput) -> str | None:
    """The reason not to try a view at all, or None."""
    options = task.verdict.options
    if not options.router_enabled:
        return Reason.ROUTER_DISABLED
    if raw.original_bytes < options.min_bytes_to_compress:
        return Reason.BELOW_MIN_BYTES
    if len(raw.body) > limits.MAX_INPUT_BYTES:
        return Reason.PAST_LIMIT.detailed(f"more than {limits.MAX_INPUT_BYTES} bytes")
    if raw.body.count("\n") > limits.MAX_INPUT_LINES:
        return Reason.PAST_LIMIT.detailed(f"more than {limits.MAX_INPUT_LINES} lines")
    return None


def body_cap(task: Task) -> int | None:
    """The most characters for a view, with room left for its footer and its secrets."""
    cap, footer = _cap(task), _footer(task, _BLANK_TOKEN, with_flags=True)
    closing = f"{task.masked.note()}\n{footer}" if task.masked else footer
    return None if cap is None else max(cap - len(closing) - 1, 0)


def publish(task: Task, raw: CompressOutput, draft: Draft, view: View) -> CompressOutput:
    """The view with its footer once its original is stored, or `raw` with the reason."""
    verdict, options = task.verdict, task.verdict.options
    if view.failed_claims and verdict.ledger:
        ledger.record_failed_claims(task.call.host, draft.compressor, view.failed_claims)
    # Past this many tokens every gate below is open, whatever the footer costs.
    plenty = 2 * tokens.estimate(view.body) + max(options.ccr_min_tokens, _FLAGS_FROM_TOKENS)
    before = tokens.up_to(raw.body, plenty)
    if view.lossy and (verdict.lossless or not options.ccr_enabled):
        return left_alone(raw, Reason.LOSSY_WITHOUT_CCR)
    if view.lossy and before < options.ccr_min_tokens:
        return left_alone(raw, Reason.BELOW_CCR_MIN_TOKENS)

    with_flags = view.lossy and before >= _FLAGS_FROM_TOKENS
    body, original, is_stored = view.body, raw.body, options.ccr_enabled
    if task.masked and view.lossy:
        body += f"\n{markers.disarm_footers(task.masked.note(body))}"
        original = task.masked.text
    elif task.masked:
        is_stored = False  # the view has all that a masked original would, and the secrets too

    def with_footer(token: str | None) -> CompressOutput:
        return raw.replace(
            body=body,
            footer=_footer(task, token, with_flags) if token else "",
            reason=Reason.COMPRESSED,
            applied=True,
            lossy=view.lossy,
            compressor=draft.compressor,
            ccr_token=token,
            gaps=tuple(view.gaps),
        )

    result = with_footer(_BLANK_TOKEN if is_stored else None)
    saved = before - tokens.estimate(result.text)
    if not _is_smaller(result.text, raw.body, before, saved):
        return left_alone(raw, Reason.NOT_SMALLER)
    if view.lossy and _saves_little(task, raw.body, saved):
        return left_alone(raw, Reason.NOT_SMALLER)
    if not _fits(task, result.text):
        return left_alone(raw, Reason.OVER_HOST_CAP)
    if is_stored:
        try:
            result = with_footer(task.keep(original))
        except OSError as error:
            return left_alone(raw, Reason.STORE_FAILED.detailed(error.strerror or error))
    if task.referable is not None:
        repeats.remember_view(task.referable, task.name, draft, task.harmless_lines)
    return result


def _cap(task: Task) -> int | None:
    """The most characters for a view with its footer."""
    caps = (task.call.reader.max_chars, task.verdict.options.max_inline_chars)
    return min((cap for cap in caps if cap is not None), default=None)


def _fits(task: Task, text: str) -> bool:
    cap, fits = _cap(task), task.call.reader.fits
    return (cap is None or len(text) <= cap) and (fits is None or fits(text))


def _footer(task: Task, token: str, with_flags: bool) -> str:
    reader = task.call.reader
    if reader.retrieval_tool:
        return markers.tool_footer(reader.retrieval_tool, token, with_flags)
    return markers.footer(reader.program, token, with_flags)


def _saves_little(task: Task, original: str, saved: int) -> bool:
    """Whether a gap is not worth its saving. It always is if the host would cut the original."""
    # A user who lowers `ccr_min_tokens` wants smaller outputs cut, so this limit follows it.
    least = min(_MIN_LOSSY_SAVING, task.verdict.options.ccr_min_tokens)
    return saved < least and _fits(task, original)


def _is_smaller(view: str, original: str, before: int, saved: int) -> bool:
    spare = saved - _MIN_SAVED_TOKENS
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
