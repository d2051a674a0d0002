"""Reads the body of a failure that is a message, quoted source and a stack, in any order."""

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log import frames
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.sheet import Sheet, is_underline

# These say no more than the frames under them do.
_STACK_TITLES = ("stack backtrace:", "Traceback (most recent call last):")


def indented_under(sheet: Sheet, head: int) -> range:
    """The unclaimed lines below `head` that are indented further."""
    depth, end = indent_of(sheet.lines[head]), head + 1
    for index in range(head + 1, len(sheet.lines)):
        if line := sheet.lines[index]:
            if indent_of(line) <= depth or sheet.claimed[index]:
                break
            end = index + 1
    return range(head + 1, end)


def until(sheet: Sheet, start: int, *enders: str) -> range:
    """The lines from `start` up to one that is claimed or, less its indent, starts with an ender.

    If none does, the output was cut short and something else may follow: then up to a blank line.
    """
    lines = sheet.lines
    for index in range(start, len(lines)):
        if sheet.claimed[index] or lines[index].lstrip().startswith(enders):
            return range(start, index)
    blanks = (index for index in range(start + 1, len(lines)) if not lines[index])
    return range(start, next(blanks, len(lines)))


def read(sheet: Sheet, failure: Failure, body: range) -> None:
    if failure.is_skimmed:
        failure.skim(body)
        return
    message: list[int] = []
    index = body.start
    while index < body.stop:
        line = sheet.lines[index]
        if sheet.claimed[index]:
            index += 1
        elif line.strip() in _STACK_TITLES:
            failure.add_details([index])
            index += 1
        elif trace := frames.trace_at(sheet, index, body.stop):
            _add_message(sheet, failure, message)
            _add_trace(sheet, failure, trace)
            index = trace[-1].lines.stop
        elif "|" in line and (quoted := code_frame(sheet, index, body.stop)):
            _add_message(sheet, failure, message)
            _add_code_frame(sheet, failure, quoted)
            index = quoted.stop
        else:
            message.append(index)
            index += 1
    _add_message(sheet, failure, message)


def _add_message(sheet: Sheet, failure: Failure, lines: list[int]) -> None:
    """Takes the lines out of the list. Blank ones stay only between the lines of a diff."""
    signed = [index for index in lines if index in sheet.job.literal]
    # A diff opens with a key to its signs, which a blank line follows.
    signed = [index for index in signed if not _is_key(sheet.lines[index])]
    diff = range(signed[0], signed[-1] + 1) if signed else range(0)
    kept = [index for index in lines if sheet.lines[index] or index in diff]
    if failure.message or not kept:
        failure.add(kept)
    else:
        size = 1 if kept[0] + 1 not in kept else len(kept)
        failure.add_message(kept[:size], kept[size:])
    lines.clear()


def _is_key(line: str) -> bool:
    return line.lstrip("+- ").lower().startswith(("expected", "received", "actual"))


def _add_trace(sheet: Sheet, failure: Failure, trace: list[frames.Frame]) -> None:
    inner_first = trace[::-1] if trace[0].is_python else trace
    wanted = frames.wanted(inner_first)
    if trace[0].is_python and "unittest/case" not in sheet.lines[trace[-1].lines.start]:
        wanted.append(trace[-1])
    # Of a statement over several lines, older Pythons quote only the last, which hides the check.
    after = inner_first.index(wanted[0]) - 1
    is_unclear = trace[0].is_python and not any(
        "assert" in sheet.lines[at] for at in wanted[0].lines
    )
    if is_unclear and after >= 0 and ", in assert" in sheet.lines[inner_first[after].lines[0]]:
        wanted.append(inner_first[after])
    for frame in trace:
        if frame in wanted:
            text = failure.add_place(without_underlines(sheet, frame))
            if frame is wanted[0]:
                failure.site = failure.site or text
        else:
            failure.add_details(frame.lines)


def without_underlines(sheet: Sheet, frame: frames.Frame) -> list[int]:
    """Under a syntax error, whose place names no function, the underline says where it is."""
    kept = list(frame.lines)
    if frame.is_python and " in " in sheet.lines[frame.lines.start]:
        for index in frame.lines:
            if is_underline(sheet.lines[index]) and not sheet.is_in_diff(index):
                sheet.drop(index)
                kept.remove(index)
    return kept


def code_frame(sheet: Sheet, start: int, stop: int) -> range:
    """Numbered source from this line on, if a caret points at one of its lines."""
    end, is_pointed = start, False
    while end < stop and not sheet.claimed[end]:
        gutter, bar, _ = sheet.lines[end].partition("|")
        if end > start and is_underline(sheet.lines[end]):
            is_pointed = True
        elif not (bar and gutter.strip("> ").isdecimal()):
            break
        end += 1
    return range(start, end if is_pointed else start)


def _add_code_frame(sheet: Sheet, failure: Failure, quoted: range) -> None:
    for index in quoted:
        if index + 1 in quoted and is_underline(sheet.lines[index + 1]):
            gutter, _, source = sheet.shown(index).partition("|")
            failure.add_place([index], f"  {gutter.strip()}| {source.strip()}")
        else:
            failure.add_details([index])
