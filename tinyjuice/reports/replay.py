"""What the hooks would have done in past conversations. Nothing is stored or recorded."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import orjson

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.base import deadline, limits
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import to_bytes
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import pipeline
from tinyjuice.engine.reads.excerpt import OUTLINE
from tinyjuice.hosts import HOOK_FLOOR, READS
from tinyjuice.policies import settings
from tinyjuice.reports.names import Tracker, Use
from tinyjuice.reports.outlines import Follower, Outlined
from tinyjuice.reports.tally import Tally
from tinyjuice.reports.transcripts import OtherFormat, Transcripts
from tinyjuice.reports.transcripts.events import Called, Compacted, Event, Heard, Obstacle, Returned
from tinyjuice.shell import family
from tinyjuice.storage import memory
from tinyjuice.view import markers, tokens

# By host's name, for the hosts that have a reader.
Readers = Mapping[str, Transcripts]

_OPENING_BYTES = 64
_MAX_RECORD_BYTES = limits.MAX_INPUT_BYTES
_EXAMPLES = 5
_MALFORMED = (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError)
_POLICY_OFF = (Reason.POLICY_BROKEN, Reason.ROUTER_DISABLED, Reason.PROFILE_OFF)
# A footer can be followed by the host's own notes.
_FOOTER_REACH = 600


@dataclass
class NameCounts:
    used: int = 0
    hidden: int = 0


@dataclass
class Outcome:
    transcripts: int = 0
    unreadable_lines: int = 0
    # For each file that gave nothing, why.
    skipped_files: dict[str, str] = field(default_factory=dict)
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


@dataclass
class _Context:
    memory: _Memory = field(default_factory=_Memory)
    tracker: Tracker = field(default_factory=Tracker)
    outlines: Follower = field(default_factory=Follower)


def default_folders(readers: Readers) -> list[Path]:
    return [folder for host in readers.values() for folder in host.folders()]


def transcripts_in(places: Iterable[Path], readers: Readers) -> list[Path]:
    """Each file once. Folders are searched at every depth."""
    patterns = [
        "*.jsonl",
        *(one.PATTERN for one in readers.values() if isinstance(one, OtherFormat)),
    ]
    found = (
        sorted(path for pattern in patterns for path in place.rglob(pattern))
        if place.is_dir()
        else [place]
        for place in places
    )
    return list(
        dict.fromkeys(path.resolve() for paths in found for path in paths if path.is_file())
    )


class Replay:
    """`advance` is told of each number of bytes read."""

    def __init__(self, readers: Readers, advance: Callable[[int], None], failures: bool) -> None:
        self._readers = readers
        is_max = settings.load(None).values.profile == "max"
        self._flags = Flags(("--no-failures",) * (not failures) + (READS,) * is_max)
        self.outcome = Outcome(outlined=[] if is_max else None)
        self._advance = advance
        self._counted: set[int] = set()

    def play(self, path: Path) -> None:
        try:
            self.play_events(self.events(path))
        except OSError as error:
            self.outcome.skipped_files[str(path)] = error.strerror or str(error)

    def play_events(self, events: Iterable[tuple[str, float, Event]]) -> None:
        """Each event comes with the name of its model context, and its time."""
        contexts: dict[str, _Context] = defaultdict(_Context)
        for name, when, event in events:
            if isinstance(event, Compacted):
                contexts.pop(name, None)
            else:
                contexts[name].memory.now = when
                self._follow(contexts[name], event)

    def _records(self, path: Path) -> Iterator[bytes | Json]:
        """A line is not yet parsed, so that a bad one costs only itself."""
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
        for host in self._readers.values():
            if isinstance(host, OtherFormat) and (records := host.stored_records(path, opening)):
                try:
                    yield from records
                except _MALFORMED:
                    raise OSError("it is cut short or damaged") from None
                self._advance(path.stat().st_size)
                return
        yield from self._lines(path)

    def _lines(self, path: Path) -> Iterator[bytes]:
        """A line past the limit comes cut short, which makes it unreadable."""
        with path.open("rb") as file:
            starts_line = True
            while piece := file.readline(_MAX_RECORD_BYTES):
                self._advance(len(piece))
                if starts_line and piece.strip():
                    yield piece
                starts_line = piece.endswith(b"\n")

    def events(self, path: Path) -> Iterator[tuple[str, float, Event]]:
        """Each event of a transcript, after its model context and its time. Raises OSError."""
        readers = {host: host.Reader(path, self._flags) for host in self._readers.values()}
        recognised, unreadable, when = False, 0, 0.0
        for line in self._records(path):
            try:
                record = _parsed(line) if isinstance(line, bytes) else line
                reader = next((r for host, r in readers.items() if host.recognises(record)), None)
                if reader is None:
                    continue
                recognised = True
                if "timestamp" in record:
                    when = datetime.fromisoformat(record["timestamp"]).timestamp()
                events = [(reader.context_of(record), when, e) for e in reader.events(record)]
            except _MALFORMED:
                unreadable += 1
                continue
            yield from events
        self.outcome.unreadable_lines += unreadable
        self.outcome.transcripts += recognised
        if not recognised:
            hosts = " or ".join(self._readers)
            why = f"no line of it is a JSON record of a conversation in {hosts}"
            self.outcome.skipped_files[str(path)] = why

    def _follow(self, context: _Context, event: Heard | Called | Returned) -> None:
        if isinstance(event, Heard):
            context.tracker.hear(event.text)
        elif isinstance(event, Called):
            context.outlines.see_typed(event.typed)
            for use in context.tracker.call(event.typed):
                context.outlines.see_use(use)
                self._count_name(use)
        else:
            context.outlines.see_call(event.call)
            self._count_result(context, event)

    def _count_name(self, use: Use) -> None:
        outcome = self.outcome
        outcome.names[use.family].used += 1
        outcome.names[use.family].hidden += use.hidden
        outcome.tokens_to_retrieve += use.tokens_to_retrieve
        if use.hidden and len(outcome.hidden_examples) < _EXAMPLES:
            outcome.hidden_examples[use.name] = use.family

    def _count_result(self, context: _Context, event: Returned) -> None:
        if (key := hash((event.identity, event.shown))) in self._counted:
            context.tracker.hear(event.shown)
            return
        self._counted.add(key)
        view, obstacle, is_outline = _view_of(event, context.memory)
        name, before = family.of(event.call), tokens.estimate(event.shown)
        if view is None:
            amount = Tally(1, 0, before, before)
            context.tracker.hear(event.shown)
        else:
            amount = Tally(1, 1, before, tokens.estimate(view))
            whole = sum(tokens.estimate(call.output) for call in event.hooked)
            file_key = ""
            if is_outline and self.outcome.outlined is not None:
                file_key, file = context.outlines.add(event.hooked[0], before)
                self.outcome.outlined.append(file)
            context.tracker.watch(event.shown, view, name, whole, file_key)
        self.outcome.by_host[event.call.host].add(amount)
        self.outcome.by_family[name].add(amount)
        if obstacle:
            self.outcome.obstacles[obstacle].add(amount)


def _parsed(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # it refuses the lone surrogates that Node writes
        return json.loads(line)


def _view_of(event: Returned, earlier: _Memory) -> tuple[str | None, Obstacle | None, bool]:
    """What the model would have got instead, or what stood in the way, and if it is an outline."""
    ending = event.shown[-_FOOTER_REACH:]
    if markers.disarm_footers(ending) != ending:
        return None, Obstacle.ALREADY_A_VIEW, False
    try:
        with deadline.enforced():
            results = _rehearsed(event, earlier)
    except Exception:  # a hook would leave this output alone too
        return None, Obstacle.FAULT, False
    if any(result.applied for result in results):
        text = event.beside + "\n".join(result.text for result in results)
        # Beside a read that the host cuts, an outline hides nothing.
        return text, None, results[0].compressor == OUTLINE and len(text) < len(event.shown)
    if any(result.reason in _POLICY_OFF for result in results):
        return None, Obstacle.POLICY_OFF, False
    return None, event.obstacle, False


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
