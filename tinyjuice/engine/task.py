"""One call on its way through the engine."""

from collections.abc import Callable

from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.base.text import split_lines
from tinyjuice.engine.repeats import Name
from tinyjuice.policies.secrecy.masking import Masked
from tinyjuice.policies.verdict import Verdict
from tinyjuice.storage.memory import Memory


class Task(Record):
    call: ToolCall
    verdict: Verdict
    # What this model was shown before, if its host lets us know.
    memory: Memory | None
    # What a later view calls this result when it refers to it.
    name: Name
    # Stores an original and returns its token.
    keep: Callable[[str], str]
    # What is stored in the original's place, if that holds secrets.
    masked: Masked | None = None

    @property
    def referable(self) -> Memory | None:
        """The memory, if this view may refer to it."""
        return self.memory if self.verdict.repeats else None

    @property
    def harmless_lines(self) -> frozenset[str] | None:
        """If the output holds secrets, the only lines that may be remembered.

        The checksum of any other line could give away a short password in it.
        """
        return frozenset(split_lines(self.masked.text)) if self.masked else None
