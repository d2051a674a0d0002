"""Lines and bytes of tool output. Only a line feed ends a line, here and in `retrieve`."""

import re
from collections.abc import Iterator
from functools import cached_property

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[=>78M])"
_TO_LINE_START = ("\x1b[G", "\x1b[0G", "\x1b[1G")
_CHUNK_CHARS = 300_000
_TO_SPACES = bytes.maketrans(b"\t\n\r\v\f", b"     ")
_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
# A shorter text is searched for every mark sooner than its words are listed.
_LISTED_FROM_CHARS = 8_000
# Past this many, which bounds the memory, a word may be listed again for each chunk.
_MOST_KNOWN_WORDS = 50_000
_last_listed: tuple[tuple[int, ...], bytes] = (), b""


class Haystack:
    """A text that is asked for many short marks, most of which it lacks.

    Long output says the same few words again and again, with other numbers. They are listed once,
    and the text itself is searched only for a mark whose words are all in that list.
    """

    def __init__(self, text: str, any_case: bool = False) -> None:
        """With `any_case`, marks are given in lower case."""
        self._given, self._any_case = text, any_case
        self._words = _words_of(text) if len(text) >= _LISTED_FROM_CHARS else None
        if any_case and self._words:
            words = lower_in_place(self._words.decode("utf-8", "surrogatepass"))
            self._words = words.encode("utf-8", "surrogatepass")

    @cached_property
    def text(self) -> str:
        """As it is searched."""
        return lower_in_place(self._given) if self._any_case else self._given

    def __contains__(self, mark: str) -> bool:
        return self.may_have(mark) and mark in self.text

    def find(self, mark: str) -> int:
        return self.text.find(mark) if self.may_have(mark) else -1

    def may_have(self, mark: str) -> bool:
        if self._words is not None:
            # A word of the mark keeps the white space that it has on either side.
            for word in _letters(mark, _TO_SPACES).replace(b" ", b" \0 ").split(b"\0"):
                # On bytes, `in` first tries its operand as a number, which is slow.
                if self._words.find(word) < 0 and not word.isspace():
                    return False
        return True


def _words_of(text: str) -> bytes:
    """Several steps search the same output, so the last list is kept, though not its text."""
    global _last_listed
    hashes, words = _last_listed
    # A string remembers its hash, so the first test is free.
    if hash(text) not in hashes and (bare := hash(text.strip("\n"))) not in hashes:
        words = b" ".join([b"", *_distinct_words(text), b""])
        _last_listed = (hash(text), bare), words
    return words


def _distinct_words(text: str) -> Iterator[bytes]:
    known: set[bytes] = set()
    for chunk in _chunks(text):
        lines = set(_letters(chunk).split(b"\n"))
        words = set(b" ".join(lines).split()) - known
        yield b" ".join(words)
        if len(known) < _MOST_KNOWN_WORDS:
            known |= words


def _letters(text: str, table: bytes | None = None) -> bytes:
    """All but the digits."""
    return text.encode("utf-8", "surrogatepass").translate(table, b"0123456789")


def lower_in_place(text: str) -> str:
    """Each character keeps its position. `İ` is the one letter whose lower case is longer."""
    return text.replace("İ", "I").lower()


def without_digits(text: str) -> str:
    return _letters(text).decode("utf-8", "surrogatepass")


def zeroed(text: str) -> str:
    """With 0 for each digit. Bytes are translated ten times as fast as a string is."""
    data = text.encode("utf-8", "surrogatepass").translate(_TO_ZEROS)
    return data.decode("utf-8", "surrogatepass")


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def strip_colour(text: str) -> str:
    """Remove terminal escape sequences. The number of lines stays the same."""
    return re.sub(_ESCAPE, "", text) if "\x1b" in text else text


def visible_lines(text: str) -> list[str]:
    """Each line without colour, backspaces or a closing carriage return, as many as there were."""
    has_returns = "\x1b" in text and any(map(text.__contains__, _TO_LINE_START))
    lines: list[str] = []
    for chunk in _chunks(text if has_returns else strip_colour(text)):
        some = list(map(_with_returns, chunk.split("\n"))) if has_returns else chunk.split("\n")
        # In a long text, equal lines share their memory.
        lines += map(dict[str, str]().setdefault, some, some) if len(text) > _CHUNK_CHARS else some
    if not text or text.endswith("\n"):
        lines.pop()
    if lines and lines[0].startswith("\ufeff"):
        lines[0] = lines[0][1:]
    if "\b" in text:
        lines = [_overwritten(line) if "\b" in line else line for line in lines]
    return [line.rstrip("\r") for line in lines] if "\r" in text else lines


def _with_returns(line: str) -> str:
    """Node's spinners go back to the start of the line with an escape, not a carriage return."""
    frames = re.split("|".join(map(re.escape, _TO_LINE_START)), line)
    return "\r".join(filter(None, map(strip_colour, frames)))


def _chunks(text: str) -> Iterator[str]:
    """Whole lines, which give `text` back if they are joined with line feeds."""
    start = 0
    while (end := text.find("\n", start + _CHUNK_CHARS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _overwritten(line: str) -> str:
    """A backspace moves the cursor back, and what follows is written over what was there."""
    cells: list[str] = []
    cursor = 1
    for typed in line.split("\b"):
        cursor = max(cursor - 1, 0)
        cells[cursor : cursor + len(typed)] = typed
        cursor += len(typed)
    return "".join(cells)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def printable(text: str) -> str:
    """Users' text made safe for a terminal: control characters are spelled out."""
    if text.isprintable():
        return text
    unsafe = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def from_bytes(data: bytes) -> str:
    """Decode a program's output so that `to_bytes` gives the same bytes back."""
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half of a surrogate pair, which JSON from Node can carry
        return text.encode("utf-8", "surrogatepass")
