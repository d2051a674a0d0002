"""Formats: one module for each tool, or for a layout that many tools share.

A module is imported only when one of its marks is in the output, because compiling its patterns
costs more than running them. After changing `ORDER` or `MARKS`, run `make index`.
"""

from collections.abc import Iterator
from typing import Protocol

from tinyjuice import _index
from tinyjuice.compressors.log.sheet import Sheet


class Format(Protocol):
    """A module may also give an `ORDER`. Lower numbers claim their lines first, so particular
    layouts come before general ones: test runners, build tools, stack traces, then linters."""

    @property
    def MARKS(self) -> tuple[str, ...]:
        """Substrings that suggest this format. One that starts with a line feed starts a line."""

    def claim(self, sheet: Sheet) -> None:
        """Show, fold or hide the unclaimed lines that this format explains, and leave the rest."""


def found_in(sheet: Sheet) -> Iterator[Format]:
    for name, marks in _index.FORMATS.items():
        if sheet.has_unclaimed(*marks):
            module: Format = __import__(f"{__name__}.{name}", fromlist=["claim"])
            yield module
