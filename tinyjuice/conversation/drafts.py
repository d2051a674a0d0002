"""Writes the stub for each piece: what it was, how it ended, how to get it back, and its names."""

from collections import Counter
from collections.abc import Sequence

from tinyjuice.base.record import Record
from tinyjuice.conversation import excerpts, names, stubs
from tinyjuice.conversation.choice import Part, Piece, is_plan
from tinyjuice.conversation.exchanges import Exchange, Kind
from tinyjuice.conversation.model import Agent, Message, texts_of
from tinyjuice.engine import originals
from tinyjuice.engine.originals import Original
from tinyjuice.shell import readers
from tinyjuice.view import tokens

# A text stays if its stub would be more than this share of it, before the names.
_LARGEST_SHARE = 0.6
_ONLY_SHOW = ("git diff", "git show", "git log", "git blame", "git status", "echo")


class Stub(Record):
    """A stub that still lacks the token of its piece's copy."""

    piece: Piece
    what: str
    # The lines under its first.
    lines: tuple[str, ...]
    # Set if the piece is a view.
    original: Original | None
    # Estimated tokens: of the piece, and how many fewer the stub has.
    tokens_before: int = 0
    freed: int = 0

    @property
    def needs_copy(self) -> bool:
        return not (self.original and self.original.has_all)

    def text(self, agent: Agent, token: str = originals.PLACEHOLDER) -> str:
        found = [self.original.token] if self.original else []
        ways = [
            stubs.how_to_retrieve(one, agent.program, agent.retrieval_tool)
            for one in found + [token] * self.needs_copy
        ]
        retrieval, is_result = "; as it was shown: ".join(ways), self.piece.part is Part.RESULT
        return "\n".join((stubs.head(self.what, retrieval, is_result), *self.lines))


def stubs_for(pieces: Sequence[Piece], messages: Sequence[Message], agent: Agent) -> list[Stub]:
    bare = [
        stub
        for stub in map(_without_names, pieces)
        if stub.piece.refers_back or len(stub.text(agent)) <= _LARGEST_SHARE * len(stub.piece.text)
    ]
    staying = Counter(texts_of(messages)) - Counter(stub.piece.text for stub in bare)
    # Text that an edit replaced is no longer in the file, so its names would mislead.
    gone = ["" if stub.piece.part is Part.REPLACED else stub.piece.text for stub in bare]
    kept_lines = (line for stub in bare for line in stub.lines)
    finished = []
    for stub, index in zip(bare, names.indexes(gone, [*staying, *kept_lines]), strict=True):
        whole = stub.replace(lines=(*stub.lines, stubs.index(index))) if index else stub
        before, after = tokens.estimate(stub.piece.text), tokens.estimate(whole.text(agent))
        finished.append(whole.replace(tokens_before=before, freed=before - after))
    return finished


def _without_names(piece: Piece) -> Stub:
    text = piece.text
    original = originals.behind(text) if piece.part is Part.RESULT else None
    count = original.lines if original else text.rstrip("\n").count("\n") + 1
    what = _what(piece, f"{count} lines" if count > 1 else f"{len(text)} characters")
    kept = _kept_lines(piece) if piece.part is Part.RESULT else []
    return Stub(piece, what, (stubs.SOME_LINES, *kept) if kept else (), original)


def _what(piece: Piece, size: str) -> str:
    exchange = piece.exchange
    if piece.part is not Part.RESULT:
        verb = "wrote" if piece.part is Part.WRITTEN else "replaced"
        return f"{size} that you {verb}. Never copy this note."
    if exchange.has_failed:
        code = exchange.result.exit_code
        rerun = ", and was run again" if piece.is_superseded else ""
        return (
            f"{size} of output; the call failed{f' with exit code {code}' if code else ''}{rerun}."
        )
    if exchange.kind is not Kind.READ or piece.refers_back:
        return f"{size} of output."
    if _runs_a_program(exchange) or len(exchange.files) > 1:
        return f"{size} of output, with files as they were then."
    if piece.is_outdated:
        return f"{size} of the file as it was then. Edited since."
    if any(map(is_plan, exchange.files)):
        return f"{size} of a plan as it was then. Read each step again before you take it."
    return f"{size} of the file as it was then. Reread it before editing."


def _kept_lines(piece: Piece) -> list[str]:
    exchange = piece.exchange
    # OpenAI's formats do not mark a failed call, and a tool such as `run_tests` has no command.
    is_other_run = exchange.kind is Kind.OTHER and not exchange.described.query
    if (
        exchange.has_failed
        or _runs_a_program(exchange)
        or (is_other_run and excerpts.has_verdict(piece.text))
    ):
        if piece.is_superseded:
            return excerpts.ending(piece.text)
        return excerpts.cause(piece.text, exchange.has_failed)
    # A sub-agent's report, a web page or a plan is found again by its headings.
    is_prose = exchange.kind is Kind.OTHER or any(map(is_plan, exchange.files))
    return excerpts.headings(piece.text) if is_prose else []


def _runs_a_program(exchange: Exchange) -> bool:
    """In files, searches and diffs, "error" is only a word, and the last line is no verdict."""
    if not exchange.described.command:
        return False
    firsts = [pipeline[0] for pipeline in exchange.pipelines]
    return not firsts or not all(
        stage.is_search
        or stage.is_listing
        or stage.runs(*_ONLY_SHOW)
        or readers.files_shown((stage,))
        for stage in firsts
    )
