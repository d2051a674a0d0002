"""What a compressor or a rule is given to work on."""

from collections.abc import Awaitable, Callable

from tinyjuice.record import Record
from tinyjuice.types import ContentHint

DEFAULT_BUDGET = 3000

MlCallback = Callable[[str], str | Awaitable[str | None] | None]


class Job(Record):
    # The original, untouched.
    text: str
    # Its lines as a terminal would show them (see `text.visible_lines`), one for one.
    lines: list[str]
    hint: ContentHint = ContentHint()
    command: str | None = None
    exit_code: int | None = None
    # Tokens past which a view is ranked and cut.
    budget: int = DEFAULT_BUDGET
    # Characters that the body must fit. The renderer enforces it; a compressor may plan for it.
    max_chars: int | None = None
