"""Lines and bytes of tool output. Only a line feed ends a line, here and in `retrieve`."""

import re

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[=>78M])"


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def strip_colour(text: str) -> str:
    """Remove terminal escape sequences. The number of lines stays the same."""
    return re.sub(_ESCAPE, "", text) if "\x1b" in text else text


def visible_lines(text: str) -> list[str]:
    """Each line without colour or a closing carriage return; same count as `split_lines`."""
    lines = strip_colour(text).split("\n")
    if not text or text.endswith("\n"):
        lines.pop()
    return [line.rstrip("\r") for line in lines] if "\r" in text else lines


def printable(text: str) -> str:
    """Users' text made safe for a terminal: control characters are spelled out."""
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
