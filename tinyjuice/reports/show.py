"""An original with the lines that its view left out marked."""

import time
from collections.abc import Iterator

from tinyjuice.base.text import printable, split_lines, strip_colour
from tinyjuice.reports import chart
from tinyjuice.storage import ledger, store
from tinyjuice.storage.ledger_entries import Entry

_DIM, _RESET = "\x1b[2m", "\x1b[0m"
_REWRITTEN_AS = {
    "json": "The view rewrote this JSON, so unmarked lines reached the model in another form, "
    "and perhaps not whole.",
    "html": "The view was this page's text without its markup, so unmarked lines may have been "
    "left out too.",
}
_FOLDED = "Unmarked lines may have been folded, shortened or rewritten."


def _views() -> Iterator[Entry]:
    return (entry for entry in ledger.read() if entry and entry.is_view and entry.originals)


def latest_token() -> str | None:
    """The newest original in the store."""
    stored = store.entries()
    return stored[-1].token if stored else None


def latest_view(token: str) -> Entry | None:
    return next((entry for entry in _views() if token in entry.originals), None)


def lines(token: str, original: str, view: Entry | None, colour: bool) -> Iterator[str]:
    shown = [strip_colour(line).rstrip("\r") for line in split_lines(original)]
    unseen = bytearray(len(shown))
    for first, last in view.gaps if view else ():
        span = slice(max(first - 1, 0), last)
        unseen[span] = b"\1" * len(unseen[span])
    yield from _heading(token, view, sum(unseen), len(shown))
    yield ""
    width = len(str(len(shown)))
    for number, (text, is_unseen) in enumerate(zip(shown, unseen, strict=True), 1):
        line = f"{number:>{width}} {'-' if is_unseen else '|'} {printable(text)}"
        yield f"{_DIM}{line}{_RESET}" if is_unseen and colour else line


def _heading(token: str, view: Entry | None, unseen: int, total: int) -> Iterator[str]:
    if view is None:
        yield f"{token}: {chart.count(total, 'line')}"
        yield "The ledger has no entry for this original, so what the model saw of it is unknown."
        return
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(view.time))
    source = chart.plain(f"{view.family} in {view.host}")
    yield f"{token}: {source}, {when}, {view.before:,} tokens became {view.after:,}"
    if not view.lossy:
        yield "Nothing was left out: the view only folded or rearranged these lines."
        return
    if unseen:
        yield f"{unseen:,} of {total:,} lines, marked -, were left out of the view or cut short."
    yield _REWRITTEN_AS.get(view.compressor, _FOLDED)
    if len(view.gaps) >= ledger.MAX_GAPS:
        yield f"The ledger kept only the first {ledger.MAX_GAPS:,} gaps: later ones are not marked."
