"""`retrieve`, `ls`, `cat`, `rm` and `gc`: the stored originals."""

import contextlib
import json
import sys
import time
from typing import Annotated

import typer

from tinyjuice.cli import mcp, retrieve
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.reports import chart
from tinyjuice.storage import caches, handover, ledger, purge, store

ORDER = 30


def register(app: typer.Typer) -> None:
    # `entry` runs these two without loading typer. They are here to be listed in --help.
    summary = "Print the original of a view: TOKEN [--lines A:B] [--path PATH] [--grep PATTERN]."
    app.command("retrieve", help=summary)(cat)
    summary = (
        "Serve `retrieve` as an MCP tool or, with `-- COMMAND...`, compact a server's results."
    )
    app.command("mcp", help=summary)(lambda: mcp.main([]))
    for command in (ls, cat, rm, gc):
        app.command()(command)


def ls(format: FormatOption = Format.TEXT) -> None:
    """List the stored originals, newest first."""
    try:
        entries = store.entries()[::-1]
    except OSError as error:
        refuse(f"cannot read {error.filename}: {error.strerror}")
    families = _families()
    if format is Format.JSON:
        rows = [
            {"token": e.token, "bytes": e.size, "stored_at": e.stored_at}
            | {"family": families.get(e.token)}
            for e in entries
        ]
        print(json.dumps(rows, indent=2))
        return
    if not entries:
        print("No originals are stored yet.", file=sys.stderr)
    for entry in entries:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.stored_at))
        family = chart.plain(families.get(entry.token, "-"))
        say(f"{entry.token}  {when}  {entry.size:>11,} bytes  {family}")


def _families() -> dict[str, str]:
    """By token. The store keeps no command, so only the ledger knows."""
    found: dict[str, str] = {}
    with contextlib.suppress(OSError):
        for entry in ledger.read():
            if entry and entry.is_view and entry.originals:
                found.setdefault(entry.originals[0], entry.family)
    return found


def cat(token: Annotated[str, typer.Argument(help="From a view's footer, or from `ls`.")]) -> None:
    """Print a whole original, exactly."""
    raise typer.Exit(retrieve.main(["--", token]))


def rm(
    tokens: Annotated[list[str], typer.Argument(metavar="TOKEN...", help="As `ls` lists them.")],
) -> None:
    """Delete originals. The views that name them can no longer be opened."""
    if malformed := [token for token in tokens if not store.is_token(token)]:
        refuse(f"{malformed[0][:80]!r} is not a token; `tinyjuice ls` lists them", 2)
    missing = []
    for token in dict.fromkeys(tokens):
        try:
            if store.remove(token):
                say(f"Removed {token}.")
            else:
                missing.append(token)
        except OSError as error:
            refuse(f"cannot delete {error.filename}: {error.strerror}")
    if missing:
        refuse(f"no original is stored for {', '.join(missing)}")


def gc(
    ttl_secs: Annotated[
        int | None, typer.Option(min=0, help="Remove older originals (30 days; 0: no limit).")
    ] = None,
    max_bytes: Annotated[
        int | None, typer.Option(min=0, help="Shrink to this size (512 MiB; 0: no limit).")
    ] = None,
) -> None:
    """Remove expired originals now, as hooks do by themselves, and the memory of repeats."""
    ttl = store.ttl_seconds() if ttl_secs is None else ttl_secs
    try:
        removed = store.shrink(ttl, store.max_bytes() if max_bytes is None else max_bytes)
        purge.forget_repeats()
        handover.expire()
        caches.forget_deleted()
        kept = len(store.entries())
    except OSError as error:
        refuse(f"cannot clean {error.filename}: {error.strerror}")
    say(f"Removed {len(removed)} ({sum(removed):,} bytes), kept {kept}.")
