"""The library's functions. Import them from `tinyjuice`; every other module is private."""

from tinyjuice import detect, policies, router
from tinyjuice.adapters import pipeline
from tinyjuice.call import ToolCall
from tinyjuice.policies import settings
from tinyjuice.storage import store
from tinyjuice.types import (
    CompressInput,
    CompressOptions,
    CompressOutput,
    ContentHint,
    ContentKind,
)
from tinyjuice.view.job import MlCallback

__all__ = [
    "CompressInput",
    "CompressOptions",
    "CompressOutput",
    "ContentHint",
    "ContentKind",
    "compress_content",
    "detect_only",
    "retrieve",
    "route",
    "set_ml_callback",
]

_ml_callback: MlCallback | None = None


def compress_content(
    content: str, hint: ContentHint | None = None, opts: CompressOptions | None = None
) -> CompressOutput:
    """A compact view of `content`, or `content` unchanged with the reason."""
    return route(CompressInput(content, hint), opts)


def route(input: CompressInput, opts: CompressOptions | None = None) -> CompressOutput:
    """`compress_content` for callers that know the command and its exit code."""
    tool = (input.hint and input.hint.source_tool) or "shell"
    call = ToolCall("library", input.content, tool, router.command_of(input), input.exit_code)
    # As in a hook, reads stay exact and secrets stay off the disk. Any listing may be cut.
    decision = policies.decide(call, settings.defaults(inventory="compact-all"))
    call = call.replace(can_retrieve=decision.plan.options.ccr_enabled)
    plan = router.Plan(opts or CompressOptions(), ml_callback=_ml_callback)
    return pipeline.view_of(call, decision.replace(plan=plan), request=input)


def detect_only(content: str, hint: ContentHint | None = None) -> ContentKind:
    """The kind that the router would take `content` for."""
    return detect.detect(content, hint or ContentHint())


def retrieve(token: str) -> str:
    """The exact original. Raises ValueError for a malformed token, LookupError for a lost one."""
    return store.get(token)


def set_ml_callback(callback: MlCallback | None) -> None:
    """Install a function, sync or async, that shortens plain text when `ml_text_enabled`."""
    global _ml_callback
    _ml_callback = callback
