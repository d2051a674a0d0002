"""Net savings by day, host and command family."""

from rich.console import Console
from rich.text import Text

from tinyjuice.reports import chart
from tinyjuice.reports.summary import Summary
from tinyjuice.reports.tally import Tally, summed

_RETRIEVALS_SHOWN = 5


def as_json(summary: Summary) -> dict[str, object]:
    return {"total": summed(summary.groups["by_day"].values()).figures()} | {
        title: {name: sums.figures() for name, sums in sorted(rows.items())}
        for title, rows in summary.groups.items()
    }


def draw(console: Console, summary: Summary) -> None:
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
        "\nTokens are estimates. Percentages are of the results in the ledger, which lacks "
        "most under 512 bytes, tools without a hook and the rest of the conversation."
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
    """A family whose retrievals ate its saving nets to little, and may have no bar of its own."""
    costs = [(sums.tokens_retrieved, name) for name, sums in families.items()]
    lines = [
        (cost, chart.plain(name))
        for cost, name in sorted(costs, reverse=True)[:_RETRIEVALS_SHOWN]
        if cost
    ]
    if lines:
        console.print(Text("\nMost tokens retrieved", "bold"))
        chart.amounts(console, *lines)
