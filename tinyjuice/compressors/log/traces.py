"""Stack traces: the project's frames stay, and runs of other people's become gaps."""

import re

from tinyjuice.compressors.log.sheet import Sheet, indent_of, is_library, is_underline
from tinyjuice.record import Record
from tinyjuice.view.draft import Rank

_PYTHON = re.compile(r'\s*File "[^"]+", line \d+')
# JavaScript, the JVM and .NET; Ruby; vitest; PHP, gdb and the sanitizers.
_ONE_LINE = re.compile(
    r"\s+at (?:\S.*(?:\)|:\d+|:line \d+|\])(?: \{)?|<anonymous>)$"
    r"|\s*(?:from |# )?\S+:\d+:in [`']|\s*❯ (?:\S+ )?\S+:\d+:\d+$|\s*#\d+ +(?:0x|/|\{main)"
)
_RUST = re.compile(r"\s*\d+: +(?:0x[0-9a-f]+ - )?[\w<].*(?:::|_)")
_GO_PLACE = re.compile(r"\s+\S+\.(?:go|s):\d+(?: \+0x[0-9a-f]+)?(?: fp=.*)?$")
_RUNTIME = re.compile(
    r"[( ]node:|\(internal/|\(<anonymous>\)|\(native\)|<internal:|/src/(?:runtime|testing|reflect)/"
    r"|/src/(?:net|sync|os|internal/poll)/\S+\.go|_testmain\.go|: +(?:std|core|alloc|__rust\w*)::"
    r"|at (?:java|javax|jdk|sun|kotlin|kotlinx|scala|junit|System|Microsoft|Xunit|NUnit|reactor)\."
    r"|at (?:org\.(?:junit|springframework|apache|gradle|hibernate|eclipse|testng|mockito|assertj"
    r"|opentest4j|hamcrest)|com\.(?:sun|fasterxml|google)|io\.netty|worker\.org)\."
)
# Frames of the project that a trace shows at each of its ends.
_END_FRAMES = 10
_INNER_FRAMES = 3
# In a short output, library frames are likely what the agent came to read.
_SHORT_OUTPUT_TOKENS = 1_000


class _Frame(Record):
    lines: range
    is_library: bool


def claim(sheet: Sheet) -> None:
    traces: list[list[_Frame]] = []
    end = -1
    for index, line in sheet.unclaimed():
        if index >= end and (lines := _frame_at(sheet, index, line)):
            text = " ".join(sheet.lines[index : index + (1 if "File " in line else len(lines))])
            frame = _Frame(lines, is_library(text) or bool(_RUNTIME.search(text)))
            if index != end:
                traces.append([])
            traces[-1].append(frame)
            end = lines.stop
    is_short = bool(traces) and not sheet.is_past(_SHORT_OUTPUT_TOKENS)
    seen: set[str] = set()
    for frames in traces:
        _trace(sheet, frames, seen, is_short)


def _frame_at(sheet: Sheet, index: int, line: str) -> range | None:
    following = sheet.line(index + 1)
    if 'File "' in line and _PYTHON.match(line):
        end = index + 1
        while indent_of(sheet.line(end)) > indent_of(line) and not _PYTHON.match(sheet.line(end)):
            end += 1
        return range(index, end)
    if following[:1] in ("\t", " ") and line[-1] != ":":
        is_go_call = line[-1] == ")" or "created by " in line
        if is_go_call and _GO_PLACE.match(following):
            return range(index, index + 2)
        if following.lstrip().startswith("at ") and _RUST.match(line):
            return range(index, index + 2)
    if _ONE_LINE.match(line) or (line[0] == " " and "::" in line and _RUST.match(line)):
        return range(index, index + 1)
    return None


def _rank_exception(sheet: Sheet, index: int, seen: set[str]) -> None:
    """The line after Python's frames names the exception, which may be called anything."""
    if (line := sheet.line(index)) and not sheet.claimed[index]:
        sheet.draft.keep(index, Rank.REPEATED_FAILURE if line in seen else Rank.FAILURE + 1)
        seen.add(line)


def _trace(sheet: Sheet, frames: list[_Frame], seen: set[str], is_short: bool) -> None:
    first_line = sheet.lines[frames[0].lines.start]
    is_python = bool(_PYTHON.match(first_line))
    # Python prints the innermost frame last, except when the interpreter itself crashes.
    is_crash = is_python and " in " in first_line.replace(", in ", "")
    if is_python and not is_crash:
        _rank_exception(sheet, frames[-1].lines.stop, seen)
        frames = frames[::-1]
    own = [frame for frame in frames if not frame.is_library]
    wanted = own[:_END_FRAMES] + own[-_END_FRAMES:] if own else frames[:_INNER_FRAMES]
    if is_python or sheet.is_ci:
        # A crash has no message, so its innermost frames are all that there is to go on.
        inner = frames if is_short else frames[: _INNER_FRAMES if is_crash else 1]
        wanted += [one for one in inner if "unittest/case" not in sheet.lines[one.lines.start]]
    starts = {frame.lines.start for frame in wanted}
    nearest = (own or frames)[0]
    for frame in frames:
        head, *rest = frame.lines
        key = "\n".join(sheet.lines[head : head + 2][: len(frame.lines)])
        if frame is not nearest and (head not in starts or (key in seen and not is_short)):
            sheet.hide([head], "library frames" if frame.is_library else "more frames")
            sheet.hide(rest, "")
            continue
        rank: int = Rank.CONTEXT if frame is not nearest else Rank.NOTABLE
        if frame is nearest and key not in seen:
            rank = Rank.REPEATED_FAILURE - 1
        seen.add(key)
        for index in frame.lines:
            if is_underline(sheet.lines[index]) and " in " in sheet.lines[head]:
                sheet.fold(index)
            else:
                sheet.show(index, rank)
