"""The library's functions. Import them from `tinyjuice`; every other module is private."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from tinyjuice import conversation, policies
from tinyjuice.adapters import payloads
from tinyjuice.adapters.command import Flags
from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.types import (
    CompressInput,
    CompressOptions,
    CompressOutput,
    ContentHint,
    ContentKind,
    MlCallback,
)
from tinyjuice.compressors import detect
from tinyjuice.conversation import formats
from tinyjuice.conversation.formats.history import parsed
from tinyjuice.conversation.model import texts_of
from tinyjuice.engine import pipeline
from tinyjuice.policies.verdict import Asked
from tinyjuice.storage import retrieval, store

_Message = TypeVar("_Message")

_ml_callback: MlCallback | None = None


def compress_content(
    content: str, hint: ContentHint | None = None, opts: CompressOptions | None = None
) -> CompressOutput:
    """A compact view of `content`, or `content` unchanged with the reason."""
    return route(CompressInput(content, hint), opts)


def route(input: CompressInput, opts: CompressOptions | None = None) -> CompressOutput:
    """`compress_content` for callers that know the command and its exit code."""
    hint = input.hint or ContentHint()
    call = ToolCall(
        "library",
        input.content,
        hint.source_tool or "shell",
        input.command or (shlex.join(input.argv) if input.argv else None),
        input.exit_code,
        original_bytes=input.original_bytes,
    )
    hint = hint.replace(explicit=input.kind or hint.explicit)
    asked = Asked(opts or CompressOptions(), _ml_callback, hint, ledger=False)
    return pipeline.run(call, policies.decide(call, asked))


def compress_tool_result(
    output: str,
    tool: str,
    arguments: Mapping[str, object] | None = None,
    *,
    exit_code: int | None = None,
    cwd: str | None = None,
    session: str | None = None,
    retrieval_tool: str | None = None,
) -> CompressOutput:
    """What a hook would make of `output`, which `tool` returned for `arguments`.

    Equal values of `session` promise that the model still has the earlier results. The footer names
    `retrieval_tool`, or else the shell command. Safe in any thread. A fault gives `output` back.
    """
    if not isinstance(output, str):
        raise TypeError(f"output must be the text for the model, not {type(output).__name__}")
    inputs, reader = dict(arguments or {}), Reader(session, retrieval_tool=retrieval_tool)
    call = payloads.tool_call("library", tool, inputs, cwd, Flags())
    call = call.replace(output=output, exit_code=exit_code, reader=reader)
    if tool == retrieval_tool:
        call = call.replace(asked_token=payloads.token_in(inputs))
    return pipeline.process(call, may_interrupt=False)


def age(
    messages: Sequence[_Message],
    *,
    retrieval_tool: str | None = None,
    cwd: str | None = None,
    session: str | None = None,
    writes: bool = True,
) -> list[_Message]:
    """A new list in which old tool results are stubs that say how to get them back.

    `messages` is for Anthropic's Messages, or OpenAI's Chat Completions or Responses, and is left
    alone. With `writes`, long texts that the model wrote into files go too: see `refusal`. A fault
    gives the same messages back. Raises TypeError or ValueError for what is not a conversation.
    """
    history = formats.read(messages)
    agent = _agent(cwd).replace(session=session, retrieval_tool=retrieval_tool, ages_writes=writes)
    return history.aged(conversation.age(history.messages, agent))


def refusal(
    messages: Sequence[Any], tool: str, arguments: Mapping[str, object] | str
) -> str | None:
    """What to tell the model in place of running this call in an aged conversation, or None.

    A call is refused if it would copy a stub into a file. It is refused once if it would replace
    a file whose text the model now has only as a stub. `arguments` may be OpenAI's JSON text.
    """
    history = formats.read(messages)
    conversation.renew(texts_of(history.messages))
    inputs = parsed(arguments)[0] if isinstance(arguments, str) else dict(arguments)
    return conversation.refusal(history.messages, _agent(None), tool, inputs)


def _agent(cwd: str | None) -> conversation.Agent:
    def call_of(tool: str, arguments: Mapping[str, object]) -> ToolCall:
        return payloads.tool_call("library", tool, dict(arguments), cwd, Flags())

    return conversation.Agent("library", call_of, cwd)


def detect_only(content: str, hint: ContentHint | None = None) -> ContentKind:
    """The kind that `content` would be taken for."""
    return detect.detect(content, hint or ContentHint())


def retrieve(
    token: str,
    *,
    lines: str | None = None,
    path: str | None = None,
    grep: str | None = None,
    chars: str | None = None,
) -> str:
    """The exact original, or the part that the same flags of `tinyjuice retrieve` name.

    Raises ValueError for a malformed token or part, and LookupError for one that is not there.
    """
    return retrieval.take(store.get(token), lines=lines, path=path, grep=grep, chars=chars)


def set_ml_callback(callback: MlCallback | None) -> None:
    """Install a function, sync or async, that shortens plain text when `ml_text_enabled`."""
    global _ml_callback
    _ml_callback = callback
