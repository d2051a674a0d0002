"""What the typed commands share: output formats, reading input and refusing."""

import sys
from enum import StrEnum
from typing import Annotated, NoReturn

import typer

from tinyjuice.base import limits
from tinyjuice.base.text import from_bytes, printable, to_bytes


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="For people or for programs.")
]


def say(text: str = "") -> None:
    """Print a line for a person. Whatever it quotes stays text."""
    print(printable(text))


def emit(text: str) -> None:
    """Write text exactly as it is."""
    sys.stdout.flush()
    sys.stdout.buffer.write(to_bytes(text))
    sys.stdout.buffer.flush()


def refuse(message: str, code: int = 1) -> NoReturn:
    print(f"tinyjuice: {printable(message)}", file=sys.stderr)
    raise typer.Exit(code)


def read_input(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(limits.MAX_INPUT_BYTES + 1)
    except OSError as error:
        refuse(f"cannot read {name}: {error.strerror}")
    if len(data) > limits.MAX_INPUT_BYTES:
        refuse(f"the input is past the limit of {limits.MAX_INPUT_BYTES // 2**20} MiB")
    return from_bytes(data)
