"""What the hooks would have done in past conversations. Nothing is stored or recorded."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tinyjuice.base import deadline
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import HOOK_FLOOR
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import to_bytes
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import pipeline
from tinyjuice.engine.reads.excerpt import OUTLINE
from tinyjuice.policies import keys, settings
from tinyjuice.reports import sources
from tinyjuice.reports.names import Tracker, Use
from tinyjuice.reports.outlines import Follower, Outlined
from tinyjuice.reports.spending import Meter, Spending, Way
from tinyjuice.reports.tally import Tally
from tinyjuice.reports.transcripts.events import (
    Called,
    Compacted,
    Event,
    Heard,
    Obstacle,
    Returned,
)
from tinyjuice.reports.transcripts.files import Reading
from tinyjuice.shell import family
from tinyjuice.storage import memory
from tinyjuice.view import markers, tokens

_EXAMPLES = 5
_POLICY_OFF = (Reason.POLICY_BROKEN, Reason.ROUTER_DISABLED, Reason.PROFILE_OFF)
# A footer can be followed by the host's own notes.
_FOOTER_REACH = 600
# Hosts cut a longer retrieval, as they cut any output.
_MOST_RETRIEVED_TOKENS = 10_000


@dataclass
class NameCounts:
    used: int = 0
    hidden: int = 0


@dataclass
class Outcome:
    """What one profile makes of the tool results."""

    obstacles: dict[Obstacle, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_host: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_family: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    # By family, of the results that would have become views.
    names: dict[str, NameCounts] = field(default_factory=lambda: defaultdict(NameCounts))
    # A few hidden names, each with its family.
    hidden_examples: dict[str, str] = field(default_factory=dict)
    tokens_to_retrieve: int = 0
    # None unless the profile is `max`.
    outlined: list[Outlined] | None = None


class _Memory(memory.Memory):
    """Forgets by the transcript's clock, as a hook's memory does by the real one."""

    def __init__(self) -> None:
        super().__init__(lambda: self.now)
        self.now = 0.0


@dataclass(frozen=True)
class _View:
    # What the model would have got in place of a result, or else what stood in the way.
    text: str | None = None
    obstacle: Obstacle | None = None
    is_outline: bool = False


class Replay:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.spending = reading, Spending()
        is_max = settings.load(None).values.profile == "max"
        self.outcome = Outcome(outlined=[] if is_max else None)
        # The user's profile is reported in full. The other is followed for its share of the bill.
        self._own = Way.MAX if is_max else Way.VIEWS
        self._other = Way.VIEWS if is_max else Way.MAX
        # What each way saved on each result so far. A fork repeats results, which count once.
        self._saved: dict[int, dict[Way, int]] = {}

    def play(self, path: Path) -> None:
        try:
            self._play(self.reading.events(path))
        except OSError as error:
            self.reading.skipped_files[str(path)] = error.strerror or str(error)

    def _play(self, events: Iterable[tuple[str, float, Event]]) -> None:
        """Each event comes with the name of its model context, and its time."""
        meters: dict[str, Meter] = defaultdict(lambda: Meter(self.spending))
        trials: dict[str, tuple[_Trial, _Trial]] = {}
        for name, when, event in events:
            meter = meters[name]
            meter.follow(event, when)
            if isinstance(event, Compacted):
                trials.pop(name, None)
                continue
            if name not in trials:
                own = _Trial(self._own, self.outcome, meter)
                trials[name] = own, _Trial(self._other, Outcome(), meter)
            for trial in trials[name]:
                trial.follow(event, when)
            if isinstance(event, Returned):
                for way, saved in self._count(event, *trials[name]).items():
                    meter.leave_out(way, saved)
        for meter in meters.values():
            meter.follow(Compacted(), 0)

    def _count(self, event: Returned, own: "_Trial", other: "_Trial") -> dict[Way, int]:
        if (key := hash((event.identity, event.shown))) in self._saved:
            own.hear(event.shown)
            other.hear(event.shown)
            return self._saved[key]
        view = other_view = own.view_of(event)
        if sources.reads_files(event):  # the profiles differ in nothing else
            with variable(keys.variable_of("profile"), "max" if other.way is Way.MAX else "full"):
                other_view = other.view_of(event)
        saved = {own.way: own.count(event, view), other.way: other.count(event, other_view)}
        return self._saved.setdefault(key, saved)


class _Trial:
    """One model context under one profile."""

    def __init__(self, way: Way, outcome: Outcome, meter: Meter) -> None:
        self.way, self._outcome, self._meter = way, outcome, meter
        self._memory, self._names, self._outlines = _Memory(), Tracker(), Follower()

    def follow(self, event: Event, when: float) -> None:
        self._memory.now = when
        if isinstance(event, Heard):
            self.hear(event.text)
        elif isinstance(event, Called):
            self._outlines.see_typed(event.typed)
            for use in self._names.call(event.typed):
                self._outlines.see_use(use)
                self._count_name(use)
        elif isinstance(event, Returned):
            self._outlines.see_call(event.call)
        for file in self._outlines.newly_needed():
            self._meter.fetch(self.way, file.tokens)

    def hear(self, text: str) -> None:
        self._names.hear(text)

    def view_of(self, event: Returned) -> _View:
        return _view_of(self._as_hooked(event), self._memory)

    def count(self, event: Returned, view: _View) -> int:
        """Enter a result with its view, and return the tokens that this saves."""
        outcome, hooked = self._outcome, self._as_hooked(event).hooked
        name, before = family.of(event.call), tokens.estimate(event.shown)
        if view.text is None:
            amount = Tally(1, 0, before, before)
            self.hear(event.shown)
        else:
            amount = Tally(1, 1, before, tokens.estimate(view.text))
            whole = sum(tokens.estimate(call.output) for call in hooked)
            file_key = ""
            if view.is_outline and self.way is Way.MAX:
                file_key, file = self._outlines.add(hooked[0], before)
                if outcome.outlined is not None:
                    outcome.outlined.append(file)
            self._names.watch(event.shown, view.text, name, whole, file_key)
        outcome.by_host[event.call.host].add(amount)
        outcome.by_family[name].add(amount)
        if view.obstacle:
            outcome.obstacles[view.obstacle].add(amount)
        return amount.net_saved

    def _as_hooked(self, event: Returned) -> Returned:
        return event.under_max or event if self.way is Way.MAX else event

    def _count_name(self, use: Use) -> None:
        outcome = self._outcome
        outcome.names[use.family].used += 1
        outcome.names[use.family].hidden += use.hidden
        outcome.tokens_to_retrieve += use.tokens_to_retrieve
        if use.tokens_to_retrieve and not use.key:  # an outlined file is charged in `follow`
            self._meter.fetch(self.way, min(use.tokens_to_retrieve, _MOST_RETRIEVED_TOKENS))
        if use.hidden and len(outcome.hidden_examples) < _EXAMPLES:
            outcome.hidden_examples[use.name] = use.family


def _view_of(event: Returned, earlier: _Memory) -> _View:
    ending = event.shown[-_FOOTER_REACH:]
    if markers.disarm_footers(ending) != ending:
        return _View(obstacle=Obstacle.ALREADY_A_VIEW)
    try:
        with deadline.enforced():
            results = _rehearsed(event, earlier)
    except Exception:  # a hook would leave this output alone too
        return _View(obstacle=Obstacle.FAULT)
    if any(result.applied for result in results):
        text = event.beside + "\n".join(result.text for result in results)
        # An outline that is only added to a read which the host cuts makes the result longer.
        is_outline = results[0].compressor == OUTLINE and len(text) < len(event.shown)
        return _View(text, is_outline=is_outline)
    if any(result.reason in _POLICY_OFF for result in results):
        return _View(obstacle=Obstacle.POLICY_OFF)
    return _View(obstacle=event.obstacle)


def _rehearsed(event: Returned, earlier: _Memory) -> list[CompressOutput]:
    if sum(len(to_bytes(call.output)) for call in event.hooked) < HOOK_FLOOR:
        return []
    return [
        pipeline.rehearse(
            call.with_reader(host_shows=_really_shown(call, event.shown)),
            earlier if call.reader.context else memory.Memory(),
        )
        for call in event.hooked
    ]


def _really_shown(call: ToolCall, shown: str) -> str | None:
    """A hook has to guess what the host shows, but the transcript says."""
    if call.output not in shown:
        return shown
    return call.reader.host_shows if call.reader.host_shows == call.output else None


@contextmanager
def variable(name: str, value: str) -> Iterator[None]:
    """Sets an environment variable for a while."""
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        del os.environ[name]
        if before is not None:
            os.environ[name] = before
