"""Reads one shell word: its quotes, escapes and expansions."""

from abc import ABC, abstractmethod

_MAX_NESTING = 40
_BLANKS = " \t\r"
_ENDS_PLAIN = frozenset(f"{_BLANKS}\n;&|()<>'\"\\$`")
_ENDS_QUOTED = frozenset('"\\$`')
_ENDS_BRACED = frozenset("}'\"\\$`")
_ANSI_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_BACKTICK_ESCAPES = {"`": "`", "\\": "\\", "$": "$"}


class ShellSyntaxError(ValueError):
    pass


class WordReader(ABC):
    """A position in shell source. It scans by hand, as compiling patterns would cost more."""

    def __init__(self, source: str, depth: int) -> None:
        self.source = source
        self.at = 0
        self.depth = depth

    @abstractmethod
    def substitution(self, body: str | None) -> None:
        """Read the commands in `body` or, without one, from here past the closing parenthesis."""

    def skip_blanks(self, newlines: bool = False) -> None:
        source = self.source
        while self.at < len(source):
            if source[self.at] in _BLANKS or (newlines and source[self.at] == "\n"):
                self.at += 1
            elif source.startswith(("\\\n", "\\\r\n"), self.at):
                self.at = self.line_end() + 1
            elif source[self.at] == "#":
                self.at = self.line_end()
            else:
                return

    def line_end(self) -> int:
        end = self.source.find("\n", self.at)
        return len(self.source) if end < 0 else end

    def word(self) -> str:
        """The word that starts here, unquoted. Expansions stay as they were typed."""
        source, parts = self.source, []
        while self.at < len(source):
            char = source[self.at]
            if char not in _ENDS_PLAIN:
                parts.append(self._run(_ENDS_PLAIN))
            elif char == "'":
                parts.append(self._quoted(1, "'", None))
            elif char == '"' or source.startswith('$"', self.at):
                parts.append(self._double_quoted())
            elif char == "\\":
                parts.append(source[self.at + 1 : self.at + 2].strip("\n"))
                self.at += 2
            elif source.startswith("$'", self.at):
                parts.append(self._quoted(2, "'", _ANSI_ESCAPES))
            elif char in "$`" or source.startswith(("<(", ">("), self.at):
                parts.append(self._expansion())
            elif char == "(" and parts and source[self.at - 1] in "=@?*+":
                parts.append(self._expansion())  # an array, or a pattern such as `@(a|b)`
            else:
                break
        return "".join(parts)

    def skip_arithmetic(self) -> None:
        depth = 0
        for index in range(self.at, len(self.source)):
            depth += (self.source[index] == "(") - (self.source[index] == ")")
            if depth == 0:
                if self.source[index - 1] != ")":
                    raise ShellSyntaxError("`((` opens groups, not arithmetic")
                self.at = index + 1
                return
        raise ShellSyntaxError("no closing ))")

    def _run(self, ends: frozenset[str]) -> str:
        source, start = self.source, self.at
        end, length = start, len(source)
        while end < length and source[end] not in ends:
            end += 1
        self.at = end
        return source[start:end]

    def _quoted(self, opener_length: int, closer: str, escapes: dict[str, str] | None) -> str:
        self.at += opener_length
        ends, parts = frozenset(f"{closer}\\" if escapes else closer), []
        while True:
            parts.append(self._run(ends))
            if self.at >= len(self.source):
                raise ShellSyntaxError(f"no closing {closer}")
            if not escapes or self.source[self.at] == closer:
                self.at += 1
                return "".join(parts)
            escape = self.source[self.at : self.at + 2]
            parts.append(escapes.get(escape[1:], escape))
            self.at += 2

    def _double_quoted(self) -> str:
        source, parts = self.source, []
        self.at = source.index('"', self.at) + 1
        while True:
            parts.append(self._run(_ENDS_QUOTED))
            if self.at >= len(source):
                raise ShellSyntaxError('no closing "')
            if source[self.at] == '"':
                self.at += 1
                return "".join(parts)
            if source[self.at] == "\\":
                escaped = source[self.at + 1 : self.at + 2]
                parts.append(escaped.strip("\n") if escaped in '"\\$`\n' else f"\\{escaped}")
                self.at += 2
            else:
                parts.append(self._expansion())

    def _expansion(self) -> str:
        source, start = self.source, self.at
        self.depth += 1
        if self.depth > _MAX_NESTING:
            raise ShellSyntaxError("nested too deeply")
        if source[start] == "`":
            self.substitution(self._quoted(1, "`", _BACKTICK_ESCAPES))
        elif source[start] == "(":
            self._skip_word_list()
        elif source.startswith("$((", start):
            self.at += 1
            self.skip_arithmetic()
        elif source.startswith("(", start + 1):
            self.at += 2
            self.substitution(None)
        elif source.startswith("{", start + 1):
            self._skip_braced()
        else:
            self.at += 1
        self.depth -= 1
        return source[start : self.at]

    def _skip_word_list(self) -> None:
        self.at += 1
        while True:
            self.skip_blanks(newlines=True)
            start = self.at
            if self.source.startswith(")", start):
                self.at += 1
                return
            if self.source.startswith("|", start):
                self.at += 1
            self.word()
            if self.at == start:
                raise ShellSyntaxError("unbalanced parentheses")

    def _skip_braced(self) -> None:
        self.at += 2
        while True:
            self._run(_ENDS_BRACED)
            char = self.source[self.at : self.at + 1]
            if not char:
                raise ShellSyntaxError("no closing }")
            if char == "}":
                self.at += 1
                return
            if char == "\\":
                self.at += 2
            elif char == "'":
                self._quoted(1, "'", None)
            elif char == '"':
                self._double_quoted()
            else:
                self._expansion()
