"""Keeps a stub out of files, and a model from overwriting a file that it no longer has."""

import contextlib
from collections.abc import Sequence

from tinyjuice.conversation import stubs
from tinyjuice.conversation.exchanges import Kind, describe, is_same_file, paired, replaces_file
from tinyjuice.conversation.model import Agent, Arguments, Message, strings_in, texts_of

_COPIED = (
    "Not run: this call copies an `[aged out` note. Such a note only stands for text that was taken"
    " out of this conversation. Write the real text; the note says how to get the old one back."
)
_UNSEEN = "Not written: the text of this file was aged out of this conversation"


def refusal(
    messages: Sequence[Message], agent: Agent, tool: str, arguments: Arguments
) -> str | None:
    """What to answer in place of running this call, or None if it may run."""
    with contextlib.suppress(Exception):  # a fault of ours must not stop the agent's tools
        call, kind, files = describe(tool, arguments, agent)
        if (kind is Kind.WRITE or call.command) and _copies_stub(arguments, kind is Kind.WRITE):
            return _COPIED
        is_replacement = kind is Kind.WRITE and files and replaces_file(tool, arguments)
        if is_replacement and _is_only_aged(files[0], messages, agent):
            return (
                f"{_UNSEEN}, and this call would replace all of it. Read {call.path} first, or edit"
                " a part of it. To replace it unread, repeat the call."
            )
    return None


def _copies_stub(arguments: Arguments, is_write: bool) -> bool:
    """An edit may take one out of a file. A model may also make up a note, with no token."""
    texts = [text for key, text in strings_in(arguments) if not key.startswith("old")]
    return any(
        stubs.holds_stub(text) or (is_write and text.lstrip().startswith(stubs.OPENING))
        for text in texts
    )


def _is_only_aged(file: str, messages: Sequence[Message], agent: Agent) -> bool:
    """Whether the model had this file's text, lost it to a stub, and has not been told so."""
    if not any(stubs.is_stub(text) for text in texts_of(messages)):
        return False
    for exchange in reversed(paired(messages, agent)):
        if not any(is_same_file(file, other) for other in exchange.files):
            continue
        result = exchange.result.text
        if exchange.kind is Kind.WRITE and _UNSEEN in result:
            return False
        if exchange.has_failed:
            continue
        shown = strings_in(result if exchange.kind is Kind.READ else exchange.call.arguments)
        if any(stubs.is_stub(text) for _, text in shown):
            return True
        if exchange.is_whole_file:
            return False
    return False
