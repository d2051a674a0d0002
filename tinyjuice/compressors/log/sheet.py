"""A draft under way, and which of its lines a pass has already dealt with."""

from collections.abc import Iterable

from tinyjuice.view import failures, markers, tokens
from tinyjuice.view.draft import Clip, Draft, Rank
from tinyjuice.view.job import Job

# Patterns see no more of a line than this much of its start and of its end.
_SEEN_CHARS = 1_000
_TAIL_CHARS = 150
_KIND_CHARS = 80
# A runner's totals are among the last lines of its output.
_CLOSING_LINES = 30

SOURCE = markers.uncounted("source")
DETAILS = markers.uncounted("details")
# Opens a list of the other places or tests that a message was printed for.
ALSO = "  [also] "
MORE_FAILURES = "more failure lines"
SIMILAR = "similar lines"
FETCH = "download lines"
INSTALL = "install steps"
BUILD = "build steps"
SET_UP = "set-up lines"
# Lines that matter only when something goes wrong right after them.
ROUTINE = (SIMILAR, FETCH, INSTALL, SET_UP)

_LIBRARY_LIST = (
    "site-packages|dist-packages|node_modules|/lib/python|<frozen |\\Lib\\|/rustc/|/.cargo/"
    "|/.rustup/|/pkg/mod/|/gems/|/vendor/|/usr/include/|/c++/|/usr/lib/"
)
_LIBRARY_FOLDERS = _LIBRARY_LIST.split("|")
_FAILURE_WORDS = ("ERROR", "FAIL", "FATAL", "Error:", "error:", "Exception")


def is_library(place: str) -> bool:
    """Tests are the project's own even where they run from its installed copy."""
    return any(map(place.__contains__, _LIBRARY_FOLDERS)) and "/test_" not in place


def kind_of(line: str) -> bytes:
    """What lines have in common when they differ only in their numbers."""
    return line.encode("utf-8", "replace").translate(None, b"0123456789 ")[:_KIND_CHARS]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_underline(line: str) -> bool:
    """Whether a line only points at part of the one above it."""
    return ("^" in line or "~" in line) and not line.strip(" \t^~|-.")


class Sheet:
    def __init__(self, job: Job, lines: list[str], is_ci: bool = False) -> None:
        """`lines` are the job's, one for one, less any prefix that says nothing."""
        self.draft = Draft("log", job.lines)
        if "\r" in job.text and any("\r" in line for line in lines):
            lines = [_last_frame(line) if "\r" in line else line for line in lines]
            self.draft.lossy = True
        lines = [line.rstrip() for line in lines]
        lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
        self.draft.shown = list(lines)
        self.lines = [line if len(line) <= _SEEN_CHARS else _both_ends(line) for line in lines]
        self._text = "\n".join(self.lines)
        self.command = job.command or ""
        self.budget = job.budget
        self.claimed = bytearray(len(lines))
        # Log records that stay as they are: known, but still open to later passes.
        self.records = 0
        self.is_ci = is_ci
        self.is_lint_run = False
        closing = [line.lower() for line in self.lines[-_CLOSING_LINES:]]
        self.is_test_run = (
            is_ci
            or any(" passed in " in line or line.startswith("fail\t") for line in closing)
            or any(map(_is_test_totals, self.lines[-_CLOSING_LINES:]))
        )

    def has(self, *marks: str) -> bool:
        return any(mark in self._text for mark in marks)

    def unclaimed(self) -> list[tuple[int, str]]:
        claimed = self.claimed
        return [(at, line) for at, line in enumerate(self.lines) if line and not claimed[at]]

    def unclaimed_count(self) -> int:
        pairs = zip(self.lines, self.claimed, strict=True)
        return sum(1 for line, claimed in pairs if line and not claimed)

    def known_share(self) -> float:
        filled = len(self.lines) - self.lines.count("")
        return (filled - self.unclaimed_count() + self.records) / max(filled, 1)

    def visible(self) -> list[int]:
        hidden = self.draft.hidden
        return [at for at, text in enumerate(self.draft.shown) if text and at not in hidden]

    def is_past(self, budget: int) -> bool:
        """Whether the lines still shown come to more than `budget` tokens."""
        # No more lines than this are needed to tell, as each is at least one token.
        sample = self.visible()[: budget + 1]
        return tokens.estimate("\n".join(map(self.shown, sample))) > budget

    def line(self, index: int) -> str:
        """A line for patterns; empty past either end."""
        return self.lines[index] if 0 <= index < len(self.lines) else ""

    def shown(self, index: int) -> str:
        return self.draft.shown[index] or ""

    def show(self, index: int, rank: int = Rank.ORDINARY, text: str | None = None) -> None:
        self.claimed[index] = True
        self.draft.keep(index, rank)
        if text is not None:
            self.draft.shown[index] = text

    def hide(self, indexes: Iterable[int], label: str) -> None:
        for index in indexes:
            self.claimed[index] = True
            if self.lines[index]:
                self.draft.hidden[index] = label

    def fold(self, index: int, into: int | None = None) -> None:
        self.claimed[index] = True
        self.draft.fold(index, into)

    def append(self, head: int, texts: Iterable[str]) -> None:
        """Show more lines under `head`. Lifting them out of a gap saves splitting it in two."""
        self.draft.shown[head] = "\n".join([self.shown(head), *map(markers.disarm, texts)])

    def excerpt(self, index: int, limit: int) -> str:
        """The start of a line, to lift out of a gap that will stand for all of it."""
        text = self.shown(index)
        return text if len(text) <= limit else f"{text[:limit]}…"

    def clip(self, index: int, limit: int) -> str:
        """Show about `limit` characters of a long line. Returns about what that leaves.

        Besides its start it keeps a failure in its middle, or else its end: a message tends to
        close with its cause.
        """
        text = self.shown(index)
        length = len(text.partition("\n")[0])
        if length <= limit + 2 * _TAIL_CHARS or index in self.draft.clips:
            return text[: limit + 2 * _TAIL_CHARS] + text[length:]
        lifted = len(text) - length
        places = (text.find(word, limit) for word in (() if lifted else _FAILURE_WORDS))
        centre = next((at + _TAIL_CHARS // 3 for at in places if at >= 0), len(text))
        self.draft.clips[index] = Clip(_TAIL_CHARS + lifted, centre - limit, limit)
        return text[:limit] + text[length - _TAIL_CHARS :]


def _is_test_totals(line: str) -> bool:
    lowered = line.lower()
    is_about_tests = "pass" in lowered or "test" in lowered or "example" in lowered
    return is_about_tests and failures.is_totals(line)


def _both_ends(line: str) -> str:
    return line[:_SEEN_CHARS] + line[max(_SEEN_CHARS, len(line) - _TAIL_CHARS) :]


def _last_frame(line: str) -> str:
    """What a terminal is left showing, after any failure that was written over."""
    *earlier, last = [frame for frame in line.split("\r") if frame.strip()] or [""]
    kinds = {kind_of(frame): frame for frame in earlier}
    return " ".join([*filter(failures.is_failure, kinds.values()), last])
