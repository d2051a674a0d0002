"""What happened in a model's context, in the terms that all transcripts share."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Called:
    typed: str


@dataclass(frozen=True)
class Returned:
    # The same in a forked conversation's copy of this result.
    identity: str
    # Without its output.
    call: ToolCall
    # All that the model got.
    shown: str
    # What our hook would have sent down the pipeline: one call, one for each MCP block, or none.
    hooked: tuple[ToolCall, ...] = ()
    # What the model would get along with their views.
    beside: str = ""
    obstacle: Obstacle | None = None


@dataclass(frozen=True)
class Compacted:
    pass


Event = Heard | Called | Returned | Compacted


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
