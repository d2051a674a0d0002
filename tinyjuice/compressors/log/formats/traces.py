"""Stack traces: the project's frames stay, and runs of other people's become gaps."""

from tinyjuice.compressors.log import evidence, frames
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 440
MARKS = ("  at ", "\tat ", 'File "', " +0x", "from /", ":in ", "❯ ", "#0 ", "\n   0: ")

_LIBRARY = Label("library frames", HideReason.DETAIL)
_LIBRARY_LINES = Label("lines of library frames", HideReason.DETAIL, "line of a library frame")
_MIDDLE = Label("lines of frames", HideReason.CUT, "line of a frame")
# In a short output, library frames are likely what the agent came to read.
_SHORT_OUTPUT_TOKENS = 1_000


def claim(sheet: Sheet) -> None:
    traces, end = [], 0
    for index, _ in sheet.unclaimed():
        if index >= end and (trace := frames.trace_at(sheet, index, len(sheet.lines))):
            traces.append(trace)
            end = trace[-1].lines.stop
    is_short = bool(traces) and not sheet.is_past(_SHORT_OUTPUT_TOKENS)
    seen: set[str] = set()
    for trace in traces:
        _trace(sheet, trace, seen, is_short)


def _trace(sheet: Sheet, trace: list[frames.Frame], seen: set[str], is_short: bool) -> None:
    start, is_python = trace[0].lines.start, trace[0].is_python
    # Python prints the innermost frame last, except when the interpreter itself crashes.
    is_crash = is_python and " in " in sheet.lines[start].replace(", in ", "")
    if is_python and not is_crash:
        _rank_exception(sheet, trace[-1].lines.stop, seen)
        trace = trace[::-1]
    nearest, *others = frames.wanted(trace)
    if is_python or sheet.is_ci:
        # A crash has no message, so its innermost frames are all that there is to go on.
        others += trace if is_short else trace[: frames.INNER_FRAMES if is_crash else 1]
    away = len(seen) // 4
    wanted = {nearest, *others}
    label = _LIBRARY if all(len(frame.lines) == 1 for frame in trace) else _LIBRARY_LINES
    for frame in trace:
        if frame.is_library and frame not in wanted:
            sheet.hide(frame.lines, label)
            continue
        key = "\n".join(sheet.lines[frame.lines.start : frame.lines.stop])
        for index in evidence.without_underlines(sheet, frame):
            if frame is nearest:
                sheet.show(index, Rank.ORDINARY if key in seen else Rank.EXPLANATION, distance=away)
            elif frame in wanted and key not in seen:
                sheet.show(index, Rank.EXPLANATION, distance=away + 2 + 2 * others.index(frame))
            else:
                sheet.show(index)
                if index not in sheet.aside:
                    sheet.set_aside([index], _MIDDLE, frame.lines.start)
            if index != frame.lines.start:
                sheet.draft.ranking.attach(index, frame.lines.start)
        seen.add(key)


def _rank_exception(sheet: Sheet, index: int, seen: set[str]) -> None:
    """The line after Python's frames names the exception, which may be called anything."""
    if (line := sheet.line(index)) and not sheet.claimed[index] and line not in seen:
        sheet.draft.keep(index, Rank.FAILURE)
        seen.add(line)
