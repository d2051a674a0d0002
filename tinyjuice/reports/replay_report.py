"""The outcome of a replay, for people and for programs."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from tinyjuice.reports import chart, names, outlines, spending_report
from tinyjuice.reports.replay import NameCounts, Outcome, Replay
from tinyjuice.reports.tally import Tally, summed
from tinyjuice.reports.transcripts.events import Obstacle
from tinyjuice.reports.transcripts.files import Reading

_SKIPPED_FILES_NAMED = 3
_OBSTACLES = {
    Obstacle.FAILED_COMMAND: "Claude Code failures that get no view",
    Obstacle.SCRIPT_CALL: "Codex scripts, which no hook can replace",
    Obstacle.NO_EXIT_CODE: "Codex recorded no exit code for the hook",
    Obstacle.OUTPUT_LOST: "the host no longer has the whole output",
    Obstacle.ALREADY_A_VIEW: "views already; see `tinyjuice stats`",
    Obstacle.POLICY_OFF: "policy off or broken; see `tinyjuice doctor`",
    Obstacle.FAULT: "met a fault or the hook's deadline",
}


def _totals(outcome: Outcome) -> tuple[Tally, NameCounts]:
    sums, counts = summed(outcome.by_host.values()), outcome.names.values()
    return sums, NameCounts(sum(c.used for c in counts), sum(c.hidden for c in counts))


def _figures(sums: Tally, counts: NameCounts | None = None) -> dict[str, object]:
    return {
        "results": sums.results,
        "views": sums.views,
        "tokens_before": sums.tokens_before,
        "tokens_after": sums.tokens_after,
        "saved": sums.net_saved,
        "percent": sums.net_percent,
    } | ({"names_used": counts.used, "names_hidden": counts.hidden} if counts else {})


def as_json(replay: Replay) -> dict[str, object]:
    outcome, reading = replay.outcome, replay.reading
    files, saved = outcome.outlined, _totals(outcome)[0].net_saved
    return {
        "total": _figures(*_totals(outcome)) | {"tokens_to_retrieve": outcome.tokens_to_retrieve},
        "by_host": {name: _figures(sums) for name, sums in sorted(outcome.by_host.items())},
        "by_family": {
            name: _figures(sums, outcome.names.get(name, NameCounts()))
            for name, sums in sorted(outcome.by_family.items())
        },
        **({} if files is None else {"outlines": outlines.figures(files, saved)}),
        "usage": spending_report.as_json(replay.spending),
        "transcripts": reading.transcripts,
        "unreadable_lines": reading.unreadable_lines,
        "skipped_files": reading.skipped_files,
        "no_saving_claimed": {
            why: {"results": sums.results, "tokens": sums.tokens_before}
            for why, sums in sorted(outcome.obstacles.items())
        },
    }


def draw(console: Console, replay: Replay) -> None:
    outcome, reading = replay.outcome, replay.reading
    sums, counts = _totals(outcome)
    console.print(chart.headline(sums, "would have been saved, before retrievals"))
    chart.amounts(
        console,
        (
            sums.tokens_before,
            f"the hosts showed, in {chart.count(sums.results, 'tool result')} "
            f"of {chart.count(reading.transcripts, 'transcript')}",
        ),
        (sums.tokens_after, f"would have been sent, with {chart.count(sums.views, 'view')}"),
    )

    def views(host: str) -> str:
        return f"{outcome.by_host[host].views:,}"

    def hidden(family: str) -> str:
        found = outcome.names.get(family)
        return f"{found.hidden} of {found.used}" if found else ""

    if sums.results:
        chart.bars(console, "Host", chart.largest(outcome.by_host), ("saved", "views"), views)
        families = chart.largest(outcome.by_family)
        chart.bars(console, "Command family", families, ("saved", "hidden"), hidden)
    if outcome.obstacles:
        console.print(Text("\nTokens for which no saving is claimed", "bold"))
    for why, left in sorted(outcome.obstacles.items(), key=lambda pair: -pair[1].tokens_before):
        chart.amounts(
            console,
            (left.tokens_before, f"in {chart.count(left.results, 'result')}: {_OBSTACLES[why]}"),
        )
    if lines := list(_on_names(outcome, sums, counts)):
        console.print(Text("\n" + "\n".join(map(chart.plain, lines))))
    if lines := list(
        outlines.sentences(outcome.outlined or [], sums.net_saved, sums.tokens_before)
    ):
        console.print(Text("\n" + "\n".join(lines)))
    scope = "\nThose are estimates, as shares of all tool results, file reads included."
    console.print(Text(scope, "dim"))
    spending_report.draw(console, replay.spending)
    if lines := list(_on_input(reading)):
        console.print(Text("\n" + "\n".join(map(chart.plain, lines))), soft_wrap=True)


def _on_names(outcome: Outcome, sums: Tally, counts: NameCounts) -> Iterator[str]:
    if counts.used:
        yield (
            f"The agent took {chart.count(counts.used, 'name')} from the replaced results into its "
            f"next {names.NEXT_CALLS} calls. The views would have hidden {counts.hidden:,} "
            f"({counts.hidden / counts.used:.1%})."
        )
    elif sums.views:
        yield f"The agent took no name from those results into its next {names.NEXT_CALLS} calls."
    if counts.hidden:
        examples = ", ".join(
            f"{name} ({family})" for name, family in outcome.hidden_examples.items()
        )
        yield f"For example: {examples}."
        left = sums.net_saved - outcome.tokens_to_retrieve
        yield f"Retrieving each of those results whole would leave {left:,} tokens saved."


def _on_input(reading: Reading) -> Iterator[str]:
    if reading.unreadable_lines:
        yield f"{chart.count(reading.unreadable_lines, 'line')} could not be read."
    for path, why in list(reading.skipped_files.items())[:_SKIPPED_FILES_NAMED]:
        yield f"Skipped {path}: {why}."
    if (more := len(reading.skipped_files) - _SKIPPED_FILES_NAMED) > 0:
        yield f"Skipped {more:,} more, which --format json lists."
