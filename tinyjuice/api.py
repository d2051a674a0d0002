"""The library's functions. Import them from `tinyjuice`; every other module is private."""

from tinyjuice import detect, router
from tinyjuice.call import ToolCall
from tinyjuice.policies import reads, secrecy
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
    command = router.command_of(input)
    if command and (reason := reads.why_exact(command, output=input.content)):
        return router.unchanged(input.content, reason)
    plan = router.Plan(opts or CompressOptions(), ml_callback=_ml_callback)
    tool = (input.hint and input.hint.source_tool) or "shell"
    if secrecy.why_secret(ToolCall("library", input.content, tool, command)):
        plan = router.Plan(plan.options.replace(ccr_enabled=False), lossless=True)
    return router.run(input, plan)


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
