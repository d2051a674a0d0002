"""Net savings by day, host and command family."""

import time
from collections.abc import Callable

from rich.console import Console
from rich.text import Text

from tinyjuice.reports import chart, tally
from tinyjuice.reports.tally import Posting, Tally
from tinyjuice.storage.ledger import Entry


def _day(entry: Entry) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(entry.time))


_KEYS: dict[str, Callable[[Entry], str]] = {
    "by_day": _day,
    "by_host": lambda entry: entry.host,
    "by_family": lambda entry: entry.family,
}


def as_json(posted: list[Posting]) -> dict[str, object]:
    return {"total": tally.total(posted).figures()} | {
        title: {name: sums.figures() for name, sums in sorted(tally.grouped(posted, key).items())}
        for title, key in _KEYS.items()
    }


def draw(console: Console, posted: list[Posting]) -> None:
    sums = tally.total(posted)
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
    days, hosts, families = (tally.grouped(posted, key) for key in _KEYS.values())
    _section(console, "Day", chart.latest(days))
    _section(console, "Host", chart.largest(hosts))
    _section(console, "Command family", chart.largest(families))
    scope = (
        "\nTokens are estimates. Percentages are of the results in the ledger, which lacks "
        "most under 512 bytes, tools without a hook and the rest of the conversation."
    )
    if longer := sum(amount.tokens_after > amount.tokens_before for _, amount in posted):
        scope += (
            f" {chart.count(longer, 'view')} showed more than the host's own preview of a large"
            " output would have, which counts as a loss."
        )
    console.print(Text(scope, "dim"))


def _section(console: Console, title: str, rows: dict[str, Tally]) -> None:
    def retrieved(label: str) -> str:
        sums = rows[label]
        return f"{sums.views_retrieved} of {sums.views}" if sums.views else ""

    chart.bars(console, title, rows, ("net saved", "retrieved"), retrieved)
