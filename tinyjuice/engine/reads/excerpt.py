"""A read of which some lines are shown exactly, and a note stands for the rest."""

import os

from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import views
from tinyjuice.engine.reads import outline
from tinyjuice.engine.reads.printed import Printed
from tinyjuice.engine.task import Task
from tinyjuice.view import markers
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label

OUTLINE = "outline"
OUTLINED_FROM_LINES = 300
LEFT_OUT = Label("lines", HideReason.PROSE)
# An agent must follow all of these files, so they are never outlined.
_INSTRUCTIONS = ("agents.md", "claude.md", "claude.local.md", "gemini.md", "skill.md")
# The opening that is shown has the imports, and stops at the first declaration.
_OPENING_LINES = range(5, 30)
_OPENING_CHARS = 2_500
_MAX_OUTLINE_SHARE = 0.25
_MARKER_AND_FOOTER_CHARS = 500


class Excerpt(Record):
    compressor: str
    # Rows of the output, counted from 0.
    hidden: dict[range, Label]
    # The text that follows the last gap.
    note: str


def opening_of(file: Printed, call: ToolCall) -> tuple[Excerpt, int] | None:
    """A long file's first lines with an outline of the rest, and the first line left out."""
    if not file.is_asked_whole or len(file.lines) < OUTLINED_FROM_LINES:
        return None
    if os.path.basename(file.name).lower() in _INSTRUCTIONS:
        return None
    parts = outline.parts_in(file.replace(last=len(file.lines)))
    starts = (part.first - 1 for part in parts if part.first - 1 in _OPENING_LINES)
    shown = max(next(starts, _OPENING_LINES.stop), file.first)
    while shown > file.first and sum(map(len, file.lines[:shown])) > _OPENING_CHARS:
        shown -= 1
    rest = file.replace(first=shown + 1, last=len(file.lines))
    room = int(sum(map(len, file.lines[shown:])) * _MAX_OUTLINE_SHARE)
    text = outline.text_of(rest, parts, min(room, room_beside(call, file.lines[:shown])))
    if text is None:
        return None
    if call.window is None:
        note = f"{text}\n[print a range of the file, or run this command again for all of it]"
    else:
        note = (
            f"[You got only lines 1-{shown} of this file's {rest.last}. Read any range with offset"
            f" and limit, or read the file again for all of it.]\n{text}"
        )
    hidden = range(rest.first - file.first + file.start, len(split_lines(call.output)))
    return Excerpt(OUTLINE, {hidden: LEFT_OUT}, note), rest.first


def room_beside(call: ToolCall, shown: list[str]) -> int:
    """How many characters the host leaves for an outline in a view with these lines."""
    if call.reader.max_chars is None:
        return outline.MAX_CHARS
    return call.reader.max_chars - sum(map(len, shown)) - len(shown) - _MARKER_AND_FOOTER_CHARS


def view(task: Task, excerpt: Excerpt) -> CompressOutput | None:
    """For a call with a `window`, the body is the one stretch shown and the footer is the note."""
    call = task.call
    lines = split_lines(call.output)
    draft = Draft(excerpt.compressor, lines)
    for rows, label in excerpt.hidden.items():
        draft.hide(rows, label)
    draft.preface(max(rows.stop for rows in excerpt.hidden), excerpt.note)
    shown = [line for row, line in enumerate(lines) if row not in draft.hidden]
    gaps = tuple((rows.start + 1, rows.stop) for rows in excerpt.hidden)
    # The renderer would quote a line that looks like one of ours, and these must be exact.
    text = "\n".join(shown)
    if call.window is None and markers.disarm_footers(markers.disarm(text)) != text:
        return None
    result = views.of_read(task, draft)
    if result is None or result.gaps != gaps:
        return None
    return result if call.window is None else result.replace(body=text, footer=excerpt.note)
