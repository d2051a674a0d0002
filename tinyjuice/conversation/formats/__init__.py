"""Reads Anthropic's Messages and OpenAI's Chat Completions and Responses, for the library."""

from typing import Any

from tinyjuice.conversation.formats.history import History, field, text_of

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
# The types of the Responses API's items have an underscore, but for these and "message".
_ONE_WORD_ITEMS = ("reasoning", "compaction", "program")
# Anthropic's blocks, which may have been appended without their message.
_BLOCKS = ("tool_use", "tool_result", "redacted_thinking")


def read(messages: object) -> History:
    """Raises TypeError or ValueError, naming the message, for what is not a conversation."""
    if not isinstance(messages, list | tuple):
        raise TypeError(f"messages must be a list of messages, not {type(messages).__name__}")
    history = History(messages)
    for at, item in enumerate(messages):
        try:
            _read_item(history, at, item)
        except (TypeError, ValueError) as error:
            said = f"messages[{at}] is not a message of Anthropic's or OpenAI's API: {error}"
            raise type(error)(said) from None
    return history


def _read_item(history: History, at: int, item: Any) -> None:
    """Each item shows its own format, so none has to be guessed for the list."""
    if not isinstance(item, dict) and not hasattr(item, "model_copy"):
        raise TypeError(f"it is a {type(item).__name__}, not a dict or an object of their SDKs")
    role, kind, content = (field(item, name) for name in ("role", "type", "content"))
    if kind in _ONE_WORD_ITEMS or ("_" in str(kind) and kind not in _BLOCKS):
        _read_responses_item(history, at, item)
    elif role not in _ROLES:
        raise ValueError(f"its role is {role!r}" if role else "it has no role")
    elif role == "tool":
        history.result(field(item, "tool_call_id"), content, (at, "content"))
    elif isinstance(content, list | tuple):
        history.say(role, text_of(content))
        _read_anthropic_blocks(history, at, content)
    elif isinstance(content, str) or (content is None and role == "assistant"):
        history.say(role, content or "")
    else:
        raise TypeError(f"its content is {type(content).__name__}, not text or a list of blocks")
    for index, call in enumerate(field(item, "tool_calls") or ()):
        kind, key = ("custom", "input") if field(call, "custom") else ("function", "arguments")
        name, arguments = field(field(call, kind), "name"), field(field(call, kind), key)
        history.call(field(call, "id"), name, arguments, (at, "tool_calls", index, kind, key))


def _read_anthropic_blocks(history: History, at: int, blocks: Any) -> None:
    for index, block in enumerate(blocks):
        kind, place = field(block, "type"), (at, "content", index)
        if not isinstance(kind, str):
            raise ValueError(f"block {index} of its content has no type")
        if kind == "tool_use":
            id, name, arguments = (field(block, key) for key in ("id", "name", "input"))
            history.call(id, name, arguments, (*place, "input"))
        elif kind == "tool_result":
            id, is_error = field(block, "tool_use_id"), bool(field(block, "is_error"))
            history.result(id, field(block, "content"), (*place, "content"), is_error)
        elif kind in ("thinking", "redacted_thinking"):
            history.reasoning.append(place)


def _read_responses_item(history: History, at: int, item: Any) -> None:
    """Reasoning stays: a call's id is refused without it, and OpenAI drops what an edit voids."""
    kind, id = field(item, "type"), field(item, "call_id")
    if kind in ("function_call", "custom_tool_call"):
        key = "arguments" if kind == "function_call" else "input"
        history.call(id, field(item, "name"), field(item, key), (at, key))
    elif kind in ("function_call_output", "custom_tool_call_output"):
        history.result(id, field(item, "output"), (at, "output"))
    elif kind in ("shell_call", "local_shell_call"):
        action = field(item, "action")
        arguments = {key: field(action, key) for key in ("command", "commands")}
        history.call(id, "shell", arguments, (at, "action"))
    elif kind == "local_shell_call_output":
        history.result(id or field(item, "id"), field(item, "output"), (at, "output"))
    elif kind == "shell_call_output":
        history.shell_result(id, field(item, "output") or (), (at, "output"))
