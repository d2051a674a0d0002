"""A read that the host would cut: all that it would have shown, and an outline of the rest."""

from bisect import bisect_left

from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import CompressOutput
from tinyjuice.compressors.code.languages import MAX_PARSED_CHARS
from tinyjuice.engine import publish
from tinyjuice.engine.reads import excerpt, outline, printed
from tinyjuice.engine.reads.excerpt import LEFT_OUT, OUTLINE, Excerpt
from tinyjuice.engine.reads.printed import Printed
from tinyjuice.engine.task import Task

# A shorter match with what the host shows may be a coincidence.
_MIN_END_CHARS = 40
# What the host may add to the two ends: a notice, a path.
_NOTICE_CHARS = 1_000


def view(task: Task) -> CompressOutput | None:
    call = task.call
    if call.reader.host_shows is None or len(call.output) > 2 * MAX_PARSED_CHARS:
        return None
    lines, rows = split_lines(call.output), _rows_cut(call.output, call.reader.host_shows)
    if not rows or not (files := printed.within(call, rows)):
        return None
    if call.reader.takes_note:
        raw = publish.unchanged(call, Reason.COMPRESSED)
        return raw.replace(
            body=call.reader.host_shows, footer=_ranges(files), applied=True, compressor=OUTLINE
        )
    room = excerpt.room_beside(call, lines[: rows.start] + lines[rows.stop :])
    note = _outlines(files, room)
    return excerpt.view(task, Excerpt(OUTLINE, {rows: LEFT_OUT}, note)) if note else None


def _rows_cut(output: str, shown: str) -> range | None:
    """The lines of which the host shows nothing. None unless it shows just the output's ends."""
    text, sizes = output.rstrip("\n"), range(1, len(shown) + 1)
    head = bisect_left(sizes, True, key=lambda size: text[:size] not in shown)
    tail = bisect_left(sizes, True, key=lambda size: text[-size:] not in shown)
    if shown == text[:head]:
        tail = 0
    head, tail = (size if size >= _MIN_END_CHARS else 0 for size in (head, tail))
    if head + tail < len(shown) - _NOTICE_CHARS:
        return None
    start = text.count("\n", 0, head - 1) + 1 if head else 0
    return range(start, text.count("\n", 0, len(text) - tail) + (not tail))


def _ranges(files: list[Printed]) -> str:
    """A note beside a result may get the developer's role, so it quotes nothing, not even names."""
    ranges = ", then ".join(f"lines {file.first}-{file.last}" for file in files)
    source = "the file" if len(files) == 1 else "the files, in the order printed"
    return (
        f"[The truncated result above has none of {ranges} of {source}. Print a range to see it.]"
    )


def _outlines(files: list[Printed], room: int) -> str | None:
    room = min(room, outline.MAX_CHARS)
    total = sum(file.last - file.first + 1 for file in files)
    texts = (
        outline.text_of(file, outline.parts_in(file), room * (file.last - file.first + 1) // total)
        for file in files
    )
    return "\n".join(filter(None, texts)) or None
