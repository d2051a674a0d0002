"""`stats`, `discover`, `show` and `replay`: what was saved, and at what price."""

import gc
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from tinyjuice.cli.common import Format, FormatOption, emit, refuse
from tinyjuice.reports import chart, discover, show, stats, summary, tally
from tinyjuice.storage import ledger, store

ORDER = 40

_SECONDS = {"h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}
_FINDINGS_SHOWN = 10

Since = Annotated[
    str | None,
    typer.Option(metavar="WHEN", help="An age (12h, 7d, 4w) or a local date (2026-01-31)."),
]


def register(app: typer.Typer) -> None:
    app.command("stats")(_stats)
    app.command("discover")(_discover)
    app.command("show")(_show)
    app.command("replay")(_replay)


def _start_of(since: str | None) -> float:
    if since is None:
        return 0
    if age := re.fullmatch(r"([0-9]{1,6}) *([hdw])", since.strip().lower()):
        return time.time() - int(age[1]) * _SECONDS[age[2]]
    try:
        return datetime.fromisoformat(since.strip()).timestamp()
    except (ValueError, OverflowError, OSError):  # Windows has no time before 1970
        refuse(f"--since takes an age (12h, 7d, 4w) or a date (2026-01-31), not {since!r}", 2)


@contextmanager
def _reading_ledger() -> Iterator[None]:
    # Entries form no cycles, and the collector would go through them again and again.
    gc.disable()
    try:
        yield
    except OSError as error:
        refuse(f"cannot read the ledger in {ledger.folder()}: {error.strerror}")
    finally:
        gc.enable()


def _print_json(report: dict[str, object]) -> None:
    typer.echo(json.dumps({"version": 1} | report, indent=2))


def _print_ledger_notes(console: Console, is_empty: bool, since: str | None, damaged: int) -> None:
    if is_empty and since:
        console.print(Text("The ledger has nothing in that period."))
    elif is_empty:
        console.print(Text("The ledger is empty: hooks fill it after `tinyjuice install`."))
        console.print(Text("`tinyjuice replay` shows what past conversations would have saved."))
    from tinyjuice.policies import settings

    policy = settings.load(None)
    if not policy.values.ledger:
        note = f"No calls are being added: the ledger is turned off by {policy.sources['ledger']}."
        console.print(Text(chart.plain(note)), soft_wrap=True)
    if damaged:
        console.print(Text(f"Skipped {chart.count(damaged, 'damaged line')} of the ledger."))


def _stats(since: Since = None, output_format: FormatOption = Format.TEXT) -> None:
    """Chart the net tokens saved by day, host and command family."""
    with _reading_ledger():
        sums = summary.since(_start_of(since))
    if output_format is Format.JSON:
        _print_json(stats.as_json(sums) | {"damaged_lines": sums.damaged_lines})
        return
    console, is_empty = Console(), not (sums.groups["by_day"] or sums.ageing != tally.Tally())
    if not is_empty:
        stats.draw(console, sums)
    _print_ledger_notes(console, is_empty, since, sums.damaged_lines)


def _discover(
    since: Since = None,
    with_history: Annotated[
        bool, typer.Option("--history/--no-history", help="Also read the newest conversations.")
    ] = True,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the commands for which a rule or a policy would pay, by the tokens that are left."""
    with _reading_ledger():
        lines = list(ledger.read())
    start, entries = _start_of(since), list(filter(None, reversed(lines)))
    books = tally.Books.of(entries, start)
    if with_history:
        from tinyjuice.reports import history  # it loads the whole pipeline

        past = history.entries(history.newest_transcripts(start), start, entries)
        books = tally.Books([*past, *books.results], books.retrievals)
    damaged = lines.count(None)
    found = discover.findings(books)
    if output_format is Format.JSON:
        _print_json({"findings": list(map(asdict, found)), "damaged_lines": damaged})
        return
    console = Console()
    for finding in found[:_FINDINGS_SHOWN]:
        console.print(Text(chart.plain(finding.problem), "bold"), soft_wrap=True)
        console.print(Text(f"  {chart.plain(finding.next_step)}"), soft_wrap=True)
    if more := found[_FINDINGS_SHOWN:]:
        console.print(Text(f"{len(more)} more are listed by --format json."))
    if books and not found:
        results = chart.count(len(books.results), "result")
        console.print(Text(f"Nothing to suggest from {results}."))
    _print_ledger_notes(console, not books, since, damaged)


def _show(
    token: Annotated[
        str | None, typer.Argument(help="From a view's footer. The latest view by default.")
    ] = None,
) -> None:
    """Print an original, dimming the lines that the model did not see."""
    try:
        token = show.latest_token() if token is None else token
        if token is None:
            refuse("no view has been made yet, so there is nothing to show")
        original = store.get(token)
        view = show.latest_view(token)
    except (ValueError, LookupError, OSError) as error:
        refuse(str(error), 2 if isinstance(error, ValueError) else 1)
    console = Console()
    colour = console.color_system is not None and not console.no_color
    emit("".join(f"{line}\n" for line in show.lines(token, original, view, colour)))


class _Profile(StrEnum):
    LIGHT = "light"
    FULL = "full"
    MAX = "max"


def _replay(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Transcripts, or folders of them. The hosts' own folders by default."),
    ] = None,
    failures: Annotated[
        bool, typer.Option("--failures/--no-failures", help="As for `install claude-code`.")
    ] = True,
    profile: Annotated[
        _Profile | None, typer.Option(help="In place of your policy's. max also cuts file reads.")
    ] = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """See what would have been saved in past conversations."""
    # These load the whole pipeline, which no other command should wait for.
    from rich.progress import Progress

    from tinyjuice.reports import replay, replay_report
    from tinyjuice.reports.transcripts import files

    places = paths or files.default_folders()
    try:
        for path in paths or ():
            path.stat()
        sizes = {path: path.stat().st_size for path in files.transcripts_in(places)}
    except OSError as error:
        refuse(f"cannot read {error.filename}: {error.strerror}")
    if not sizes:
        refuse(f"found no transcript in {', '.join(map(str, places))}")
    errors = Console(stderr=True)
    progress = Progress(console=errors, transient=True, disable=not errors.is_terminal)
    # Rules and policies are cached as they load, and a replay must leave nothing behind.
    with (
        TemporaryDirectory() as cache,
        replay.variable("XDG_CACHE_HOME", cache),
        replay.variable("TINYJUICE_PROFILE", profile) if profile else nullcontext(),
        progress,
    ):
        task = progress.add_task(chart.count(len(sizes), "transcript"), total=sum(sizes.values()))
        player = replay.Replay(files.Reading(lambda size: progress.advance(task, size), failures))
        for path in sizes:
            player.play(path)
    if not player.reading.transcripts:
        name, why = next(iter(player.reading.skipped_files.items()))
        refuse(f"cannot replay {name}: {why}")
    if output_format is Format.JSON:
        _print_json(replay_report.as_json(player))
    else:
        replay_report.draw(Console(), player)
