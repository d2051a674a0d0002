"""The shares of everything sent and of the bill, for people and for programs."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from tinyjuice.conversation import Moment
from tinyjuice.reports import chart, spending
from tinyjuice.reports.spending import Freed, Spending, Way

_MOMENTS = {
    Moment.COLD: "cold_cache",
    Moment.FULL: "instead_of_summary",
    Moment.ASKED: "on_request",
}
_WAYS = {Way.VIEWS: "views", Way.MAX: "views, profile max", Way.AGEING: "ageing at a cold cache"}
_PRICES = (
    "Each is alone, and pays a request for what the agent went on to need. The bill prices a cache "
    f"read at {spending.CACHE_READ:g} of an input token, a write at {spending.CACHE_WRITE:g} "
    f"({spending.CACHE_WRITE_FOR_AN_HOUR:g} for an hour) and output at {spending.OUTPUT:g}."
)


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) + 0.0 if whole else 0.0


def _sources(spent: Spending) -> dict[str, float]:
    rows = sorted(spent.by_source.items(), key=lambda row: (-row[1], row[0]))
    return {name: count for name, count in rows if round(count)}


def as_json(spent: Spending) -> dict[str, object] | None:
    if not spent.requests:
        return None
    total = spent.total
    return {
        "requests": len(spent.requests),
        "tokens_sent": round(total.sent),
        "bill": round(total.bill),
        "by_source": {
            name: {"tokens": round(count), "percent": _percent(count, total.sent)}
            for name, count in _sources(spent).items()
        },
        "would_save": {
            way: {
                "tokens": round(saved.sent),
                "percent_of_sent": _percent(saved.sent, total.sent),
                "percent_of_bill": _percent(saved.bill, total.bill),
            }
            for way, saved in spent.saved.items()
        },
        "ageing": {name: _freed(spent.freed[moment]) for moment, name in _MOMENTS.items()},
        "summaries": spent.summaries,
    }


def _freed(freed: Freed) -> dict[str, float]:
    percent = _percent(freed.tokens, freed.out_of)
    return {"times": freed.times, "tokens_freed": round(freed.tokens), "percent": percent}


def draw(console: Console, spent: Spending) -> None:
    if not spent.requests:
        console.print(Text("\nThese transcripts record no usage, so shares of it are not known."))
        return
    total, requests = spent.total, chart.count(len(spent.requests), "request")
    console.print(Text(f"\n{round(total.sent):,} tokens were sent in {requests}", "bold"))
    rows = list(_sources(spent).items())
    if len(rest := rows[chart.ROWS :]) > 1:
        rows[chart.ROWS :] = [(f"({len(rest)} more)", sum(count for _, count in rest))]
    by_source = {name: (_percent(count, total.sent),) for name, count in rows}
    chart.shares(console, "Where they went", ("of all sent",), by_source, "cyan")
    saved = {
        _WAYS[way]: (_percent(amount.sent, total.sent), _percent(amount.bill, total.bill))
        for way, amount in spent.saved.items()
        if spent.can_age or way is not Way.AGEING
    }
    chart.shares(console, "What would come off", ("of all sent", "of the bill"), saved, "green")
    console.print(Text(_PRICES, "dim"))
    if lines := list(_on_ageing(spent)):
        console.print(Text("\nAgeing would have freed", "bold"))
        chart.amounts(console, *lines)


def _on_ageing(spent: Spending) -> Iterator[tuple[int, str]]:
    for moment in _MOMENTS:
        if not (freed := spent.freed[moment]).times:
            continue
        when = {
            Moment.COLD: f"at {chart.count(freed.times, 'cold cache')}",
            Moment.FULL: f"in place of {freed.times:,} of {spent.summaries:,} summaries",
            Moment.ASKED: f"on request, in {chart.count(freed.times, 'long conversation')}",
        }[moment]
        yield (
            round(freed.tokens),
            f"tokens {when}: {freed.tokens / freed.out_of:.0%} of the context",
        )
