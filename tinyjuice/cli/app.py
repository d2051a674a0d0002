"""The command line. Each group of commands is a module with a `register(app)`.

`--help` lists the groups by their `ORDER`.
"""

from importlib import import_module
from typing import Annotated

import typer

from tinyjuice import _index
from tinyjuice.base.version import VERSION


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
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # the framed help prints `<bool>` beside each flag
    )
    app.callback()(_root)
    for group in _index.COMMANDS:
        import_module(f"tinyjuice.cli.{group}").register(app)
    for command in app.registered_commands:
        # Left to itself, the list of commands cuts each summary at the end of its line.
        command.short_help = (command.help or command.callback.__doc__ or "").split("\n\n")[0]
    # On Windows typer would expand `*`, `~` and variables, in a wrapped command's words too.
    app(prog_name="tinyjuice", windows_expand_args=False)
