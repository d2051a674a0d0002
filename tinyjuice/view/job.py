"""What a compressor or a rule is given to work on."""

from typing import Self

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.base.types import CompressOptions, ContentHint
from tinyjuice.shell import reach
from tinyjuice.view import literal

DEFAULT_BUDGET = 3000
# Where a cut loses more than usual, a view may fill several budgets before it is cut.
# Every line of a report is something to fix, and in unknown text any line may matter.
REPORT_BUDGET_FACTOR = 2
# A top-level folder that an overview does not name seems not to exist.
OVERVIEW_BUDGET_FACTOR = 3
# Prose has no redundant lines, so every cut loses something.
PROSE_BUDGET_FACTOR = 4


class Job(Record):
    # The original, untouched.
    text: str
    # Its lines as a terminal would show them, one for one, but for the literal ones.
    lines: list[str]
    # The lines that must keep even their invisible characters. See `literal.py`.
    literal: frozenset[int] = frozenset()
    hint: ContentHint = ContentHint()
    command: str | None = None
    # As the host gave it. To learn how the command ended, ask `status` or `may_have_failed`.
    exit_code: int | None = None
    # Tokens past which a view is ranked and cut.
    budget: int = DEFAULT_BUDGET
    # Characters that the body must fit. `finish` enforces it; a compressor may plan for it.
    max_chars: int | None = None
    options: CompressOptions = CompressOptions()

    @classmethod
    def of(cls, text: str, hint: ContentHint | None = None, command: str | None = None) -> Self:
        hint = hint or ContentHint()
        patterns = [hint.query] if hint.query else shell.read(command or "").patterns
        return cls(text, *literal.read(text, patterns), hint, command)

    def part(self, span: range) -> Self:
        """The job for a stretch of the lines, with its share of the host's cap."""
        lines = self.lines[span.start : span.stop]
        text = "\n".join(lines)
        return self.replace(
            text=text,
            lines=lines,
            literal=frozenset(at - span.start for at in span if at in self.literal),
            max_chars=self.max_chars and self.max_chars * max(len(text), 1) // len(self.text),
        )

    @property
    def status(self) -> int | None:
        """The exit code, or None where it says nothing, as the 0 of `make | tail` does."""
        is_hidden = self.exit_code == 0 and reach.of(self.command or "").hides_status
        return None if is_hidden else self.exit_code

    @property
    def may_have_failed(self) -> bool:
        """Whether the command failed, or did some work and its status is unknown."""
        if self.exit_code is None:
            return any(stage.does_work for stage in reach.of(self.command or "").stages)
        return self.status != 0

    @property
    def reading(self) -> shell.ParsedCommand:
        """What the command runs. Without a command it runs nothing."""
        return shell.read(self.command or "")
