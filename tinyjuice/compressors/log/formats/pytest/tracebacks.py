"""One failure of pytest's: its frames, their source and arguments, and what it printed."""

from collections.abc import Iterator
from itertools import takewhile

from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import SOURCE
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet, is_underline

_ADVICE = ("Traceback:", "Hint: make sure your test modules/packages have valid Python names.")
_CHAIN = ("During handling of the above", "The above exception was")
_SOURCE_LINES = 25
# Of a function that the test called, less is quoted: most of a long helper is beside the point.
_CALLED_SOURCE_LINES = 8
_ARGUMENT_CHARS = 4_000


def hide_cut_off_source(sheet: Sheet) -> None:
    """Where `tail` has cut into a failure, what stands above the function is its decorators."""
    quoted = list(takewhile(lambda line: line[:1] in ("", " "), sheet.lines))
    starts = [at for at, line in enumerate(quoted) if _function(line)]
    if starts and sheet.line(len(quoted)).startswith(">"):
        sheet.hide(range(starts[0]), SOURCE)


def read(sheet: Sheet, block: range, in_full: bool) -> Failure:
    lines, name = sheet.lines, sheet.shown(block.start).strip("_").strip()
    sheet.restate(block.start, f"_ {name} _")
    failure = Failure(sheet, block[:1], name)
    if failure.is_skimmed:
        failure.skim(block[1:])
        return failure
    captured = [at for at in block if lines[at][:3] == "---" and " Captured " in lines[at]]
    body = range(block.start + 1, captured[0] if captured else block.stop)
    if errors := [at for at in body if _is_error(lines[at])]:
        # What follows the last place is not pytest's: another command may have printed it.
        stop = max([errors[-1], *(at for at in body if _is_place(lines[at]))]) + 1
        _traceback(sheet, failure, range(body.start, stop), in_full)
    else:
        from tinyjuice.compressors.log import evidence

        evidence.read(sheet, failure, body)
    for index in captured:
        sheet.restate(index, f"-- {sheet.shown(index).strip('- ')} --")
    failure.add_output(range(body.stop, block.stop))
    return failure


def _is_error(line: str) -> bool:
    return line[:2] == "E " or line == "E"


def _is_place(line: str) -> bool:
    """`tests/test_a.py:12:`, alone or followed by `in name` or the type of an exception."""
    place, _, rest = line.partition(" ")
    path, _, number = place[:-1].rpartition(":")
    is_bare = rest.startswith("in ") or " " not in rest
    return place.endswith(":") and bool(path) and number.isdigit() and is_bare


def _traceback(sheet: Sheet, failure: Failure, trace: range, in_full: bool) -> None:
    """Split a traceback into frames. The place opens one in `--tb=short`, and closes a long one."""
    lines = sheet.lines
    frame: list[int] = []
    for index in trace:
        line = lines[index]
        is_place = line[:1] not in (" ", "E", ">", "") and _is_place(line)
        is_rule = not line.strip("_ ") and "_" in line
        if frame and (is_rule or line.startswith(_CHAIN) or (is_place and ": in " in line)):
            _frame(sheet, failure, frame, in_full)
            frame = []
        if is_rule or (line[:1] == " " and is_underline(line) and index not in sheet.job.literal):
            sheet.drop(index)
        elif line.startswith(_CHAIN):
            failure.add([index])
        elif line in _ADVICE:
            failure.add_details([index])
        elif line:
            frame.append(index)
    _frame(sheet, failure, frame, in_full)


def _frame(sheet: Sheet, failure: Failure, frame: list[int], in_full: bool) -> None:
    lines = sheet.lines
    errors = [at for at in frame if _is_error(lines[at])]
    source = [at for at in frame if lines[at][0] in " >"]
    known = {*errors, *source}
    place = [at for at in frame if at not in known and _is_place(lines[at])][-1:]
    is_foreign = bool(place) and is_library(lines[place[0]])
    if is_foreign and not errors:
        failure.add_details(frame)
        return
    others = [at for at in frame if at not in known and at not in place]
    failure.add_details(at for at in others if _is_bare_object(lines[at]))
    again = [at for at in _arguments_again(lines, others) if not sheet.claimed[at]]
    # An inner frame's values may come to stand apart from it, so they say whose they are.
    function = next(filter(None, (_function(lines[at]) for at in source)), "")
    for index in others:
        if index in again:
            failure.add_again([index])
        elif not sheet.claimed[index]:
            is_inner = failure.site and function and " = " in lines[index]
            failure.add([index], f"[in {function}] {sheet.shown(index)}" if is_inner else "")
    above = _CALLED_SOURCE_LINES if failure.site else _SOURCE_LINES
    wanted = _statement(sheet, source, above * (in_full and not is_foreign), place == frame[:1])
    failure.add_details(at for at in source if at not in wanted)
    texts = [_place_text(sheet, at, failure.name) for at in place] + [*map(sheet.shown, wanted)]
    failure.site = failure.add_place([*place, *wanted], "\n".join(texts)) or failure.site
    if errors:
        failure.add_message(errors[:1], errors[1:])


def _arguments_again(lines: list[str], others: list[int]) -> Iterator[int]:
    """`--showlocals` lists a frame's arguments a second time, among its variables."""
    said = ""
    for index in others:
        assignment = " ".join(lines[index].split())
        if " = " in assignment and f", {assignment}," in said:
            yield index
        said += f", {assignment}," * (len(said) < _ARGUMENT_CHARS)


def _is_bare_object(line: str) -> bool:
    """An argument says nothing if its value is only a type and an address."""
    name, _, value = line.partition(" = <")
    is_address = value.endswith(">") and " at 0x" in value and " = " not in value
    return is_address and name.strip().isidentifier()


def _statement(sheet: Sheet, source: list[int], above: int, is_short: bool) -> list[int]:
    """The lines that failed, and up to `above` lines of their function, back to a docstring."""
    marked = next((n for n, at in enumerate(source) if sheet.lines[at][0] == ">"), None)
    if marked is None:
        return source if is_short else source[-_SOURCE_LINES:]
    start = marked
    while start > max(marked - above, 0):
        if sheet.lines[source[start - 1]].strip() == '"""' or _function(sheet.lines[source[start]]):
            break
        start -= 1
    return source[start : marked + _SOURCE_LINES]


def _function(line: str) -> str:
    """The name that a line of source defines, if it does."""
    keyword, _, rest = line.lstrip("> ").removeprefix("async ").partition(" ")
    return rest.partition("(")[0] if keyword == "def" else ""


def _place_text(sheet: Sheet, index: int, test: str) -> str:
    place, found, function = sheet.shown(index).partition(": in ")
    is_test = found and function == test.partition("[")[0].rpartition(".")[2]
    return f"{place}: in [the test]" if is_test else sheet.shown(index)
