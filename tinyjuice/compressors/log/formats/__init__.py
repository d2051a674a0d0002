"""The table of formats: one module for each tool, or for a layout that many tools share.

A module is imported only when one of its marks is in the output, because compiling its patterns
costs more than running them. `make lint` has mypy check each module against `Format`.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol

from tinyjuice.compressors.log.sheet import Sheet


class Format(Protocol):
    def claim(self, sheet: Sheet) -> None:
        """Show, fold or hide the unclaimed lines that this format explains, and leave the rest."""


# Each module's name and marks. They are asked in this order, from the most particular layout on.
FORMATS: dict[str, tuple[str, ...]] = {
    # Test runners.
    # Installers and build tools.
    # Stack traces.
    # Compilers and linters.
}


def found_in(sheet: Sheet) -> Iterator[Format]:
    for name, marks in FORMATS.items():
        if sheet.has(*marks):
            module: Format = import_module(f"{__name__}.{name}")
            yield module
