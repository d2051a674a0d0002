"""A conversation in the terms that all hosts and providers share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum

from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record

Arguments = Mapping[str, object]


class Call(Record):
    id: str
    # The host's own name for the tool, and its input.
    tool: str
    arguments: Arguments


class Result(Record):
    # The id of its call.
    id: str
    text: str
    is_error: bool = False
    # False if it also holds an image or any other block that a stub could not stand for.
    is_text: bool = True
    exit_code: int | None = None


class Message(Record):
    # "assistant" for the model. Reasoning is left out.
    role: str
    text: str = ""
    calls: Sequence[Call] = ()
    results: Sequence[Result] = ()


class Agent(Record):
    """Whose conversation it is, and how it gets an original back."""

    host: str
    # How the host's hook describes a call of a tool with these arguments.
    call_of: Callable[[str, Arguments], ToolCall]
    cwd: str | None = None
    # Whose memory of repeats to clear. With None, that of every session is cleared.
    session: str | None = None
    program: str = "tinyjuice"
    retrieval_tool: str | None = None
    can_retrieve: bool = True
    # Whether the host can replace a call's arguments, and asks `refusal` before a tool runs.
    ages_writes: bool = False


class Moment(StrEnum):
    ASKED = "asked"
    # The provider's cache has expired, so an edit costs nothing more.
    COLD = "cold"
    # The host is about to summarise.
    FULL = "full"


class Outcome(Record):
    # One sentence for the user.
    message: str
    # By call id: the stub for a result, and the whole new input of a write.
    results: Mapping[str, str] = {}
    arguments: Mapping[str, Arguments] = {}
    # Estimated tokens: what the stubs free, and the conversation's size before.
    freed: int = 0
    size: int = 0
    # Whether that is enough to age at `Moment.COLD`.
    is_worthwhile: bool = False

    @property
    def applied(self) -> bool:
        return bool(self.results or self.arguments)


def strings_in(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a tool's input, with the key that it is under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield from strings_in(item, str(name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item, key)


def with_strings(value: object, changes: Mapping[str, str]) -> object:
    """A copy of a tool's input in which some strings are replaced."""
    if isinstance(value, Mapping):
        return {name: with_strings(item, changes) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_strings(item, changes) for item in value]
    return changes.get(value, value) if isinstance(value, str) else value


def texts_of(messages: Sequence[Message]) -> Iterator[str]:
    """All that the model reads."""
    for message in messages:
        yield message.text
        yield from (text for call in message.calls for _, text in strings_in(call.arguments))
        yield from (result.text for result in message.results)
