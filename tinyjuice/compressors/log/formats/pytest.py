"""pytest. It is the commonest output of all, so it is read without compiling a pattern."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import TYPE_CHECKING

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.labels import PASSED, PROGRESS, SOURCE
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet, is_underline
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

if TYPE_CHECKING:
    from tinyjuice.compressors.log.causes import Failure

_HEADER = Label("header lines", HideReason.DETAIL)
_WARNED = Label(
    "lines of tests and source", HideReason.DETAIL, "line of source", "tests and source"
)
_MORE_WARNINGS = Label("lines of warnings", HideReason.CUT, "line of warnings")
_HEADER_LIST = (
    "platform |cachedir: |rootdir: |configfile: |testpaths: |plugins: |hypothesis profile "
    "|benchmark: |asyncio: |metadata: |scheduling tests |created: "
)
_HEADER_STARTS = tuple(_HEADER_LIST.split("|"))
_HEADER_LINES = 20
_ADVICE = ("Traceback:", "Hint: make sure your test modules/packages have valid Python names.")
_CHAIN = ("During handling of the above", "The above exception was")
_OUTCOMES = ("passed", "failed", "error", "skipped", "deselected", "xfailed")
# With this few failures the agent is working on them, and reads the source above each.
_FEW_FAILURES = 3
_SOURCE_LINES = 25
# Of a function that the test called, less is quoted: most of a long helper is beside the point.
_CALLED_SOURCE_LINES = 8
_ARGUMENT_CHARS = 4_000
# The warnings that stay when a view is cut.
_WARNING_CHARS = 2_000
_CUT_WORD = r"\b\w+\.\.\.$"


def claim(sheet: Sheet) -> None:
    lines = sheet.lines
    titles = [at for at, line in enumerate(lines) if "=" in line and _is_section(line)]
    totals = [at for at, line in enumerate(lines) if " in " in line and _is_totals(line)]
    blocks: list[range] = []
    summary: list[int] = []
    # `tail` may have taken the title of the first section.
    for start, end in pairwise([-1, *sorted({*titles, *totals}), len(lines)]):
        title, body = sheet.line(start).strip("= "), range(start + 1, end)
        if title == "test session starts":
            header = [at for at in body[:_HEADER_LINES] if _is_header(lines[at], bool(totals))]
            sheet.hide([start, *header], _HEADER)
        elif title.startswith("warnings summary"):
            _warnings(sheet, body)
        elif title in ("FAILURES", "ERRORS", "short test summary info"):
            sheet.show(start, Rank.CONTEXT, f"== {title} ==")
            blocks += _blocks(sheet, body)
        elif start < 0 and "\nE   " in "\n".join(["", *lines[:end]]):
            blocks += _blocks(sheet, body)
            _hide_cut_off_source(sheet)
        if title == "short test summary info" or (start < 0 and end in totals):
            summary += [at for at in body if lines[at].startswith(("FAILED ", "ERROR "))]
    for index in totals:
        sheet.restate(index, f"== {sheet.shown(index).strip('= ')} ==")
    runs.totals(sheet, totals)
    rows, failed_rows = _rows(sheet, has_ended=bool(totals))
    names = _failures(sheet, blocks, summary, rows, failed_rows) if blocks or summary else []
    if not (blocks or summary):
        runs.hide(sheet, rows)
    counts = [runs.count_before(word, lines[at]) for at in totals for word in ("failed", "error")]
    runs.record(sheet, names, counts)


def _is_section(line: str) -> bool:
    return line[0] == "=" == line[-1] and " " in line


def _is_totals(line: str) -> bool:
    counts, _, time = line.strip("= ").rpartition(" in ")
    seconds = time.partition(" (")[0].removesuffix(" seconds").removesuffix("s")
    return (
        seconds.replace(".", "").isdecimal()
        and all(part.partition(" ")[0].isdecimal() for part in counts.split(", "))
        and counts.partition(" ")[2].startswith(_OUTCOMES)
    )


def _is_header(line: str, has_totals: bool) -> bool:
    words = line.removeprefix("collecting ... ").split()
    is_count = len(words) == 3 and words[0] == "collected" and words[2].startswith("item")
    return line.startswith(_HEADER_STARTS) or (is_count and has_totals)


def _rows(sheet: Sheet, has_ended: bool) -> tuple[runs.Rows, dict[str, list[int]]]:
    """The rows of progress, and apart from them those of failed tests, by their ids."""
    rows, failed, started = runs.Rows(), dict[str, list[int]](), dict[str, int]()
    for index, line in sheet.unclaimed():
        if has_share := line.endswith("%]") and line[:-2].rpartition("[")[2].strip().isdecimal():
            line = line.rpartition("[")[0].rstrip()
        if line.endswith(" PASSED") and _is_id(line[: -len(" PASSED")]):
            rows[index] = PASSED
            continue
        if "::" not in line:
            path, _, marks = line.rpartition(" ")
            if has_share and " " not in path and not marks.strip(".sxXFE" if has_ended else ".sxX"):
                rows[index] = PROGRESS
            continue
        if line.startswith("[gw"):
            line = line.partition("] ")[2]
            line = line.partition("%] ")[2] if line[:1] == "[" else line
        if line.startswith(("PASSED ", "FAILED ", "ERROR ", "SKIPPED ")):
            verdict, _, test = line.partition(" ")
        else:
            test, _, verdict = line.rpartition(" ")
        if _is_id(line):
            started[line] = index
        elif _is_id(test):
            if verdict in ("PASSED", "SKIPPED"):
                rows[index] = PASSED if verdict == "PASSED" else runs.SKIPPED
            elif verdict in ("FAILED", "ERROR"):
                failed.setdefault(test, []).append(index)
            if test in started and sheet.lines[index].startswith("[gw"):
                rows[started.pop(test)] = runs.STARTED
        elif line.endswith(")") and _is_id(line.partition(" SKIPPED (")[0]):
            rows[index] = runs.SKIPPED
    return rows, failed


def _is_id(text: str) -> bool:
    name, bracket, _ = text.partition("[")
    name = name.partition(" <- ")[0]
    return "::" in name and " " not in name and (not bracket or text[-1] == "]")


def _is_title(line: str) -> bool:
    return line[:1] == "_" == line[-1:] and " " in line and bool(line.strip("_ "))


def _blocks(sheet: Sheet, body: range) -> list[range]:
    starts = [at for at in body if _is_title(sheet.lines[at])]
    after = body[starts[-1] - body.start :] if starts else ()
    stop = next((at for at in after if _is_notice(sheet.lines[at])), body.stop)
    return [range(start, end) for start, end in pairwise([*starts, stop])]


def _hide_cut_off_source(sheet: Sheet) -> None:
    """Where `tail` has cut into a failure, what stands above the function is its decorators."""
    quoted = list(takewhile(lambda line: line[:1] in ("", " "), sheet.lines))
    starts = [at for at, line in enumerate(quoted) if _function(line)]
    if starts and sheet.line(len(quoted)).startswith(">"):
        sheet.hide(range(starts[0]), SOURCE)


def _is_notice(line: str) -> bool:
    """What pytest or a plugin says after the last failure, with no title of a section."""
    is_ruled = line[:1] == line[-1:] and line[:1] in ("-", "!")
    return is_ruled and line.strip("-! ").startswith(("generated ", "coverage: ", "stopping "))


def _failures(
    sheet: Sheet,
    blocks: list[range],
    summary: list[int],
    rows: runs.Rows,
    failed_rows: dict[str, list[int]],
) -> list[str]:
    """Show the failures, and return the ids of those that the short summary lists."""
    from tinyjuice.compressors.log import causes

    found = [_failure(sheet, block, len(blocks) <= _FEW_FAILURES) for block in blocks]
    waiting: dict[tuple[bool, str], list[Failure]] = {}
    for failure in found:
        # `ERROR at setup of test_a`, `ERROR collecting a.py`, `[doctest] a.b` or `TestA.test_b`
        is_error = failure.name.startswith("ERROR ")
        words = 4 if failure.name.startswith("ERROR at ") else int(is_error) * 2
        name = failure.name.split(" ", words)[-1].removeprefix("[doctest] ")
        waiting.setdefault((is_error, name), []).append(failure)
    is_tight, listed = causes.will_be_cut(sheet, found), dict[int, tuple[str, str]]()
    for place, index in enumerate(summary):
        verdict, test, message = _read_summary(sheet.shown(index))
        listed[index] = test, message
        own_rows = [at for at in failed_rows.pop(test, ()) if at != index]
        causes.hide_rows(sheet, [at for at in own_rows if at not in listed and at < summary[0]])
        causes.show_name(sheet, index, place)
        if (namesakes := waiting.get((verdict == "ERROR", _title_of(test)))) and not is_tight:
            _take_id(sheet, namesakes.pop(0), index, f"{verdict} {test}", message)
    titles = Counter(map(_title_of, failed_rows))
    for test, indexes in failed_rows.items():
        for index in indexes:
            key = (" ERROR " in f" {sheet.lines[index]} ", _title_of(test))
            if len(namesakes := waiting.get(key, [])) != 1 or index in listed:
                continue
            is_own_row = titles[key[1]] == len(indexes) == 1 and index < namesakes[0].head[0]
            if summary:
                namesakes[0].rows.append(index)
            elif is_own_row and not (is_tight or key[0]):
                # With no summary, only the row has the id to run the test by.
                _take_id(sheet, namesakes[0], index, sheet.shown(index), "")
    causes.show(sheet, rows, found)
    left = {at: entry for at, entry in listed.items() if at not in sheet.draft.folded_into}
    _share_messages(sheet, left)
    if summary and not left and blocks[0].start:
        _merge_summary_title(sheet, summary[0] - 1, blocks[0].start - 1)
    return [test for test, _ in listed.values()]


def _title_of(test: str) -> str:
    """What a failure's title calls the test with this id."""
    path, bracket, parameters = test.partition("[")
    return (path.partition("::")[2].replace("::", ".") or path) + bracket + parameters


def _read_summary(line: str) -> tuple[str, str, str]:
    """`FAILED id - message`, where the id's parameters may have a dash of their own."""
    verdict, _, rest = line.partition(" ")
    if "[" in rest.partition(" ")[0]:
        test, found, message = rest.partition("] - ")
        return verdict, test + "]" * bool(found), message
    test, _, message = rest.partition(" - ")
    return verdict, test, message


def _take_id(sheet: Sheet, failure: "Failure", index: int, title: str, message: str) -> None:
    """The summary's line has the id to run the test by, and the start of the message again."""
    if not sheet.job.literal.isdisjoint((index, *failure.head)):
        return
    start = message.removesuffix("...")
    ending = "\n" if start and start == message else ""
    if not any(start + ending in f"{text}\n" for text in failure.texts()):
        title = sheet.shown(index)
    elif start != message and start[-1:].isalnum():
        sheet.draft.leave_out("the summary's copies of messages", _CUT_WORD)
    if failure.name.startswith("ERROR "):
        words = failure.name.split(" ")[: 4 if failure.name.startswith("ERROR at ") else 2]
        title = " ".join([*words, title.partition(" ")[2]])
    elif failure.name.startswith("[doctest] "):
        title += " (doctest)"
    failure.alias = index, title


def _share_messages(sheet: Sheet, listed: dict[int, tuple[str, str]]) -> None:
    from tinyjuice.compressors.log import causes

    counts, found = Counter(message for _, message in listed.values()), []
    for index, (test, message) in listed.items():
        if message and counts[message] > 1 and index not in sheet.job.literal:
            title = sheet.shown(index).removesuffix(f" - {message}")
            found.append(causes.Failure(sheet, [index], test, title))
            if found[-1].is_skimmed:
                break
            found[-1].message = found[-1].add_quoted(f"  {message}")
    causes.show(sheet, {}, found)


def _merge_summary_title(sheet: Sheet, summary: int, failures: int) -> None:
    if sheet.shown(failures).startswith("== ") and sheet.shown(summary).startswith("== short"):
        sheet.allow_moves(failures, summary)
        sheet.fold(summary, failures)
        title = sheet.shown(failures).removesuffix("==")
        sheet.restate(failures, f"{title}[merged with the] short test summary info ==")


def _failure(sheet: Sheet, block: range, in_full: bool) -> "Failure":
    from tinyjuice.compressors.log.causes import Failure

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


def _traceback(sheet: Sheet, failure: "Failure", trace: range, in_full: bool) -> None:
    """A short frame opens with its place, and a long one closes with it."""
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


def _frame(sheet: Sheet, failure: "Failure", frame: list[int], in_full: bool) -> None:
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


def _warnings(sheet: Sheet, body: range) -> None:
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
        speaker = title if len(sheet.shown(title)) + len(said) <= _WARNING_CHARS else indexes[0]
        sheet.show(speaker, text=f"{sheet.shown(title)}\n{said}" if speaker == title else said)
        for index in indexes:
            if index != speaker:
                sheet.fold(index, speaker)
        if speaker != title:
            sheet.set_aside([speaker], _MORE_WARNINGS, title)
