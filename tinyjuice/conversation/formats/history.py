"""A provider's list of messages, read as `Message`s, with the way back for each call and result."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from tinyjuice.conversation.model import Arguments, Call, Message, Outcome, Result
from tinyjuice.conversation.stubs import is_stub

# The keys and indexes that lead from the list to one value.
Place = tuple[str | int, ...]
_TEXT_BLOCKS = ("text", "input_text", "output_text")
# A custom tool's input is one text, which stands under this key in `Call.arguments`.
_FREE_TEXT = "input"


class History:
    def __init__(self, items: Sequence[Any]) -> None:
        self._items = items
        self.messages: list[Message] = []
        # Signed reasoning, which an edit before it would void.
        self.reasoning: list[Place] = []
        self._arguments: dict[str, tuple[Place, Callable[[Arguments], object]]] = {}
        self._results: dict[str, tuple[Place, Callable[[str], object]]] = {}
        # Some servers number calls afresh in each reply, so ours are named by their place.
        self._unanswered: dict[str, list[str]] = defaultdict(list)

    def say(self, role: str, text: str) -> None:
        self.messages.append(Message(role, text))

    def call(self, id: object, tool: object, arguments: Any, place: Place) -> None:
        """`arguments` is a dict, a dict in JSON, or a custom tool's text."""
        if not isinstance(id, str) or not isinstance(tool, str):
            raise ValueError("a tool call lacks its id or its name")
        spell: Callable[[Arguments], object] = _renamed
        if isinstance(arguments, str):
            arguments, spell = parsed(arguments)
        name = str(place)
        self._unanswered[id].append(name)
        self._arguments[name] = place, spell
        call = Call(name, tool, arguments if isinstance(arguments, dict) else {})
        self.messages.append(Message("assistant", calls=(call,)))

    def result(self, id: object, content: Any, place: Place, is_error: bool = False) -> None:
        """`content` is a string or a list of blocks."""
        name = self._answer(id, place, lambda stub: _like(content, stub))
        is_text = isinstance(content, str) or (
            isinstance(content, list | tuple) and all(map(is_text_block, content))
        )
        result = Result(name, text_of(content), is_error, is_text)
        self.messages.append(Message("user", results=(result,)))

    def shell_result(self, id: object, runs: Sequence[Any], place: Place) -> None:
        """OpenAI's shell tool answers each command apart. The stub goes in the first answer."""

        def spell(stub: str) -> object:
            return [
                _changed(run, {("stdout",): "" if at else stub, ("stderr",): ""})
                for at, run in enumerate(runs)
            ]

        streams = (field(run, name) for run in runs for name in ("stdout", "stderr"))
        codes = (field(field(run, "outcome"), "exit_code") for run in runs)
        name, text = self._answer(id, place, spell), "\n".join(filter(None, streams))
        result = Result(name, text, exit_code=next(filter(None, codes), None))
        self.messages.append(Message("user", results=(result,)))

    def _answer(self, id: object, place: Place, spell: Callable[[str], object]) -> str:
        if not isinstance(id, str):
            raise ValueError("a tool result lacks the id of its call")
        waiting = self._unanswered.pop(id, [])
        # With two calls waiting under one id, we cannot tell what made this result.
        name = waiting[0] if len(waiting) == 1 else str(place)
        self._results[name] = place, spell
        return name

    def aged(self, outcome: Outcome) -> list[Any]:
        """A new list. What does not change is shared with the old one."""
        changes = {}
        for name, stub in outcome.results.items():
            place, spell_result = self._results[name]
            changes[place] = spell_result(stub)
        for name, arguments in outcome.arguments.items():
            place, spell = self._arguments[name]
            changes[place] = spell(arguments)
        if not changes:
            return list(self._items)
        items = _changed(list(self._items), changes | dict.fromkeys(self.reasoning, _REMOVED))
        emptied = {place[0] for place in self.reasoning}
        return [
            item for at, item in enumerate(items) if at not in emptied or field(item, "content")
        ]


_REMOVED = object()


def field(value: Any, name: str) -> Any:
    """Users append dicts and the SDKs' objects alike."""
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)


def is_text_block(block: object) -> bool:
    return field(block, "type") in _TEXT_BLOCKS and isinstance(field(block, "text"), str)


def text_of(content: object) -> str:
    if isinstance(content, list | tuple):
        return "\n".join(field(block, "text") for block in content if is_text_block(block))
    return content if isinstance(content, str) else ""


def parsed(arguments: str) -> tuple[Arguments, Callable[[Arguments], object]]:
    """Arguments that came as text, and how to write changed ones in the same form."""
    try:
        value = json.loads(arguments)
    except (ValueError, RecursionError):
        value = None
    if isinstance(value, dict):
        return value, lambda new: json.dumps(_renamed(new), ensure_ascii=False)
    return {_FREE_TEXT: arguments}, lambda new: new[_FREE_TEXT]


def _renamed(value: object) -> object:
    """A stub stands under `aged_KEY`, so a model that imitates the call lacks a required argument.

    The library cannot know that its caller asks `refusal` before running a tool.
    """
    if isinstance(value, list):
        return list(map(_renamed, value))
    if not isinstance(value, dict):
        return value
    renamed = {}
    for key, item in value.items():
        is_aged = isinstance(item, str) and is_stub(item)
        renamed[f"aged_{key.removeprefix('aged_')}" if is_aged else key] = _renamed(item)
    return renamed


def _like(content: Any, stub: str) -> object:
    """The stub in the content's own form. One block's mark for the cache is kept."""
    if isinstance(content, str):
        return stub
    marked = next((one for one in content if field(one, "cache_control")), content[-1])
    block = {"type": field(marked, "type"), "text": stub}
    mark = field(marked, "cache_control")
    return [block | {"cache_control": mark} if mark else block]


def _changed(value: Any, changes: dict[Place, object]) -> Any:
    """A copy of `value` along the given places only."""
    if () in changes:
        return changes[()]
    steps: dict[Any, dict[Place, object]] = defaultdict(dict)
    for place, new in changes.items():
        steps[place[0]][place[1:]] = new
    if isinstance(value, list | tuple):
        items = (_changed(one, steps[at]) if at in steps else one for at, one in enumerate(value))
        return [item for item in items if item is not _REMOVED]
    update = {name: _changed(field(value, name), inner) for name, inner in steps.items()}
    return value | update if isinstance(value, dict) else value.model_copy(update=update)
