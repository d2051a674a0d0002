"""One finished tool call, in the terms that all hosts share."""

from collections.abc import Callable

from tinyjuice.record import Record


class ToolCall(Record):
    host: str
    output: str
    # "shell", "read", "grep", "glob", or the host's own name for any other tool.
    tool: str = "shell"
    command: str | None = None
    exit_code: int | None = None
    cwd: str | None = None
    path: str | None = None
    mime: str | None = None
    query: str | None = None
    # Names one model context: calls with equal values still have each other's results.
    context: str | None = None
    # The host's cap on a view, footer included.
    max_chars: int | None = None
    # What the host sends to its model without us, where that is not the whole output.
    host_shows: str | None = None
    # How the footer spells this program, already quoted for the host's shell.
    program: str = "tinyjuice"
    # Whether the host can take a view, where a number of characters does not settle it.
    fits: Callable[[str], bool] | None = None
