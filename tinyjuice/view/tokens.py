"""A token estimate that needs no vocabulary: weighted counts of byte classes and their pairs."""

_MEMBERS = {
    "a": b"abcdefghijklmnopqrstuvwxyz",
    "A": b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "0": b"0123456789",
    " ": b" \t",
    "n": b"\n",
    "u": range(0x80, 0x100),
}
_CLASS_OF = {byte: name for name, members in _MEMBERS.items() for byte in members}
_CLASSES = "".join([_CLASS_OF.get(byte, ".") for byte in range(256)]).encode()

# A least-squares fit to o200k_base on real tool output; docs/benchmarks.md has its error.
_WEIGHTS = (
    (b"a", 0.05),
    (b"A", 0.27),
    (b"0", 0.53),
    (b".", 0.04),
    (b"n", 1.63),
    (b"u", 0.31),
    (b"a ", 0.80),
    (b"aA", 0.81),
    (b"0a", 1.44),
    (b" 0", 1.72),
    (b".a", 1.41),
    (b".0", 1.06),
    (b". ", 1.44),
)
# Most output has no more characters to a token.
_USUAL_CHARS = 5


def up_to(text: str, enough: int) -> int:
    """The estimate, or any number past `enough` if it is that large: the rest is then not read."""
    size = (enough + 1) * _USUAL_CHARS
    while (count := estimate(text[:size])) <= enough and size < len(text):
        size *= 4
    return count


def padding(text: str) -> int:
    """A run of spaces between two cells is a token, which `estimate` does not count."""
    classes = text.encode("utf-8", "surrogatepass").translate(_CLASSES)
    return sum(classes.count(bytes([before]) + b"  ") for before in b"aA0.u")


def estimate(text: str) -> int:
    classes = text.encode("utf-8", "surrogatepass").translate(_CLASSES)
    return round(sum(weight * classes.count(pattern) for pattern, weight in _WEIGHTS))
