"""pytest's summary of warnings."""

from itertools import groupby

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_WARNED = Label(
    "lines of tests and source", HideReason.DETAIL, "line of source", "tests and source"
)
_MORE_WARNINGS = Label("lines of warnings", HideReason.CUT, "line of warnings")
# The warnings that stay when a view is cut.
_WARNING_CHARS = 2_000


def read(sheet: Sheet, body: range) -> None:
    """Each warning once, with its places. The tests that raised it and its source are detail."""
    lines, title = sheet.lines, body.start - 1
    end = next((at for at in body if lines[at].startswith("-- Docs: ")), None)
    if end is None:
        return
    sheet.show(title, Rank.ORDINARY, f"== {sheet.shown(title).strip('= ')} ==")
    # Each warning's text after its place, with the lines of each place that it was raised at.
    warnings: dict[str, list[list[int]]] = {}
    for is_indented, run in groupby(range(body.start, end + 1), lambda at: lines[at][:1] in " "):
        own = [at for at in run if lines[at]]
        if not is_indented:
            sheet.hide((at for at in own if ".py" in lines[at] or at == end), _WARNED)
        elif own and "Warning: " in lines[own[0]]:
            if len(own) > 1 and lines[own[-1]].startswith("    "):
                sheet.hide([own.pop()], _WARNED)
            text = "\n".join(map(sheet.shown, own)).partition(": ")[2]
            warnings.setdefault(text, []).append(own)
    is_movable = not (sheet.is_ci or sheet.job.reading.asks_for_order)
    sheet.allow_moves(title, end)
    for text, copies in warnings.items():
        indexes = [index for own in copies for index in own]
        if not is_movable or not sheet.job.literal.isdisjoint(indexes):
            continue
        places = ", ".join(sheet.shown(own[0]).partition(": ")[0].strip() for own in copies)
        said = f"{places}: {text}"
        shown_at = title if len(sheet.shown(title)) + len(said) <= _WARNING_CHARS else indexes[0]
        sheet.show(shown_at, text=f"{sheet.shown(title)}\n{said}" if shown_at == title else said)
        for index in indexes:
            if index != shown_at:
                sheet.fold(index, shown_at)
        if shown_at != title:
            sheet.set_aside([shown_at], _MORE_WARNINGS, title)
