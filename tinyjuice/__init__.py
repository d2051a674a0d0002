"""Compact, recoverable views of large tool output for coding agents."""

# Every hook imports this file, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyjuice.api import (
        age,
        compress_content,
        compress_tool_result,
        detect_only,
        refusal,
        retrieve,
        route,
        set_ml_callback,
    )
    from tinyjuice.base.types import (
        CompressInput,
        CompressOptions,
        CompressOutput,
        ContentHint,
        ContentKind,
    )

__all__ = [
    "CompressInput",
    "CompressOptions",
    "CompressOutput",
    "ContentHint",
    "ContentKind",
    "age",
    "compress_content",
    "compress_tool_result",
    "detect_only",
    "refusal",
    "retrieve",
    "route",
    "set_ml_callback",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tinyjuice' has no attribute {name!r}")
    from tinyjuice import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
