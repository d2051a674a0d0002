"""What a gap calls the lines that it stands for, and why they may go."""

from enum import Enum


class HideReason(Enum):
    # A known format explains the whole line as a sign that all is well, so it is no failure.
    ROUTINE = "routine"
    # A known format explains the line as detail: a timing, a library's frame, a piece of advice.
    DETAIL = "detail"
    # Source or a stack that a failure quotes.
    QUOTED = "quoted"
    # A piece of a document, such as a diff's context. It is not searched for outliers.
    PROSE = "prose"
    # The user's own rule asks for it.
    ASKED = "asked"
    # The model has these lines already.
    SEEN = "seen"
    # There was no room.
    CUT = "cut"


# The reasons for which a line may go even under the budget, unless it is an outlier or was picked.
NOISE = (HideReason.ROUTINE, HideReason.DETAIL, HideReason.QUOTED)


class Label:
    """`many` and `one` follow a number of lines. `alone` replaces both in a gap with no other."""

    __slots__ = ("alone", "many", "one", "reason")

    def __init__(self, many: str, reason: HideReason, one: str = "", alone: str = "") -> None:
        self.many = many
        self.one = one or many.removesuffix("s")
        self.reason = reason
        self.alone = alone


class Reference(Label):
    """Lines that are the same as some which the model was shown."""

    __slots__ = ("above", "checksums", "shown_at")

    def __init__(
        self, what: str, target: str, checksums: dict[int, int], above: dict[int, int] | None = None
    ) -> None:
        """`what` is `lines` or, in a diff, which lines: `added lines`.

        For each line that it covers, `checksums` has its twin's in an earlier result, or `above`
        has its twin's index in this one.
        """
        super().__init__(
            f"{what} same as {target}", HideReason.SEEN, f"{what[:-1]} same as {target}"
        )
        # When the earlier result was shown.
        self.shown_at: float | None = None
        self.checksums = checksums
        self.above = above or {}


CUT = Label("lines", HideReason.CUT)
CUT_FAILURES = Label("failure lines", HideReason.CUT)
CUT_OUTLIERS = Label("unusual lines", HideReason.CUT)
CUT_HEADINGS = Label("headings", HideReason.CUT)
# Lines that belong to their labelled neighbours, such as the announcement of a test that passed.
OTHER = Label("lines", HideReason.DETAIL)
