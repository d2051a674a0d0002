"""The table of compressors: one pure module for each kind of content.

A module is imported only when it is asked, so that a hook pays for no other. `make lint` has mypy
check each one against `Compressor`.
"""

from collections.abc import Callable, Iterable
from typing import Protocol

from tinyjuice.base.text import Haystack
from tinyjuice.base.types import CompressOptions, ContentKind
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


class Compressor(Protocol):
    def compress(self, job: Job) -> Draft | None:
        """A draft of the view, or None for content that this compressor does not understand."""


class Candidate:
    def __init__(
        self,
        *kinds: ContentKind,
        marks: tuple[str, ...] = (),
        switch: Callable[[CompressOptions], bool] = lambda _: True,
    ) -> None:
        self.kinds = kinds
        # For a format that names itself: it is asked first, if the output has one of these.
        self.marks = marks
        # The option that turns it on.
        self.switch = switch


_JSON, _LOG = ContentKind.JSON, ContentKind.LOG
_SEARCH, _TEXT = ContentKind.SEARCH, ContentKind.PLAIN_TEXT
# Each module's name and what leads to it. They are asked in this order, until one does not decline.
COMPRESSORS = {
    "browser": Candidate(
        marks=("[ref=", " RootWebArea", "Total messages: ", "\nmsgid=", "\nreqid=", " => [20")
    ),
    "terraform": Candidate(
        marks=(
            *("will perform the following actions", ": Refreshing state..."),
            *(": Creating...", ": Modifying...", ": Destroying..."),
        )
    ),
    "kubernetes": Candidate(marks=("apiVersion: ",)),
    "json": Candidate(_JSON),
    "code": Candidate(ContentKind.CODE, switch=lambda options: options.code_enabled),
    "diff": Candidate(ContentKind.DIFF),
    "html": Candidate(ContentKind.HTML, switch=lambda options: options.html_enabled),
    "search": Candidate(_SEARCH, switch=lambda options: options.search_enabled),
    "listing": Candidate(_SEARCH, _TEXT),
    "log": Candidate(_JSON, _LOG, _SEARCH, _TEXT),
    "git": Candidate(_TEXT),
    "records": Candidate(_JSON, _LOG, _SEARCH, _TEXT),
    # The router asks it last, once the rules have had their turn.
    "generic": Candidate(),
}
_QUOTES_OTHERS = (ContentKind.JSON, ContentKind.DIFF, ContentKind.HTML)


def candidates(job: Job, kind: ContentKind) -> tuple[str, ...]:
    return (*marked(job, kind), *_by_kind(job, kind))


def marked(job: Job, kind: ContentKind) -> list[str]:
    # A search shows only some lines of a format, and the agent chose each of them.
    if kind in _QUOTES_OTHERS or job.hint.explicit is not None or job.reading.patterns:
        return []
    has = Haystack(job.text).__contains__
    return [name for name, entry in COMPRESSORS.items() if any(map(has, entry.marks))]


def _by_kind(job: Job, kind: ContentKind) -> tuple[str, ...]:
    names = tuple(name for name, entry in COMPRESSORS.items() if kind in entry.kinds)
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
    return name not in COMPRESSORS or COMPRESSORS[name].switch(options)
