"""Which compressors are asked about an output, and in what order.

A compressor is a pure module that declares the fields of `Candidate` in capitals, and an `ORDER`.
It is imported only when it is asked, so that a hook pays for no other.
"""

from collections.abc import Iterable
from typing import Protocol

from tinyjuice import _index
from tinyjuice.base.record import Record
from tinyjuice.base.text import Haystack
from tinyjuice.base.types import CompressOptions, ContentKind
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


class Compressor(Protocol):
    def compress(self, job: Job) -> Draft | None:
        """A draft of the view, or None for content that this compressor does not understand."""


class Candidate(Record):
    """When a compressor is asked."""

    kinds: tuple[str, ...]
    # For a format that names itself: it is asked first, if the output has one of these.
    marks: tuple[str, ...]
    # The field of `CompressOptions` that turns it on.
    switch: str | None


COMPRESSORS = {name: Candidate(*facts) for name, facts in _index.COMPRESSORS.items()}
_QUOTES_OTHERS = (ContentKind.JSON, ContentKind.DIFF, ContentKind.HTML)


def candidates(job: Job, kind: ContentKind) -> tuple[str, ...]:
    return (*marked(job, kind), *_by_kind(job, kind))


def marked(job: Job, kind: ContentKind) -> list[str]:
    # A search shows only some lines of a format, and the agent chose each of them.
    if kind in _QUOTES_OTHERS or job.hint.explicit is not None or job.reading.patterns:
        return []
    has = Haystack(job.text).__contains__
    return [name for name, candidate in COMPRESSORS.items() if any(map(has, candidate.marks))]


def _by_kind(job: Job, kind: ContentKind) -> tuple[str, ...]:
    names = tuple(name for name, candidate in COMPRESSORS.items() if kind in candidate.kinds)
    if job.command is None or job.hint.explicit is not None:
        return names
    # Source that a command printed may be about to be edited, so it is never outlined.
    if kind is ContentKind.CODE:
        names = ()
    if kind is ContentKind.PLAIN_TEXT and job.reading.searches:
        names = ("search", *names)
    is_git = job.reading.runs("git") and not job.reading.is_sequence
    return ("git", *names) if is_git and kind is not ContentKind.DIFF else names


def first_draft(names: Iterable[str], job: Job) -> Draft | None:
    """The draft of the first of these compressors that is switched on and does not decline."""
    drafts = (load(name).compress(job) for name in names if is_enabled(name, job.options))
    return next(filter(None, drafts), None)


def load(name: str) -> Compressor:
    module: Compressor = __import__(f"{__package__}.{name}", fromlist=["compress"])
    return module


def is_enabled(name: str, options: CompressOptions) -> bool:
    """`name` may also be a kind, which has the switch of the compressor that is named after it."""
    switch = COMPRESSORS[name].switch if name in COMPRESSORS else None
    return switch is None or getattr(options, switch)
