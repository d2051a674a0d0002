"""Rules' patterns: JavaScript's syntax, run by Python's engines.

Built-in patterns are known to be quick, so `re` runs them and a hook imports nothing more. Anyone
else's run in `regex`, which has a time limit and Unicode properties.
"""

import re
import time
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from typing import TYPE_CHECKING

from tinyjuice.base import limits
from tinyjuice.base.text import Haystack

if TYPE_CHECKING:
    import regex

_SECONDS = 0.5
_SECONDS_PER_LINE = 20e-6
# A hook must have time left to send the compressor's view if a rule times out.
MOST_SECONDS = limits.HOOK_DEADLINE_SECONDS / 4
# `re` has no time limit, so it is given only lines too short to make a quadratic pattern slow.
_LONGEST_UNLIMITED_LINE = 1000
_LINES_AT_ONCE = 10_000
# `regex` unrolls counted repeats while it compiles, where no time limit holds.
_MAX_UNROLLED = 20_000

_TOKEN = (
    r"(?s)\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\[upP]\{[^}]*\}|\\k<\w+>|\\c[A-Za-z]|\\."
    r"|\[\^?\]?|\(\?(?:<?[=!]|<\w+>|[ims-]*:)?|\{\d+(?:,\d*)?\}|."
)
_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 %:=/_-"
_WORD = "0-9A-Za-z_"
_ASCII_SETS = {
    r"\d": "0-9",
    r"\w": _WORD,
    r"\D": r"\x00-/:-\U0010ffff",
    r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff",
}
_EDGE = f"(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}])"
_OUTSIDE_SETS = {
    r"\d": "[0-9]",
    r"\w": f"[{_WORD}]",
    r"\D": "[^0-9]",
    r"\W": f"[^{_WORD}]",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    "{": r"\{",
}
_FOR_RE = _OUTSIDE_SETS | {r"\b": r"(?a:\b)", r"\B": r"(?!(?a:\b))"}
_FOR_REGEX = _OUTSIDE_SETS | {r"\b": f"(?:{_EDGE})", r"\B": f"(?!{_EDGE})"}


def _translate(source: str, flags: str, spellings: dict[str, str]) -> str:
    out: list[str] = []
    in_set = False
    for token in re.findall(_TOKEN, source):
        if in_set and token[0] != "\\":
            in_set = not token.endswith("]")
            out.append(re.sub(r"[\[&~|]", r"\\\g<0>", token))
        elif in_set:
            out.append(_ASCII_SETS.get(token) or _escape(token))
        elif token in spellings:
            out.append(spellings[token])
        elif token == "(?":
            raise ValueError("JavaScript has no such `(?` group; to ignore case, write (?i:text)")
        elif token.startswith("(?<") and token.endswith(">"):
            out.append(f"(?P{token[2:]}")
        elif token == "$" and "m" not in flags:
            out.append(r"\Z")
        else:
            in_set = token[0] == "["
            out.append(_escape(token) if token[0] == "\\" else token)
    modes = "".join(flag for flag in "ims" if flag in flags)
    body = rf"\A(?:{''.join(out)})" if "y" in flags else "".join(out)
    return f"(?{modes}){body}" if modes else body


def _escape(token: str) -> str:
    kind, rest = token[1:2], token[2:]
    if kind == "u" and rest.startswith("{"):
        return f"\\U{rest[1:-1]:0>8}"
    if kind == "u" and rest:
        pair = bytes.fromhex(token.replace("\\u", ""))
        return pair.decode("utf-16-be")
    if kind == "k" and rest:
        return f"(?P={rest[1:-1]})"
    if kind == "c" and rest:
        return f"\\x{ord(rest) % 32:02x}"
    if kind.isalpha() and not rest and kind not in "bfnrstuvxS":
        raise ValueError(f"JavaScript has no escape {token}")
    return token


def _unrolled_size(source: str) -> int:
    groups, last, in_set = [0], 0, False
    for token in re.findall(_TOKEN, source):
        if in_set:
            in_set = token[0] == "\\" or not token.endswith("]")
        elif token[0] == "(":
            groups.append(0)
        elif token[0] == "{" and len(token) > 1:
            groups[-1] += last * int(token[1:-1].partition(",")[0])
        else:
            in_set = token in ("[", "[^")
            last = groups.pop() if token == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def required_text(source: str) -> str:
    """Plain text that every match holds, or "". Looking for it first often saves compiling."""
    if _has_outer_bar(source) or "(?" in source.replace("(?:", ""):
        return ""
    body = source.removeprefix("^").removeprefix("\\[").removesuffix("$")
    after, before = body.lstrip(_PLAIN), body.rstrip(_PLAIN)
    start, end = body.removesuffix(after), body.removeprefix(before)
    # A repeat may take the character before it away, and an escape those after it.
    if after.startswith(("?", "*", "{")):
        start = start[:-1]
    return max(start, "" if before.endswith("\\") else end, key=len)


def _has_outer_bar(source: str) -> bool:
    depth, in_set, chars = 0, False, iter(source if "|" in source else "")
    for char in chars:
        if char == "\\":
            next(chars, "")
        elif in_set or char == "[":
            in_set = char != "]"
        elif char == "|" and not depth:
            return True
        else:
            depth += (char == "(") - (char == ")")
    return False


def compile_plain(source: str, flags: str = "") -> re.Pattern[str]:
    return re.compile(_translate(source, flags, _FOR_RE))


def compile_limited(source: str, flags: str = "") -> "regex.Pattern[str]":
    """Raises ValueError, with the cause, for a pattern that cannot be used."""
    import regex

    if _unrolled_size(source) > _MAX_UNROLLED:
        raise ValueError(f"the pattern is longer than {_MAX_UNROLLED} steps, repeats included")
    try:
        return regex.compile(_translate(source, flags, _FOR_REGEX))
    except regex.error as error:
        # The position is in the translated pattern, which the author never saw.
        cause = str(error).partition(" at position")[0]
        raise ValueError(f"not a valid pattern: {cause}") from None
    except (RecursionError, OverflowError):
        raise ValueError("the pattern is too deep or too large") from None


class Scanner:
    """Runs one rule's patterns over one output. Raises TimeoutError when their time is up."""

    def __init__(self, lines: list[str], limited: bool) -> None:
        self.lines = lines
        self.limited = limited
        self.seconds_left = min(_SECONDS + _SECONDS_PER_LINE * len(lines), MOST_SECONDS)

    def matching(self, sources: Iterable[str], among: Iterable[int], flags: str = "") -> set[int]:
        """The indexes, of those given, whose line some pattern is found in."""
        found: set[int] = set()
        sources, remaining = list(sources), iter(among)
        if sources and not (self.limited or flags):
            whole = Haystack("\n".join(self.lines))
            sources = [source for source in sources if required_text(source) in whole]
        while sources and (some := list(islice(remaining, _LINES_AT_ONCE))):
            texts = {index: self.lines[index].rstrip() for index in some}
            found.update(self._matching(sources, texts, flags))
        return found

    def _matching(self, sources: list[str], texts: dict[int, str], flags: str) -> Iterator[int]:
        if not self.limited:
            texts = {i: text for i, text in texts.items() if len(text) <= _LONGEST_UNLIMITED_LINE}
        for source in sources if texts else ():
            if self.limited:
                pattern, end = compile_limited(source, flags), limits.MAX_LINE_CHARS
                yield from (i for i, text in texts.items() if self._finds(pattern, text[:end]))
            else:
                yield from compress(texts, map(compile_plain(source, flags).search, texts.values()))

    def in_whole(self, source: str, flags: str) -> bool:
        text = "\n".join(line.rstrip() for line in self.lines).strip("\n")
        return self._finds(compile_limited(source, flags), text)

    def _finds(self, pattern: "regex.Pattern[str]", text: str) -> bool:
        if self.seconds_left <= 0:
            raise TimeoutError
        # Processor time, so that a busy machine gives the same view as an idle one.
        started = time.process_time()
        found = pattern.search(text, timeout=self.seconds_left)
        self.seconds_left -= time.process_time() - started
        return found is not None


def runs_away(source: str, flags: str = "") -> bool:
    """Whether one line, built from the pattern's own text, uses up a rule's whole time."""
    if re.search(r"\([^()]*[*+][^()]*\)[*+{]", source):
        length = limits.MAX_LINE_CHARS
    elif re.search(r"\)[*+{]|[*+].*[*+]", source):
        # Everyday patterns such as `.+::.+ FAILED` are slow on the longest lines, and only there.
        length = _LONGEST_UNLIMITED_LINE
    else:
        return False
    words = re.findall(r"[^\\()\[\]{}|?*+^$]+", re.sub(r"\\[A-Za-z]|\(\?.", "|", source))[:8]
    pumps = dict.fromkeys([*words, *(word[0] for word in words), "a", "0", " "])
    lead, pattern = "".join(words[:1]), compile_limited(source, flags)
    try:
        for pump in pumps:
            line = f"{lead}{pump * (length // len(pump))}\0"
            # `regex` rejects a line that lacks the pattern's words at once, so one probe has them.
            for probe in (line, line + "".join(words) + "\0"):
                pattern.search(probe, timeout=_SECONDS)
    except TimeoutError:
        return True
    return False
