"""The lines of a result that its stub keeps: how it ended, why it failed, or its headings."""

import re

from tinyjuice.base.text import visible_lines
from tinyjuice.view import failures, markers
from tinyjuice.view.failures import Strength

_LINE_CHARS = 240
_CAUSE_CHARS = 1_500
_HEADINGS_CHARS, _HEADINGS_SHARE = 1_000, 1 / 16
_TOTALS_LINES = 2
# A failure's place and message are on the lines around the one that reports it.
_NEIGHBOURS = (1, -1, 2, -2, 3)
_LAST_LINES = 5


def has_verdict(text: str) -> bool:
    """Whether it starts or ends with a run's totals or the report of a failure."""
    lines = text.strip().split("\n")
    edges = (*lines[:1], *lines[-_LAST_LINES:])
    return any(
        failures.is_totals(one) or failures.strength(one) is Strength.REPORT for one in edges
    )


def ending(text: str) -> list[str]:
    """The last totals, or else the last line."""
    lines = _lines(text)
    return [lines[at] for at in _ending(lines)]


def cause(text: str, has_failed: bool) -> list[str]:
    """The ending, and each distinct failure with the lines around it. `…` stands for the rest.

    A pipe hides the exit status, so output that reports failures has them kept in any case.
    """
    lines = _lines(text)
    found = failures.scan(lines)
    reports = [at for at, strength in found.items() if strength is Strength.REPORT]
    if not reports and not has_failed:
        return [lines[at] for at in _ending(lines)]
    # In words that we do not know, the cause is most often at one end.
    everything = range(len(lines))
    reports = reports or [*everything[:1], *found, *everything[-_LAST_LINES:]]
    distinct = sorted({lines[at]: at for at in reversed(reports)}.values())
    # The last report is often the one that ended the run, so it comes before the others.
    ranked = [*distinct[-1:], *distinct]
    ranked += [at + step for step in _NEIGHBOURS for at in distinct if 0 <= at + step < len(lines)]
    kept, room = set(_ending(lines)), _CAUSE_CHARS
    for at in dict.fromkeys(ranked):
        if (room := room - len(lines[at])) < 0:
            break
        kept.add(at)
    shown: list[str] = []
    for at in sorted(kept):
        shown += ["…", lines[at]] if shown and at - 1 not in kept else [lines[at]]
    if more := len(set(distinct) - kept):
        shown.append(f"[and {more} more that report a failure]")
    return shown


def headings(text: str) -> list[str]:
    """Of a Markdown document, with the numbers that a host put before its lines."""
    for depth in (3, 2, 1):
        found = re.findall(rf"(?m)^ *((?:\d+[\t→:|] ?)?#{{1,{depth}}} .{{1,{_LINE_CHARS}}})", text)
        if sum(map(len, found)) <= min(_HEADINGS_CHARS, len(text) * _HEADINGS_SHARE):
            return found if len(found) > 1 else []
    return []


def _lines(text: str) -> list[str]:
    """Those with words of the tool's. A view's markers would mean nothing in a stub."""
    lines = (line.rstrip().rpartition("\r")[2] for line in visible_lines(text))
    return [
        f"{line[:_LINE_CHARS]}…" if len(line) > _LINE_CHARS else line
        for line in lines
        if line and not line.lstrip().startswith("[…") and not markers.last_footer(line)
    ]


def _ending(lines: list[str]) -> list[int]:
    distinct = {lines[at]: at for at in failures.totals(lines)}
    return sorted(distinct.values())[-_TOTALS_LINES:] or list(range(len(lines))[-1:])
