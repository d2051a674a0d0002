"""Where the recorded tokens of each request went, and what would have been taken off them.

Every request sends the whole conversation again, so a text counts once for each that carried it.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from tinyjuice.conversation import Moment
from tinyjuice.reports import sources
from tinyjuice.reports.aged import AgedConversation
from tinyjuice.reports.transcripts.events import (
    Billed,
    Compacted,
    Event,
    Heard,
    Requested,
    Returned,
    Said,
    typed_in,
)
from tinyjuice.view import tokens

# Prices, as multiples of a plain input token's.
CACHE_READ, CACHE_WRITE, CACHE_WRITE_FOR_AN_HOUR, OUTPUT = 0.1, 1.25, 2.0, 5.0
# The size from which a conversation is long enough to be aged on request.
LONG_TOKENS = 100_000
# The output of a call that fetches what was left out.
_CALL_TOKENS = 150
# A provider's tokenizer is not ours. Their ratio is learnt from requests that grew by this much,
# since in smaller steps reasoning and reminders outweigh the text that we can see.
_LEAST_GROWTH = 1_000
_LEAST_RATIO, _MOST_RATIO = 0.8, 1.8


class Way(StrEnum):
    VIEWS = "views"
    MAX = "max"
    AGEING = "ageing"


@dataclass
class Amount:
    sent: float = 0
    bill: float = 0


@dataclass
class Freed:
    times: int = 0
    tokens: float = 0
    # The size of those conversations before.
    out_of: float = 0

    def add(self, tokens: float, out_of: float) -> None:
        self.times += 1
        self.tokens += tokens
        self.out_of += out_of


@dataclass
class Spending:
    total: Amount = field(default_factory=Amount)
    by_source: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    # Each way alone, net of fetching again what the agent went on to need.
    saved: dict[Way, Amount] = field(default_factory=lambda: {way: Amount() for way in Way})
    # What ageing would have freed at each kind of moment.
    freed: dict[Moment, Freed] = field(default_factory=lambda: {one: Freed() for one in Moment})
    summaries: int = 0
    # Whether any request was made in a host that can age.
    can_age: bool = False
    # The identity of each request.
    requests: set[int] = field(default_factory=set)


@dataclass
class _Turn:
    """A request, and what its reply and that reply's results add to the next."""

    # False for what came before the first request.
    is_request: bool = False
    when: float = 0
    usage: Billed | None = None
    added: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    left_out: dict[Way, int] = field(default_factory=lambda: defaultdict(int))
    fetches: list[Way] = field(default_factory=list)


class Meter:
    """Follows one model context. Sizes are our estimates, which `_ratio` makes the provider's."""

    def __init__(self, spending: Spending) -> None:
        self._spending = spending
        self._system: float | None = None
        self._grew = self._estimated_growth = _LEAST_GROWTH * 1.0
        self._cache_seconds, self._can_age = 300, False
        self._start_afresh()

    def follow(self, event: Event, when: float) -> None:
        match event:
            case Requested():
                self._close_turn()
                self._turn, self._can_age = _Turn(True, when), event.can_age
            case Billed() if event.sent:
                self._turn.usage = event
            case Heard(is_system=False) | Said():
                self._turn.added[sources.TALK] += tokens.estimate(event.text)
                self._aged.add(event)
            case Returned():
                text = f"{typed_in(event.arguments)}\n{event.shown}"
                self._turn.added[sources.of(event)] += tokens.estimate(text)
                self._aged.add(event)
            case Compacted():
                self._close_turn()
                self._weigh_at_end(event.is_summary)
                self._start_afresh()

    def leave_out(self, way: Way, count: int) -> None:
        self._turn.left_out[way] += count

    def fetch(self, way: Way, count: int) -> None:
        """The agent needed something that `way` had left out, and spends a request to get it."""
        self._turn.left_out[way] -= count
        self._turn.fetches.append(way)

    def _start_afresh(self) -> None:
        self._turn, self._aged = _Turn(), AgedConversation()
        self._sizes: dict[str, int] = defaultdict(int)
        self._left_out: dict[Way, int] = defaultdict(int)
        # As of the last request that had its usage recorded.
        self._last = _Turn()
        self._last_size, self._last_left_out = 0, dict[Way, int]()
        self._is_counted = False

    @property
    def _ratio(self) -> float:
        return self._grew / self._estimated_growth

    def _close_turn(self) -> None:
        if (turn := self._turn).usage:
            self._account_for(turn, turn.usage)
        for count in self._aged.close_turn():
            self.fetch(Way.AGEING, count)
        if turn.is_request and not (self._can_age and self._last.usage):
            self._aged = AgedConversation()  # it will never be weighed, so it need not be kept
        for source, count in turn.added.items():
            self._sizes[source] += count
        for way, count in turn.left_out.items():
            self._left_out[way] += count
        for way in turn.fetches if turn.usage and self._is_counted else ():
            sent = self._sent_under(way)
            self._spending.saved[way].sent -= sent
            self._spending.saved[way].bill -= sent * CACHE_READ + _CALL_TOKENS * OUTPUT
        self._turn = _Turn()

    def _account_for(self, turn: _Turn, usage: Billed) -> None:
        before, size = self._last.usage, sum(self._sizes.values())
        if before and (growth := size - self._last_size) >= _LEAST_GROWTH:
            ratio = min(max((usage.sent - before.sent) / growth, _LEAST_RATIO), _MOST_RATIO)
            self._grew += ratio * growth
            self._estimated_growth += growth
        self._is_counted = hash(usage.identity) not in self._spending.requests
        self._spending.requests.add(hash(usage.identity))
        has_expired = turn.when - self._last.when > self._cache_seconds
        self._last, self._last_size = turn, size
        if before and has_expired and usage.cached < before.sent * 0.9:
            self._age(Moment.COLD)
        if usage.written or usage.written_for_an_hour:
            self._cache_seconds = 3600 if usage.written_for_an_hour else 300
        if self._is_counted:
            self._add_to_totals(usage, size, before.sent if before else 0)
        self._last_left_out = dict(self._left_out)

    def _add_to_totals(self, usage: Billed, size: int, sent_before: int) -> None:
        spending, fresh = self._spending, usage.sent - usage.cached
        fresh_cost = usage.plain + usage.written * CACHE_WRITE
        fresh_cost += usage.written_for_an_hour * CACHE_WRITE_FOR_AN_HOUR
        spending.can_age |= self._can_age
        spending.total.sent += usage.sent
        spending.total.bill += usage.cached * CACHE_READ + fresh_cost + usage.output * OUTPUT

        ratio = min(self._ratio, usage.sent / (size or 1))
        for source, count in self._sizes.items():
            spending.by_source[source] += count * ratio
        rest = max(usage.sent - size * ratio, 0)
        self._system = rest if self._system is None else self._system
        spending.by_source[sources.SYSTEM] += min(rest, self._system)
        spending.by_source[sources.UNRECORDED] += max(rest - self._system, 0)

        # What an earlier request had too would have come from the cache, as far as the cache held.
        messages_before = max(sent_before - self._system, 1)
        held = min(max(usage.cached - self._system, 0) / messages_before, 1)
        fresh_price = fresh_cost / fresh if fresh else CACHE_READ
        for way, count in self._left_out.items():
            cached = held * self._last_left_out.get(way, 0)
            spending.saved[way].sent += count * ratio
            spending.saved[way].bill += (
                cached * CACHE_READ + (count - cached) * fresh_price
            ) * ratio

    def _sent_under(self, way: Way) -> float:
        """The size of the last request, less what `way` has left out."""
        sent = self._last.usage.sent if self._last.usage else 0
        return max(sent - self._left_out[way] * self._ratio, 0)

    def _age(self, moment: Moment) -> None:
        size = self._sent_under(Way.AGEING)
        if self._can_age and (freed := self._aged.age(moment, round(size / self._ratio))):
            self._left_out[Way.AGEING] += freed
            if self._is_counted:
                self._spending.freed[moment].add(min(freed * self._ratio, size), size)

    def _weigh_at_end(self, is_summary: bool) -> None:
        """What came after is not known, so these count as room freed and not as tokens saved."""
        if is_summary and self._is_counted and self._can_age:
            self._spending.summaries += 1
            self._age(Moment.FULL)
        elif self._sent_under(Way.AGEING) >= LONG_TOKENS:
            self._age(Moment.ASKED)
