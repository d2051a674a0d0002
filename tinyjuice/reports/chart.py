"""Bar charts for a terminal. Labels are drawn as text, never read as markup."""

from collections.abc import Callable, Mapping

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tinyjuice.base.text import printable
from tinyjuice.reports.tally import Tally, summed

ROWS = 12
_LABEL_CELLS = 24
_MAX_BAR_CELLS = 30
# What the figures beside a bar take, with the space between columns.
_FIGURE_CELLS = 33
_PERCENT_CELLS = 6


def plain(text: str) -> str:
    """Stored text as one line that cannot steer a terminal."""
    return " ".join(printable(text).split())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(sums: Tally, words: str, whole: str = "tool output") -> Text:
    share = "" if sums.net_percent is None else f" ({sums.net_percent}% of {whole})"
    colour = "red" if sums.net_saved < 0 else "green"
    return Text.assemble((f"{sums.net_saved:,} tokens{share}", f"bold {colour}"), f" {words}")


def amounts(console: Console, *lines: tuple[int, str]) -> None:
    for amount, meaning in lines:
        console.print(Text(f"{amount:>13,} {meaning}"))


def largest(groups: dict[str, Tally]) -> dict[str, Tally]:
    """The largest gains and losses, best first, and one row for all the others."""
    names = sorted(groups, key=lambda n: (-abs(groups[n].net_saved), -groups[n].tokens_before, n))
    shown = sorted(names[:ROWS], key=lambda name: -groups[name].net_saved)
    return {name: groups[name] for name in shown} | _merged(groups, names[ROWS:], "more")


def latest(days: dict[str, Tally]) -> dict[str, Tally]:
    names = sorted(days)
    return _merged(days, names[:-ROWS], "earlier") | {name: days[name] for name in names[-ROWS:]}


def _merged(groups: dict[str, Tally], names: list[str], word: str) -> dict[str, Tally]:
    rest = summed(groups[name] for name in names)
    return {f"({len(names)} {word})": rest} if names else {}


def bars(
    console: Console,
    title: str,
    rows: dict[str, Tally],
    headings: tuple[str, str],
    noted: Callable[[str], str],
) -> None:
    """Losses grow to the left of the axis. `headings` are of the saving and of `noted(label)`."""
    cells = max(min(console.width - _LABEL_CELLS - _FIGURE_CELLS, _MAX_BAR_CELLS), 2)
    values = [0, *(sums.net_saved for sums in rows.values())]
    scale = (cells - 1) / (max(values) - min(values) or 1)
    axis = _length(min(values), scale)
    gain, loss = _blocks(console)
    table = _table(title)
    table.add_column(width=cells, no_wrap=True, overflow="crop")
    for heading, width in ((headings[0], 11), ("%", 7), (headings[1], 11)):
        table.add_column(heading, justify="right", min_width=width, no_wrap=True)
    for label, sums in rows.items():
        length = _length(sums.net_saved, scale)
        if sums.net_saved < 0:
            bar = Text(" " * (axis - length) + loss * length, "red")
        else:
            bar = Text(" " * axis + gain * length, "green")
        percent = "" if sums.net_percent is None else f"{sums.net_percent:.0f}%"
        table.add_row(Text(plain(label)), bar, f"{sums.net_saved:,}", percent, noted(label))
    console.print()
    console.print(table)


def shares(
    console: Console,
    title: str,
    headings: tuple[str, ...],
    rows: Mapping[str, tuple[float, ...]],
    colour: str,
) -> None:
    """A bar and a percentage under each heading, all on one scale."""
    room = (console.width - _LABEL_CELLS - 2) // len(headings) - _PERCENT_CELLS - 2
    cells = max(min(room, _MAX_BAR_CELLS), 2)
    scale = cells / (max(abs(value) for values in rows.values() for value in values) or 1)
    gain, loss = _blocks(console)
    table = _table(title)
    for heading in headings:
        table.add_column(heading, width=cells + _PERCENT_CELLS + 1, no_wrap=True, overflow="crop")
    for label, values in rows.items():
        drawn = (
            Text.assemble(
                f"{value:>{_PERCENT_CELLS - 1}.1f}% ",
                (
                    (loss if value < 0 else gain) * _length(value, scale),
                    "red" if value < 0 else colour,
                ),
            )
            for value in values
        )
        table.add_row(Text(plain(label)), *drawn)
    console.print()
    console.print(table)


def _table(title: str) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="bold")
    table.add_column(title, width=_LABEL_CELLS, overflow="fold")
    return table


def _blocks(console: Console) -> tuple[str, str]:
    """The characters for a gain and for a loss."""
    return ("#", "-") if console.options.ascii_only else ("█", "▒")


def _length(value: float, scale: float) -> int:
    return max(round(abs(value) * scale), 1) if value else 0
