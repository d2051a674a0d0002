"""One finished tool call, in the terms that all hosts share."""

from collections.abc import Callable

from tinyjuice.base.record import Record


class Window(Record):
    """A read whose host numbers the lines, so that a view can only be one stretch of them."""

    # Whether the call named no range.
    is_asked_whole: bool
    # Of the whole file, as the host counts them.
    total_lines: int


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
    # Where the model may have lost some of those results: whether it has that of a `call_id`.
    still_has: Callable[[str], bool] | None = None
    # The host's cap on a view, footer included.
    max_chars: int | None = None
    # What the host sends to its model without us. None stands for all that fits `max_chars`.
    host_shows: str | None = None
    # How the footer spells this program, already quoted for the host's shell.
    program: str = "tinyjuice"
    # A tool that gives originals back, for the footer to name in place of that program.
    retrieval_tool: str | None = None
    # The token in the arguments, if this is a call of such a tool.
    asked_token: str | None = None
    # False if this reader has no way to an original. Its views are lossless and have no footer.
    can_retrieve: bool = True
    # The host's id of this tool call, where it gives one.
    call_id: str | None = None
    # Whether the host can take a view, where a number of characters does not settle it.
    fits: Callable[[str], bool] | None = None
    # Set for a host's own tool for reading files. `output` then has the host's line numbers.
    window: Window | None = None
    # Whether a read that the host cuts is best left to it, with a note of ours beside it.
    takes_note: bool = False
    # Whether the host lost the middle of the output before we got it.
    has_hole: bool = False

    @property
    def is_shown_whole(self) -> bool:
        """Whether the model gets all of the output if we leave it alone."""
        if self.host_shows is not None:
            return self.host_shows == self.output
        return self.max_chars is None or len(self.output) <= self.max_chars
