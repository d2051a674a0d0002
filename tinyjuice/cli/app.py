"""The command line. Each group of commands is a module with a `register(app)`."""

from importlib import import_module
from typing import Annotated

import typer

from tinyjuice.version import VERSION

_GROUPS = ("hosts", "reduce", "originals", "savings", "policy", "rules")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tinyjuice {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Compact, recoverable views of large tool output for coding agents."""


def main() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for group in _GROUPS:
        import_module(f"tinyjuice.cli.{group}").register(app)
    app(prog_name="tinyjuice")
