"""`retrieve`, `ls`, `cat` and `gc`: the stored originals."""

import json
import sys
import time
from typing import Annotated

import typer

from tinyjuice.cli import retrieve
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.storage import store


def register(app: typer.Typer) -> None:
    # `entry` runs this one without loading typer; it stands here to be listed in --help.
    summary = "Print the original of a view: TOKEN [--lines A:B] [--grep PATTERN [-C N]]."
    app.command("retrieve", help=summary)(cat)
    for command in (ls, cat, gc):
        app.command()(command)


def ls(format: FormatOption = Format.TEXT) -> None:
    """List the stored originals, newest first."""
    try:
        entries = store.entries()[::-1]
    except OSError as error:
        refuse(f"cannot read {store.folder()}: {error.strerror}")
    if format is Format.JSON:
        rows = [{"token": e.token, "bytes": e.size, "stored_at": e.stored_at} for e in entries]
        print(json.dumps(rows, indent=2))
        return
    if not entries:
        print("No originals are stored yet.", file=sys.stderr)
    for entry in entries:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.stored_at))
        say(f"{entry.token}  {when}  {entry.size:>11,} bytes")


def cat(token: Annotated[str, typer.Argument(help="From a view's footer, or from `ls`.")]) -> None:
    """Print a whole original, exactly."""
    raise typer.Exit(retrieve.main(["--", token]))


def gc(
    ttl_secs: Annotated[
        int | None, typer.Option(min=0, help="Remove older originals (30 days; 0: no limit).")
    ] = None,
    max_bytes: Annotated[
        int | None, typer.Option(min=0, help="Shrink to this size (512 MiB; 0: no limit).")
    ] = None,
) -> None:
    """Remove expired originals now. Hooks also do this by themselves."""
    ttl = store.ttl_seconds() if ttl_secs is None else ttl_secs
    try:
        removed = store.sweep(ttl, store.max_bytes() if max_bytes is None else max_bytes)
    except OSError as error:
        refuse(f"cannot clean {store.folder()}: {error.strerror}")
    freed = sum(entry.size for entry in removed)
    say(f"Removed {len(removed)} ({freed:,} bytes), kept {len(store.entries())}.")
