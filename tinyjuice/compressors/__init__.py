"""One pure module per kind of content, each with `compress(job) -> Draft | None`."""

from collections.abc import Iterable
from importlib import import_module
from typing import Protocol

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


class Compressor(Protocol):
    def compress(self, job: Job) -> Draft | None:
        """A draft of the view, or None for content that this compressor does not understand."""


def first_draft(names: Iterable[str], job: Job) -> Draft | None:
    """The draft of the first of these compressors that does not decline."""
    return next(filter(None, (load(name).compress(job) for name in names)), None)


def load(name: str) -> Compressor:
    """Imported by name, so that a hook pays only for the compressors that it tries."""
    module: Compressor = import_module(f"{__name__}.{name}")
    return module
