"""Leaves out the start or the end of a read if the model has it, so that one stretch remains."""

from array import array

from tinyjuice.base import gutters
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import split_lines
from tinyjuice.engine.reads import printed
from tinyjuice.engine.reads.excerpt import Excerpt
from tinyjuice.engine.repeats import runs
from tinyjuice.storage.memory import MAX_LINES, Memory, Result, checksums
from tinyjuice.view.labels import Label, Reference

# Known lines that stay at each edge, by which a model can place the new ones.
_CONTEXT_LINES = 3
_MIN_HIDDEN_CHARS = 600


def new_lines(call: ToolCall, memory: Memory) -> Excerpt | None:
    lines, first = split_lines(call.output), printed.bare_lines(call.output)[1]
    # The model takes a name for the latest result that has it, so only that one is used.
    earlier = list({one.name: one for one in reversed(memory.recall())}.values())
    if first is None or not earlier or len(lines) > MAX_LINES:
        return None
    numbered, bare = checksums(lines), checksums(gutters.strip(lines)[0])
    head, head_twin = _longest_end(bare, earlier, step=1)
    tail, tail_twin = _longest_end(bare, earlier, step=-1)
    if tail == len(lines):
        head = 0
    start = max(min(head, len(lines) - tail) - _CONTEXT_LINES, 0)
    stop = max(len(lines) - tail, start) + _CONTEXT_LINES
    if head + tail >= len(lines):
        stop = max(stop, head + 1)

    hidden: dict[range, Label] = {}
    said = []
    for rows, twin in ((range(start), head_twin), (range(stop, len(lines)), tail_twin)):
        if twin and sum(len(lines[row]) for row in rows) >= _MIN_HIDDEN_CHARS:
            where = f"earlier in `{twin.name}`"
            hidden[rows] = label = Reference("lines", where, {row: bare[row] for row in rows})
            label.shown_at = twin.when
            has_moved = numbered[rows.start : rows.stop].tobytes() not in twin.lines.tobytes()
            said.append(
                f"Lines {first + rows.start}-{first + rows.stop - 1} are left out: they are the"
                f" same as {where}{', where they had other numbers or none' * has_moved}."
            )
    note = f"[{' '.join(said)} Repeat this call to get all of it.]"
    return Excerpt("repeats", hidden, note) if hidden else None


def _longest_end(sums: "array[int]", earlier: list[Result], step: int) -> tuple[int, Result | None]:
    """How many lines from one end are one unbroken run in an earlier result, and in which.

    Two runs would not do, since they could hide that lines between them have been deleted.
    """
    spellings = [(one, lines[::step]) for one in earlier for lines in (one.bare_lines, one.lines)]
    found = next(runs.find(sums[::step], [], [lines for _, lines in spellings]), None)
    if found is None or found[0].start:
        return 0, None
    return len(found[0]), spellings[found[1]][0]
