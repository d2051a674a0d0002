"""Net savings by day, host and command family."""

from rich.console import Console
from rich.text import Text

from tinyjuice.reports import chart
from tinyjuice.reports.summary import Summary
from tinyjuice.reports.tally import Tally, summed

_RETRIEVALS_SHOWN = 5


def as_json(summary: Summary) -> dict[str, object]:
    aged = summary.ageing
    return {
        "total": summed(summary.groups["by_day"].values()).figures(),
        **{
            title: {name: sums.figures() for name, sums in sorted(rows.items())}
            for title, rows in summary.groups.items()
        },
        "ageing": {
            "times": aged.results,
            "stubs": aged.views,
            "tokens_before": aged.tokens_before,
            "tokens_freed": aged.tokens_before - aged.tokens_after,
            "stubs_retrieved": aged.views_retrieved,
            "tokens_retrieved": aged.tokens_retrieved,
            "net_freed": aged.net_saved,
        },
    }


def draw(console: Console, summary: Summary) -> None:
    if has_views := bool(summary.groups["by_day"]):
        _views(console, summary)
    if summary.ageing != Tally():
        console.line(has_views)
        _ageing(console, summary.ageing)


def _ageing(console: Console, aged: Tally) -> None:
    console.print(chart.headline(aged, "freed by ageing, net of retrievals", "those conversations"))
    stubs, times = chart.count(aged.views, "stub"), chart.count(aged.results, "ageing")
    chart.amounts(
        console,
        (aged.tokens_before - aged.tokens_after, f"freed by {stubs}, in {times}"),
        (aged.tokens_retrieved, f"retrieved afterwards, from {aged.views_retrieved:,} of them"),
    )


def _views(console: Console, summary: Summary) -> None:
    days, hosts, families = summary.groups.values()
    sums = summed(days.values())
    console.print(chart.headline(sums, "saved, net of retrievals"))
    chart.amounts(
        console,
        (
            sums.tokens_before,
            f"the hosts would have shown, in {chart.count(sums.results, 'result')}",
        ),
        (sums.tokens_after, f"sent, with {chart.count(sums.views, 'view')}"),
        (sums.tokens_retrieved, "retrieved afterwards"),
    )
    _section(console, "Day", chart.latest(days))
    _section(console, "Host", chart.largest(hosts))
    _section(console, "Command family", chart.largest(families))
    _largest_retrievals(console, families)
    scope = (
        "\nTokens are estimates. Percentages are of the tool output in the ledger, which lacks "
        "most results under 512 bytes and tools without a hook. `tinyjuice replay` gives the "
        "smaller share of everything sent, and of the bill."
    )
    if summary.longer:
        scope += (
            f" {chart.count(summary.longer, 'view')} showed more than the host's own preview of a"
            " large output would have, which counts as a loss."
        )
    console.print(Text(scope, "dim"))


def _section(console: Console, title: str, rows: dict[str, Tally]) -> None:
    def retrieved(label: str) -> str:
        sums = rows[label]
        return f"{sums.views_retrieved} of {sums.views}" if sums.views else ""

    chart.bars(console, title, rows, ("net saved", "retrieved"), retrieved)


def _largest_retrievals(console: Console, families: dict[str, Tally]) -> None:
    """A family whose retrievals cancel its saving may have no bar, so these are listed apart."""
    costs = [(sums.tokens_retrieved, name) for name, sums in families.items()]
    lines = [
        (cost, chart.plain(name))
        for cost, name in sorted(costs, reverse=True)[:_RETRIEVALS_SHOWN]
        if cost
    ]
    if lines:
        console.print(Text("\nMost tokens retrieved", "bold"))
        chart.amounts(console, *lines)
