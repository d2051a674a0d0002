"""What happened in a model's context, in the terms that all transcripts share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tinyjuice.base.call import ToolCall


class Obstacle(StrEnum):
    """Why no saving is claimed for a result of a tool that does have a hook."""

    FAILED_COMMAND = "failed-command"
    SCRIPT_CALL = "script-call"
    NO_EXIT_CODE = "no-exit-code"
    OUTPUT_LOST = "output-lost"
    ALREADY_A_VIEW = "already-a-view"
    POLICY_OFF = "policy-off"
    FAULT = "fault"


@dataclass(frozen=True)
class Heard:
    """Text that reached the model from outside its tools."""

    text: str
    # Whether it is the host's own instructions, which count with the system prompt.
    is_system: bool = False


@dataclass(frozen=True)
class Requested:
    """The model was sent all that came before. Its reply follows."""

    # Whether this host can age a conversation.
    can_age: bool = False


@dataclass(frozen=True)
class Billed:
    """The recorded usage of the latest request. A later one for the same request replaces it."""

    # The same in a forked conversation's copy of this request.
    identity: str
    # Input tokens: read from the cache, written to it for five minutes and for an hour, and others.
    cached: int
    written: int
    written_for_an_hour: int
    plain: int
    output: int

    def __post_init__(self) -> None:
        counts = list(vars(self).values())[1:]
        if not all(type(count) is int and 0 <= count < 10**9 for count in counts):
            raise ValueError("not counts of tokens")

    @property
    def sent(self) -> int:
        return self.cached + self.written + self.written_for_an_hour + self.plain


@dataclass(frozen=True)
class Said:
    """The model's own words."""

    text: str


@dataclass(frozen=True)
class Called:
    # Every string in the call's input.
    typed: str


@dataclass(frozen=True)
class Returned:
    # The same in a forked conversation's copy of this result.
    identity: str
    # Without its output.
    call: ToolCall
    # All that the model got.
    shown: str
    # What our hook would have given the engine: one call, one for each MCP block, or none.
    hooked: tuple[ToolCall, ...] = ()
    # The host's own notes, which the model would get along with the views of those.
    beside: str = ""
    obstacle: Obstacle | None = None
    # This result as the hooks of the profile `max` would have it, if that differs.
    under_max: "Returned | None" = None
    arguments: Mapping[str, object] = field(default_factory=dict)
    is_error: bool = False
    # False if it also held an image or another block that is not text.
    is_text: bool = True
    # The MCP server whose tool it was, where the tool's name is not `mcp__SERVER__TOOL`.
    server: str = ""


@dataclass(frozen=True)
class Compacted:
    """The model lost its earlier results: to a summary, a rewind or the host's own pruning."""

    is_summary: bool = False


Event = Heard | Requested | Billed | Said | Called | Returned | Compacted


def texts_of(content: object) -> tuple[str, ...]:
    """A message's content is a string or a list of blocks, of which some hold text."""
    if not isinstance(content, list):
        return (content,) if isinstance(content, str) else ()
    return tuple(block["text"] for block in content if isinstance(block.get("text"), str))


def typed_in(inputs: object) -> str:
    """Every string in a tool's input."""
    if isinstance(inputs, dict):
        inputs = list(inputs.values())
    if isinstance(inputs, list):
        return "\n".join(map(typed_in, inputs))
    return inputs if isinstance(inputs, str) else ""


def is_all_text(content: object) -> bool:
    return not isinstance(content, list) or len(texts_of(content)) == len(content)
