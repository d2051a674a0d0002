"""Splits a shell command into simple commands and pipelines, without running or expanding it.

This is not a full grammar. Groups, loops and conditions are flattened into the commands that they
hold, which is all that policies and rules ask. A parser library would cost more to import than a
whole hook may take.
"""

from functools import lru_cache

from tinyjuice.base.record import Record
from tinyjuice.shell.stage import Pipeline, Stage, with_module_apart
from tinyjuice.shell.words import ShellSyntaxError, WordReader

# Longest first, so that the first match is the whole operator.
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", "<&", "<>", ">>", ">&", ">|", "&>", "<", ">")
_SEPARATORS = (";;&", "&&", "||", "|&", ";;", ";&", ";", "&", "|", "(", ")", "\n")
_KEYWORDS = frozenset(
    ("!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac")
)


class Script(Record):
    pipelines: tuple[Pipeline, ...]
    # What follows each of them: "&&", "||", "&", or ";" for a line's end too.
    joiners: tuple[str, ...]
    # What runs inside `$(...)`, backticks and `<(...)`, at any depth.
    substituted: tuple[Pipeline, ...]
    has_loop: bool
    # Whether a group, keyword, `||` or `&` was flattened away.
    has_branches: bool
    # Whether `if`, `!`, `case` or a loop decides what becomes of an exit status.
    has_conditions: bool
    # Files given to no one command: `done < FILE`, `$(< FILE)`.
    inputs: tuple[str, ...]


@lru_cache(maxsize=32)
def parse(source: str) -> Script:
    found = _Found()
    pipelines = _Lexer(source, found, 0).pipelines(nested=False)
    return Script(
        _frozen(pipelines),
        tuple(pipeline[-1].joiner for pipeline in pipelines),
        _frozen(found.substituted),
        found.has_loop,
        found.has_branches,
        found.has_conditions,
        tuple(found.inputs),
    )


class _OpenStage:
    """A command being read. It stays open because a heredoc's body comes after its line."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []
        self.ends_group = False
        self.joiner = ";"


class _Found:
    """What is gathered across all depths of substitution."""

    def __init__(self) -> None:
        self.substituted: list[list[_OpenStage]] = []
        self.inputs: list[str] = []
        self.has_loop = self.has_branches = self.has_conditions = False


def _frozen(pipelines: list[list[_OpenStage]]) -> tuple[Pipeline, ...]:
    return tuple(
        tuple(Stage(with_module_apart(stage.words), tuple(stage.redirects)) for stage in pipeline)
        for pipeline in pipelines
    )


class _Lexer(WordReader):
    def __init__(self, source: str, found: _Found, depth: int) -> None:
        super().__init__(source, depth)
        self.found = found

    def substitution(self, body: str | None) -> None:
        reader = self if body is None else _Lexer(body, self.found, self.depth)
        pipelines = reader.pipelines(nested=body is None)
        self.found.substituted += pipelines

    def pipelines(self, nested: bool) -> list[list[_OpenStage]]:
        """Read to the end of the source or, if `nested`, past the closing parenthesis."""
        found: list[list[_OpenStage]] = []
        heredocs: list[tuple[_OpenStage, int]] = []
        piped, open_groups, symbol = False, 0, ""
        while True:
            stage = self._stage(heredocs)
            ends_group = symbol == ")" or stage.ends_group
            symbol = self._take(_SEPARATORS)
            if not stage.words:
                self.found.inputs += [file for op, file in stage.redirects if op in ("<", "0<")]
                # In `(a) | c` the pipe continues `a`. In `a; <b | c` it starts a new pipeline.
                if symbol in ("|", "|&") and not ends_group:
                    found.append([stage])
            elif piped and found:
                found[-1].append(stage)
            else:
                found.append([stage])
            if found and symbol in ("&&", "||", "&"):
                found[-1][-1].joiner = symbol
            piped = symbol in ("|", "|&") or (piped and not stage.words)
            open_groups += (symbol == "(") - (symbol == ")")
            self.found.has_branches |= symbol in ("(", "||", "&")
            if symbol in ("\n", ""):
                self._read_heredocs(heredocs, nested)
            elif symbol in (";;", ";&", ";;&"):
                self._skip_case_pattern()
            if not symbol or open_groups < 0:
                break
        if open_groups != (-1 if nested else 0):
            raise ShellSyntaxError("unbalanced parentheses")
        if heredocs:
            raise ShellSyntaxError("a heredoc outlasts its substitution")
        return found

    def _stage(self, heredocs: list[tuple[_OpenStage, int]]) -> _OpenStage:
        """Read words and redirects up to the next separator."""
        stage = _OpenStage()
        while True:
            self.skip_blanks()
            start = self.at
            if operator := self._redirect():
                self.skip_blanks()
                if operator.lstrip("0123456789") in ("<<", "<<-"):
                    heredocs.append((stage, len(stage.redirects)))
                stage.redirects.append((operator, self._required_word(f"after {operator}")))
            elif stage.words in ([], ["for"]) and self.source.startswith("((", start):
                self.skip_arithmetic()
            elif len(stage.words) <= 1 and self._take(("()",)):
                stage.words.clear()  # a function's name: its body is read as if it ran
            elif start >= len(self.source) or self.source.startswith(_SEPARATORS, start):
                break
            else:
                word = self.word()
                if stage.words not in ([], ["time"]) or not self._keyword(start):
                    stage.words.append(word)
                else:
                    stage.words.clear()
                    stage.ends_group = word in ("}", "fi", "done", "esac")
        is_timed_group = stage.words == ["time"] and self.source.startswith("(", self.at)
        if is_timed_group or stage.words[:1] in (["for"], ["select"]):
            stage.words.clear()
        return stage

    def _keyword(self, start: int) -> bool:
        """Whether the word just read is a keyword. What belongs to it is skipped."""
        typed = self.source[start : self.at]
        if typed == "case":
            self._required_word("after case")
            self.skip_blanks(newlines=True)
            self._required_word("after case")
            self._skip_case_pattern()
        elif typed == "function":
            self._required_word("after function")
        elif typed == "[[":
            self._skip_condition()
        elif typed not in _KEYWORDS:
            return False
        self.found.has_loop |= typed == "do"
        self.found.has_conditions |= typed in ("if", "!", "case", "do")
        self.found.has_branches = True
        return True

    def _take(self, choices: tuple[str, ...]) -> str:
        if not self.source.startswith(choices, self.at):
            return ""
        taken = next(choice for choice in choices if self.source.startswith(choice, self.at))
        self.at += len(taken)
        return taken

    def _redirect(self) -> str:
        source, start = self.source, self.at
        while source[self.at : self.at + 1].isdigit():
            self.at += 1
        numbered_both = self.at > start and source.startswith("&", self.at)
        if numbered_both or source.startswith(("<(", ">("), self.at) or not self._take(_REDIRECTS):
            self.at = start
        return source[start : self.at]

    def _required_word(self, place: str) -> str:
        self.skip_blanks()
        start, word = self.at, self.word()
        if self.at == start:
            raise ShellSyntaxError(f"a word is missing {place}")
        return word

    def _skip_case_pattern(self) -> None:
        self.skip_blanks(newlines=True)
        self._take(("(",))
        start = self.at
        self._required_word("in case")
        if self.source[start : self.at] == "esac":
            return
        self.skip_blanks()
        while not self._take((")",)):
            self._take(("|",))
            self._required_word("in case")
            self.skip_blanks()

    def _skip_condition(self) -> None:
        while True:
            self.skip_blanks(newlines=True)
            start = self.at
            if not self._take(("&", "|", "(", ")", "<", ">")):
                self._required_word("before ]]")
            if self.source[start : self.at] == "]]":
                return

    def _read_heredocs(self, heredocs: list[tuple[_OpenStage, int]], nested: bool) -> None:
        for stage, index in heredocs:
            operator, delimiter = stage.redirects[index]
            indent = "\t" if operator.endswith("-") else ""
            stage.redirects[index] = (operator, self._heredoc_body(delimiter, indent, nested))
        heredocs.clear()

    def _heredoc_body(self, delimiter: str, indent: str, nested: bool) -> str:
        source, start = self.source, self.at
        while self.at < len(source):
            line_start, end = self.at, self.line_end()
            line = source[line_start:end].lstrip(indent)
            self.at = min(end + 1, len(source))
            if line in (delimiter, f"{delimiter}\r"):
                return source[start:line_start]
            if nested and line.startswith(f"{delimiter})"):  # bash accepts `EOF)` too
                self.at = end - len(line) + len(delimiter)
                return source[start:line_start]
        return source[start:]
