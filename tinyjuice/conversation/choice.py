"""Which results and writes age, and which stay whole. It touches neither disk nor policy."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import takewhile

from tinyjuice.base.record import Record
from tinyjuice.conversation import stubs
from tinyjuice.conversation.exchanges import Exchange, Kind, ends_of
from tinyjuice.conversation.model import strings_in
from tinyjuice.view import failures

# The calls of this many of the model's last replies stay whole, as do the files that they touch.
RECENT_TURNS = 2
# A stub takes about 100 characters, and a retrieval costs a whole request.
MIN_CHARS = 300
# What another tool gave, such as a service's record, is dense and may not be had again.
_MIN_OTHER_CHARS = 1_000
# What the model wrote is in the file, so little is lost with it.
_MIN_WRITTEN_CHARS = 200
# A file that was read for the user's latest request and not yet changed may be the next to be
# edited. A short read of it stays for a while, since it costs less than reading it again.
_AWAITING_CHARS, _AWAITING_TURNS = 4_500, 25
# The newest such reads stay, up to this share of all calls.
_AWAITING_SHARE = 0.2
# A project's planning document can be read again like any file, and may fill a fifth of a context.
_LONGEST_PLAN_CHARS = 16_000

# Skills, rules for agents, and the plan that a host keeps for the conversation.
_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:(?:agents|claude|gemini|skill)(?:\.local)?|(?:skills|\.\w+/plans?)/.*)\.md$",
    re.IGNORECASE,
)
_PLAN = re.compile(r"(?:^|/)(?:plans/.*|(?:[^/]*[-_.])?(?:plan|todo))\.md$", re.IGNORECASE)
# How hosts put the user's own words into a result: a refusal's reason, or a queued message.
_USERS_WORDS = re.compile(
    r"^(?:Error: )?(?:The user (?:doesn't want to|rejected|sent|provided)|User has answered)",
    re.MULTILINE,
)
# Claude Code's answer to a second read of a file refers the model to the first.
_UNCHANGED = re.compile(r"[^\n]{0,40}unchanged since (?:your |the )?last read", re.IGNORECASE)


class Part(Enum):
    RESULT = auto()
    # One string of what the model wrote into a file, and one that it replaced there.
    WRITTEN = auto()
    REPLACED = auto()


class Piece(Record):
    """One text that ages."""

    exchange: Exchange
    part: Part
    text: str
    # For a result: whether the same call was made again, so that its failures are history.
    is_superseded: bool = False
    # Whether it refers to earlier results.
    refers_back: bool = False
    # Whether a later call wrote to a file that it shows.
    is_outdated: bool = False


class References(Record):
    """How the engine spells "the same as earlier"."""

    # The names of the results that a text refers to, and whether a name may mean a result.
    names_in: Callable[[str], list[str]]
    may_mean: Callable[[str, Exchange], bool]


def choose(
    exchanges: Sequence[Exchange],
    ages_writes: bool,
    may_store: Callable[[Piece], bool],
    references: References,
) -> list[Piece]:
    """The pieces to age, oldest first."""
    in_use = _in_use(exchanges)
    latest = {_repeat_key(exchange): exchange for exchange in exchanges}
    referred_to = _ReferredTo(references)
    chosen: list[Piece] = []
    written_later: set[str] = set()
    # Newest first, since a result that stays keeps those that it refers to.
    for at, exchange in reversed(list(enumerate(exchanges))):
        text, pieces = exchange.result.text, []
        refers_back = bool(references.names_in(text)) or _is_unchanged_note(exchange)
        is_old = exchange.turns_ago >= RECENT_TURNS and exchange.call.id not in in_use
        if is_old and exchange.kind is not Kind.GUIDANCE:
            if ages_writes and exchange.kind is Kind.WRITE and exchange.files:
                pieces += _written(exchange)
            # A result that refers back is aged even if short, or its target could never be.
            least = _MIN_OTHER_CHARS if exchange.kind is Kind.OTHER else MIN_CHARS
            is_worth_it = len(text) >= least or refers_back
            if is_worth_it and _is_replaceable(exchange) and not referred_to.has(exchange):
                is_superseded = _supersedes(latest[_repeat_key(exchange)], exchange)
                facts = is_superseded, refers_back, not written_later.isdisjoint(exchange.files)
                pieces.append(Piece(exchange, Part.RESULT, text, *facts))
        if exchange.kind is Kind.WRITE and not exchange.has_failed:
            written_later.update(exchange.files)
        pieces = list(filter(may_store, pieces))
        if refers_back and not any(piece.part is Part.RESULT for piece in pieces):
            referred_to.add(exchange, exchanges[:at])
        chosen += reversed(pieces)
    return chosen[::-1]


class _ReferredTo:
    """The earlier results that those which stay refer to."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._names: set[str] = set()
        self._files: set[str] = set()
        self._is_everything = False

    def add(self, referrer: Exchange, earlier: Sequence[Exchange]) -> None:
        if _is_unchanged_note(referrer):
            self._files.update(referrer.files)
        for name in set(self._references.names_in(referrer.result.text)) - self._names:
            self._names.add(name)
            # A name that fits no call may mean any of them.
            fits = (self._references.may_mean(name, one) for one in reversed(earlier))
            self._is_everything |= not any(fits)

    def has(self, exchange: Exchange) -> bool:
        is_named = (self._references.may_mean(name, exchange) for name in self._names)
        return self._is_everything or not self._files.isdisjoint(exchange.files) or any(is_named)


def _is_unchanged_note(exchange: Exchange) -> bool:
    return exchange.kind is Kind.READ and _UNCHANGED.match(exchange.result.text) is not None


def is_plan(file: str) -> bool:
    return _PLAN.search(file) is not None


def _is_replaceable(exchange: Exchange) -> bool:
    result = exchange.result
    return result.is_text and not (stubs.is_stub(result.text) or _USERS_WORDS.search(result.text))


def _written(exchange: Exchange) -> list[Piece]:
    keys = {text: key for key, text in strings_in(exchange.call.arguments)}
    return [
        Piece(exchange, Part.REPLACED if key.startswith("old") else Part.WRITTEN, text)
        for text, key in keys.items()
        if len(text) >= _MIN_WRITTEN_CHARS
        and not stubs.is_stub(text)
        and text != exchange.described.path
    ]


def _in_use(exchanges: Sequence[Exchange]) -> set[str]:
    """The calls that tell what is in the plans, the instructions and the files in use."""
    calls: set[str] = set()
    awaiting: list[Exchange] = []
    for file, history in _histories(exchanges).items():
        size = sum(len(exchange.result.text) for exchange in history)
        is_guide = _INSTRUCTIONS.search(file) or (is_plan(file) and size <= _LONGEST_PLAN_CHARS)
        if is_guide or history[0].turns_ago < RECENT_TURNS:
            calls.update(exchange.call.id for exchange in history)
        else:
            since_last_write = takewhile(lambda exchange: exchange.kind is Kind.READ, history)
            awaiting += filter(_awaits_edit, since_last_write)
    awaiting.sort(key=lambda read: read.turns_ago)
    return calls | {read.call.id for read in awaiting[: int(_AWAITING_SHARE * len(exchanges))]}


def _awaits_edit(read: Exchange) -> bool:
    text = read.result.text
    is_short = MIN_CHARS <= len(text) <= _AWAITING_CHARS and not stubs.is_stub(text)
    return is_short and read.is_for_latest_request and read.turns_ago < _AWAITING_TURNS


def _histories(exchanges: Sequence[Exchange]) -> dict[str, list[Exchange]]:
    """For each file, newest first, its reads and writes back to the last that had all of it."""
    histories: dict[str, list[Exchange]] = defaultdict(list)
    # The file that each end of a path stands for.
    ending_in: dict[str, str] = {}
    complete = set()
    for exchange in reversed(exchanges):
        for spelled in () if exchange.has_failed else exchange.files:
            ends = ends_of(spelled)
            file = ending_in.get(ends[0]) or next(filter(histories.__contains__, ends), ends[0])
            for end in ends:
                ending_in.setdefault(end, file)
            if file not in complete:
                histories[file].append(exchange)
            if exchange.is_whole_file and not _is_unchanged_note(exchange):
                complete.add(file)
    return histories


def _repeat_key(exchange: Exchange) -> object:
    """Equal for a call and its rerun in the same folder, whatever the output is piped through."""
    if not exchange.pipelines:
        return repr((exchange.call.tool, exchange.call.arguments))
    folders = re.findall(r"\bcd +([^\s;&]+)", exchange.described.command or "")
    return exchange.described.cwd, *folders, *(pipeline[0].argv for pipeline in exchange.pipelines)


def _supersedes(rerun: Exchange, first: Exchange) -> bool:
    """A short failure may be only a timeout, or a count of the failures that `first` explains."""
    text = rerun.result.text
    is_short_failure = len(text) < MIN_CHARS and (
        rerun.has_failed or failures.scan(text.split("\n"))
    )
    return rerun is not first and not is_short_failure
