"""One finished tool call and the model that will read it, in the terms that all hosts share."""

from collections.abc import Callable
from typing import Any, Self

from tinyjuice.base.record import Record


class Window(Record):
    """A read whose host numbers the lines, so that a view can only be one stretch of them."""

    # Whether the call named no range.
    is_asked_whole: bool
    # Of the whole file, as the host counts them.
    total_lines: int


class Reader(Record):
    """The model that gets a result: what its host lets through, and how it can retrieve."""

    # Names one model context: calls with equal values still have each other's results.
    context: str | None = None
    # Where the model may have lost some of those results: whether it has that of a `call_id`.
    still_has: Callable[[str], bool] | None = None
    # The host's cap on a view, footer included.
    max_chars: int | None = None
    # Whether the host can take a view, where a number of characters does not settle it.
    fits: Callable[[str], bool] | None = None
    # What the host sends to its model without us. None stands for all that fits `max_chars`.
    host_shows: str | None = None
    # Whether a read that the host cuts is best left to it, with a note beside it that gives the
    # missing line ranges. The note is only our own words, so it may arrive in any role.
    takes_note: bool = False
    # Whether a view reaches the model through a file. Output that is not for the disk gets none.
    takes_file: bool = False
    # False if this reader has no way to an original. Its views are lossless and have no footer.
    can_retrieve: bool = True
    # How the footer spells this program, already quoted for the host's shell.
    program: str = "tinyjuice"
    # A tool that gives originals back, for the footer to name in place of that program.
    retrieval_tool: str | None = None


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
    # The host's id of this tool call, where it gives one.
    call_id: str | None = None
    # The host's id of the conversation, by which the ledger can tell what was saved in it.
    session: str | None = None
    # The token in the arguments, if this is a call of a tool that gives originals back.
    asked_token: str | None = None
    # Set for a host's own tool for reading files. `output` then has the host's line numbers.
    window: Window | None = None
    # Whether the host lost the middle of the output before we got it.
    has_hole: bool = False
    # The size to report, if it is not that of `output`.
    original_bytes: int | None = None
    reader: Reader = Reader()

    def with_reader(self, **changes: Any) -> Self:
        """A copy with some fields of its `Reader` changed."""
        return self.replace(reader=self.reader.replace(**changes))

    def with_output(self, output: str, **reader_changes: Any) -> Self:
        """A copy with its output, and with the fields of its `Reader` that depend on that."""
        return self.replace(output=output, reader=self.reader.replace(**reader_changes))

    @property
    def content_path(self) -> str:
        """The file that the output is from. A search's path says only where it looked."""
        return "" if self.tool in ("grep", "glob") else self.path or ""

    @property
    def is_shown_whole(self) -> bool:
        """Whether the model gets all of the output if we leave it alone."""
        if self.reader.host_shows is not None:
            return self.reader.host_shows == self.output
        return self.reader.max_chars is None or len(self.output) <= self.reader.max_chars


def words_of(name: str) -> set[str]:
    """The words of a tool's name, as in `getFile`, `get_file` or `get-file`, in lower case."""
    spaced = "".join(
        f" {char}" if char.isupper() and before.islower() else char if char.isalnum() else " "
        for before, char in zip(f" {name}", name, strict=False)
    )
    return set(spaced.lower().split())
