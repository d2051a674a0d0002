"""One failed test as a format reads it: its title, its evidence, and the lines that may go."""

from collections.abc import Iterable

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_FURTHER = Label("lines of further failures", HideReason.CUT, "line of a further failure")
# Printed output up to this size is evidence like any other.
_OUTPUT_LINES, _OUTPUT_CHARS = 12, 1_200
# No view has room for more failures than this, so further ones are not worth reading.
MOST_READ = 1_000


class Failure:
    def __init__(self, sheet: Sheet, head: Iterable[int], name: str, title: str = "") -> None:
        self._sheet = sheet
        self.name = name
        self.head = list(head)
        self.title = self._worded(self.head, title)
        # The evidence, in parts that make sense alone: a message, a frame. Each has its lines.
        self.parts: list[tuple[str, list[int]]] = []
        # What failures are grouped by: the message, where it was raised, or its first part.
        self.message = self.site = self.opening = ""
        # The parts that only say where: they differ from test to test even if the cause does not.
        self.places: set[str] = set()
        # Whether it has a kind of line that no earlier failure has, and whether that is an error.
        self.has_news = self.has_new_error = False
        # Quoted source and other people's frames.
        self.details: list[int] = []
        # What the test printed, if that is too much to be a part.
        self.output: list[int] = []
        # Rows elsewhere that say no more than that this test failed.
        self.rows: list[int] = []
        # A line elsewhere that names the test better, and the title to make of it.
        self.alias: tuple[int, str] | None = None
        self._claim(self.head)
        sheet.failures_met += 1
        self.is_skimmed = sheet.failures_met > MOST_READ

    def skim(self, body: range) -> None:
        """Leave the lines as they are, to be cut but for those that say something new."""
        self._sheet.claimed[body.start : body.stop] = b"\1" * len(body)
        self._sheet.set_aside(body, _FURTHER, self.head[0], Rank.FILLER)

    def put_under(self, index: int) -> None:
        """Make the line above, such as its file's name, a part of the title."""
        self.head.insert(0, index)
        self.title = f"{self._sheet.shown(index)}\n{self.title}"
        self._claim([index])

    def add(self, lines: Iterable[int], text: str = "") -> str:
        indexes = list(lines)
        if indexes:
            text = self._worded(indexes, text)
            self.parts.append((text, indexes))
            self._claim(indexes)
        return text

    def add_place(self, lines: Iterable[int], text: str = "") -> str:
        """A frame, or the statement that failed."""
        self.places.add(text := self.add(lines, text))
        return text

    def add_message(self, opening: Iterable[int], rest: Iterable[int] = ()) -> None:
        self.opening = self.add(opening)
        self.message = self.opening + self.add(rest)

    def add_quoted(self, text: str) -> str:
        """Evidence that stands on the title's own line."""
        self.parts.append((text, []))
        return text

    def add_again(self, lines: Iterable[int]) -> None:
        """Lines that say nothing but what the parts so far have said."""
        indexes = list(lines)
        if indexes:
            self.parts[-1][1].extend(indexes)
            self._claim(indexes)

    def add_details(self, lines: Iterable[int]) -> None:
        indexes = [index for index in lines if self._sheet.lines[index]]
        self.details += indexes
        self._claim(indexes)

    def add_output(self, lines: Iterable[int]) -> None:
        indexes = [index for index in lines if self._sheet.lines[index]]
        size = sum(len(self._sheet.lines[index]) for index in indexes)
        if len(indexes) <= _OUTPUT_LINES and size <= _OUTPUT_CHARS:
            self.add(indexes)
        else:
            self.output += indexes

    def texts(self) -> tuple[str, ...]:
        return tuple(text for text, _ in self.parts)

    def size(self) -> int:
        return len(self.title) + sum(map(len, self.texts()))

    def lines(self) -> list[int]:
        return [*self.head, *(index for _, indexes in self.parts for index in indexes)]

    def _worded(self, indexes: list[int], text: str) -> str:
        is_free = text and self._sheet.job.literal.isdisjoint(indexes)
        return text if is_free else "\n".join(map(self._sheet.shown, indexes))

    def _claim(self, indexes: list[int]) -> None:
        for index in indexes:
            self._sheet.claimed[index] = True
