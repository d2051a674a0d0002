"""What the policy decides about one call, and what a caller may ask for beyond it."""

from tinyjuice.base.record import Record
from tinyjuice.base.types import CompressOptions, ContentHint, MlCallback


class Asked(Record):
    """What the library or a typed command asks for. A hook asks for nothing."""

    # Options that stand in for the whole policy, so that no policy file is read.
    options: CompressOptions | None = None
    ml_callback: MlCallback | None = None
    # The caller's description of the content, in place of one made from the call.
    hint: ContentHint | None = None
    # A rule's id, to use that rule whatever the command is.
    classifier: str | None = None
    outline_code: bool = False
    lossless: bool = False
    ledger: bool = True


class Verdict(Record):
    """One of the four classes below. These fields hold for each of them."""

    # Why the output stays as it is or, for `Compact`, why it need not.
    reason: str
    # `ccr_enabled` is false if the original may not be stored, for whatever reason.
    options: CompressOptions
    hint: ContentHint
    budget: int
    # Fold only: the view has no gap.
    lossless: bool
    # Whether lines that the model already has may become references.
    repeats: bool
    # Whether later results may refer back to this one.
    remembered: bool
    # Whether the call may be entered in the ledger.
    ledger: bool
    # False where the user's policy says `store = true`, and so has secrets stored too.
    masks_secrets: bool


class Raw(Verdict):
    """The output stays as it is."""


class Read(Verdict):
    """The output is a file's text, and changes only as docs/reads.md allows."""

    # Whether a long file that is read whole may become an outline.
    outlines: bool


class Mixed(Verdict):
    """The call reads or lists, and also runs something. Only a known tool's report may change."""

    # The lines, counted from 0, that come from the files that were read.
    exact_lines: frozenset[int]


class Compact(Verdict):
    """The output may become a view."""

    classifier: str | None
    ml_callback: MlCallback | str | None
