"""The text of an outline: a row for each of a file's main parts, with its true line range."""

from tinyjuice.base.text import printable
from tinyjuice.compressors.code import parts as code_parts
from tinyjuice.compressors.code.part import Part
from tinyjuice.engine.reads.printed import Printed
from tinyjuice.view import markers

# Hosts send a longer note to a file, or cut it.
MAX_CHARS = 8_000
_TITLE_CHARS = 110
_MAX_DEPTH = 3
# With fewer parts, or parts that cover less of the file, there is no outline.
_MIN_PARTS = 3
_MIN_COVERED_SHARE = 0.3


def parts_in(file: Printed) -> list[Part]:
    found = code_parts.of(file.path, file.lines)
    return [
        p for p in found if p.last >= file.first and p.first <= file.last and p.depth <= _MAX_DEPTH
    ]


def text_of(file: Printed, parts: list[Part], room: int) -> str | None:
    """Of the lines `file.first` to `file.last`. None if no useful outline fits in `room`."""
    name = printable(file.name)[-_TITLE_CHARS:]
    title = f"[the main parts of lines {file.first}-{file.last} of {name}, quoted, by line range"
    rows = {at: _row(part) for at, part in enumerate(parts) if part.last >= file.first}
    count, room = len(rows), min(room, MAX_CHARS) - len(title) - markers.MARKER_CHARS
    size = sum(len(row) + 1 for row in rows.values())
    # The shortest parts go first, so a nested part never stays without its parent.
    for at in sorted(rows, key=lambda at: (parts[at].last - parts[at].first, -parts[at].depth)):
        if size <= room:
            break
        size -= len(rows.pop(at)) + 1
    covered = {n for at in rows for n in range(parts[at].first, parts[at].last + 1)}
    wanted = range(file.first, file.last + 1)
    if (
        len(rows) < _MIN_PARTS
        or len(covered.intersection(wanted)) < len(wanted) * _MIN_COVERED_SHARE
    ):
        return None
    if count > len(rows):
        title += f"; {count - len(rows)} shorter parts are not listed"
    return "\n".join([f"{title}]", *rows.values()])


def _row(part: Part) -> str:
    title = printable(" ".join(part.title.split()))
    if len(title) > _TITLE_CHARS:
        title = f"{title[:_TITLE_CHARS]}…"
    span = f"{part.first}-{part.last}" if part.last > part.first else part.first
    return f"{' ' * part.depth}{span} {markers.disarm_footers(title)}"
