"""The table of compressors: one pure module for each kind of content."""

from collections.abc import Callable, Iterable
from typing import Protocol

from tinyjuice.types import CompressOptions, ContentKind
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


class Compressor(Protocol):
    def compress(self, job: Job) -> Draft | None:
        """A draft of the view, or None for content that this compressor does not understand."""


# Each is imported only when it is asked, so that a hook pays for no other.
Loader = Callable[[], Compressor]


def _browser() -> Compressor:
    from tinyjuice.compressors import browser

    return browser


def _code() -> Compressor:
    from tinyjuice.compressors import code

    return code


def _diff() -> Compressor:
    from tinyjuice.compressors import diff

    return diff


def _generic() -> Compressor:
    from tinyjuice.compressors import generic

    return generic


def _git() -> Compressor:
    from tinyjuice.compressors import git

    return git


def _html() -> Compressor:
    from tinyjuice.compressors import html

    return html


def _json() -> Compressor:
    from tinyjuice.compressors import json

    return json


def _kubernetes() -> Compressor:
    from tinyjuice.compressors import kubernetes

    return kubernetes


def _listing() -> Compressor:
    from tinyjuice.compressors import listing

    return listing


def _log() -> Compressor:
    from tinyjuice.compressors import log

    return log


def _records() -> Compressor:
    from tinyjuice.compressors import records

    return records


def _search() -> Compressor:
    from tinyjuice.compressors import search

    return search


def _terraform() -> Compressor:
    from tinyjuice.compressors import terraform

    return terraform


TABLE: dict[str, Loader] = {
    "browser": _browser,
    "code": _code,
    "diff": _diff,
    "generic": _generic,
    "git": _git,
    "html": _html,
    "json": _json,
    "kubernetes": _kubernetes,
    "listing": _listing,
    "log": _log,
    "records": _records,
    "search": _search,
    "terraform": _terraform,
}
# Who is asked, in order, until one does not decline.
_BY_KIND = {
    ContentKind.JSON: ("json", "log", "records"),
    ContentKind.CODE: ("code",),
    ContentKind.LOG: ("log", "records"),
    ContentKind.SEARCH: ("search", "listing", "log", "records"),
    ContentKind.DIFF: ("diff",),
    ContentKind.HTML: ("html",),
    ContentKind.PLAIN_TEXT: ("listing", "log", "git", "records"),
}
# Formats that name themselves. Each is asked first, and only if the output has one of its marks.
_BY_MARK = {
    "browser": ("[ref=", " RootWebArea", "Total messages: ", "\nmsgid=", "\nreqid=", " => [20"),
    "terraform": (
        *("will perform the following actions", ": Refreshing state..."),
        *(": Creating...", ": Modifying...", ": Destroying..."),
    ),
    "kubernetes": ("apiVersion: ",),
}
_QUOTES_OTHERS = (ContentKind.JSON, ContentKind.DIFF, ContentKind.HTML)


def candidates(job: Job, kind: ContentKind) -> tuple[str, ...]:
    return (*marked(job, kind), *_by_kind(job, kind))


def marked(job: Job, kind: ContentKind) -> list[str]:
    # A search shows only some lines of a format, and the agent chose each of them.
    if kind in _QUOTES_OTHERS or job.hint.explicit is not None or job.reading.patterns:
        return []
    return [name for name, marks in _BY_MARK.items() if any(map(job.text.__contains__, marks))]


def _by_kind(job: Job, kind: ContentKind) -> tuple[str, ...]:
    if job.command is None or job.hint.explicit is not None:
        return _BY_KIND[kind]
    # Source that a command printed may be about to be edited, so it is never outlined.
    names = () if kind is ContentKind.CODE else _BY_KIND[kind]
    if kind is ContentKind.PLAIN_TEXT and job.reading.searches:
        names = ("search", *names)
    is_git = job.reading.runs("git") and not job.reading.is_sequence
    return ("git", *names) if is_git and kind is not ContentKind.DIFF else names


def first_draft(names: Iterable[str], job: Job) -> Draft | None:
    """The draft of the first of these compressors that is switched on and does not decline."""
    drafts = (TABLE[name]().compress(job) for name in names if is_enabled(name, job.options))
    return next(filter(None, drafts), None)


def is_enabled(name: str, options: CompressOptions) -> bool:
    switches = {
        "search": options.search_enabled,
        "code": options.code_enabled,
        "html": options.html_enabled,
    }
    return switches.get(name, True)
