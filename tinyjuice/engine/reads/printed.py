"""Which lines of which file a call printed. A line number is claimed only where this is sure."""

import os

from tinyjuice import shell
from tinyjuice.base import file_text, gutters
from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.base.text import from_bytes, split_lines
from tinyjuice.compressors.code.languages import MAX_PARSED_CHARS
from tinyjuice.shell import folders, passing, readers
from tinyjuice.shell.stage import Stage

_MAX_FILES = 20
# This many lines of an output are looked for in a file, to tell where in it they are.
_ANCHOR_LINES = 12


class Printed(Record):
    """A stretch of an output that is a stretch of a file."""

    path: str
    # As the call spelled it.
    name: str
    # All of the file, or none of it if that is not known.
    lines: list[str]
    # The file's lines that were printed, counted from 1.
    first: int
    last: int
    # Where they start in the output, counted from 0.
    start: int = 0
    # Whether the call asked for this one file, and named no range.
    is_asked_whole: bool = False

    @property
    def is_whole(self) -> bool:
        return self.first == 1 and 0 < len(self.lines) <= self.last


def bare_lines(output: str) -> tuple[list[str], int | None]:
    """The lines without the numbers that `cat -n` or a host put before them, and the first one."""
    lines, first = gutters.without_column(split_lines(output))
    return _trimmed(lines), first


def _trimmed(lines: list[str]) -> list[str]:
    """A host may drop the blank lines at an output's end."""
    lines = list(map(file_text.bare, lines))
    while lines and not lines[-1]:
        lines.pop()
    return lines


def single_file(call: ToolCall) -> Printed | None:
    """The file that is all of the call's output, if there is one."""
    if call.window is not None:
        return _from_window(call, call.window.total_lines, call.window.is_asked_whole)
    if call.tool != "shell":
        # We know neither its range nor its numbers, but can tell when it is asked for again.
        return Printed(located(call.path, call.cwd), call.path, [], 0, 0) if call.path else None
    names = _names(call)
    if len(names) != 1 or len(shell.read(call.command or "").pipelines) != 1 or call.exit_code:
        return None
    path, (output, first) = _path_of(names[0], call), bare_lines(call.output)
    is_asked_whole = _prints_all(call.command or "")
    if found := _in_file(path, names[0], output, range(len(output))):
        if call.has_hole or found.last - found.first + 1 != len(output) - found.start:
            return None
        return found.replace(is_asked_whole=is_asked_whole)
    # Had the host dropped blank lines at the file's start, every number would be too low.
    may_be_shifted = _read(path)[:1] == [""] != output[:1]
    if is_asked_whole and first in (None, 1) and not (call.has_hole or may_be_shifted):
        return Printed(path, names[0], output, 1, len(output), is_asked_whole=True)
    return Printed(path, names[0], [], 0, 0)


def _from_window(call: ToolCall, total: int, is_asked_whole: bool) -> Printed | None:
    (output, first), path = bare_lines(call.output), located(call.path or "", call.cwd)
    if first is None:
        return None
    lines = output if first == 1 else []
    if first + call.output.count("\n") < total:
        # The host stopped early, or was asked to.
        on_disk = _read(path) if is_asked_whole else []
        lines = on_disk if on_disk[: len(output)] == output else []
    last = first + len(output) - 1
    return Printed(path, os.path.basename(path), lines, first, last, 0, is_asked_whole)


def within(call: ToolCall, rows: range) -> list[Printed]:
    """What each file has in these rows of a command's output."""
    output, names = bare_lines(call.output)[0], _names(call)
    rows = range(rows.start, min(rows.stop, len(output)))
    if (single := single_file(call)) and single.lines:
        found = [single]
    elif len(names) == 1:
        return list(filter(None, [_in_file(_path_of(names[0], call), names[0], output, rows)]))
    else:
        files = (_whole_in(_path_of(name, call), name, output) for name in names[:_MAX_FILES])
        found = sorted(filter(None, files), key=lambda one: one.start)
    return [part for one in found if (part := _clipped(one, rows)).first <= part.last]


def _clipped(file: Printed, rows: range) -> Printed:
    shift = file.first - file.start
    first, last = max(file.first, rows.start + shift), min(file.last, rows.stop - 1 + shift)
    return file.replace(first=first, last=last, start=first - shift)


def _names(call: ToolCall) -> list[str]:
    pipelines = shell.read(call.command or "").pipelines
    return list(dict.fromkeys(name for one in pipelines for name in readers.files_shown(one)))


def _prints_all(command: str) -> bool:
    stage, *others = shell.read(command).commands
    return not others and passing.prints_whole_file(stage)


def located(name: str, folder: str | None) -> str:
    """One spelling for each file."""
    return os.path.realpath(os.path.join(folder or "", os.path.expanduser(name)))


def _path_of(name: str, call: ToolCall) -> str:
    """Hosts differ on whether a call's folder is the one before its `cd` or after."""
    steps = folders.walk(call.command or "", os.path.abspath(call.cwd or os.curdir))
    moved = next((located(name, one.folder) for one in steps if name in _words(one.stage)), "")
    return moved if os.path.isfile(moved) else located(name, call.cwd)


def _words(stage: Stage) -> tuple[str, ...]:
    return (*stage.argv, *stage.input_files)


def _read(path: str) -> list[str]:
    return _trimmed(split_lines(from_bytes(file_text.read(path, 2 * MAX_PARSED_CHARS) or b"")))


def _place_of(wanted: list[str], lines: list[str]) -> int | None:
    """The one index at which `lines` has these."""
    text, part = "\n".join(["", *lines, ""]), "\n".join(["", *wanted, ""])
    at = text.find(part)
    return text.count("\n", 0, at) if wanted and at >= 0 and at == text.rfind(part) else None


def _whole_in(path: str, name: str, output: list[str]) -> Printed | None:
    lines = _read(path)
    # A host may have dropped the blank lines at the output's start.
    blank = next((row for row, line in enumerate(lines) if line), 0)
    if (start := _place_of(lines[blank:], output)) is None:
        return None
    skipped = max(blank - start, 0)
    return Printed(path, name, lines, skipped + 1, len(lines), start - blank + skipped)


def _in_file(path: str, name: str, output: list[str], rows: range) -> Printed | None:
    """Where these rows are in the file. If the host lost their middle, their ends still tell."""
    if len(rows) == len(output) and (whole := _whole_in(path, name, output)):
        return whole
    lines, wanted = _read(path), output[rows.start : rows.stop]
    if (first := _place_of(wanted, lines)) is not None:
        return Printed(path, name, lines, first + 1, first + len(wanted), rows.start)
    first, last = (
        _place_of(end, lines) for end in (wanted[:_ANCHOR_LINES], wanted[-_ANCHOR_LINES:])
    )
    if first is None or last is None or last <= first or len(rows) == len(output):
        return None
    return Printed(path, name, lines, first + 1, last + _ANCHOR_LINES, rows.start)
