"""pytest's header, failure blocks, warnings and short summary."""

from itertools import pairwise

from tinyjuice.compressors.log.sheet import ALSO, DETAILS, SOURCE, Sheet, is_library, is_underline
from tinyjuice.view import failures, markers
from tinyjuice.view.draft import Rank

_HEADER_LIST = (
    "platform |cachedir: |rootdir: |configfile: |testpaths: |plugins: |hypothesis profile "
    "|benchmark: |asyncio: |metadata: |scheduling tests "
)
_HEADER = tuple(_HEADER_LIST.split("|"))

# With this few failures the agent is working on them, and reads the source around each.
_FEW_FAILURES = 3
_SOURCE_LINES = 25
_MESSAGE_LINES = 12
_CAPTURED_LINES = 12
_WARNINGS = 6
_NAMES_PER_MESSAGE = 200
_NAMES_PER_MESSAGE_IN_CI = 10
_TITLE_CHARS = 80
_MIN_SHARED_MESSAGE = 20
_STATEMENT_CHARS = 200

# Each distinct message, with the test that it is shown for and that test's failing statements.
_Seen = dict[tuple[str, ...], tuple[str, list[str]]]


def claim(sheet: Sheet) -> None:
    lines = sheet.lines
    sections = [at for at, line in enumerate(lines) if line[:2] == "= " or line[:2] == "=="]
    blocks: list[range] = []
    summaries: list[range] = []
    # `tail` may have taken the title of the first section.
    for start, end in pairwise([-1, *sections, len(lines)]):
        title, body = sheet.line(start).strip("= "), range(start + 1, end)
        if title == "test session starts":
            header = (at for at in body[:20] if lines[at].startswith(_HEADER))
            sheet.hide([start, *header], markers.uncounted("header"))
            _progress(sheet, body)
        elif title[:1].isdigit() and " in " in title and ("passed" in title or "failed" in title):
            sheet.show(start, Rank.TOTALS, f"== {title} ==")
        elif title.startswith("warnings summary"):
            _warnings(sheet, body)
        elif title == "short test summary info":
            sheet.show(start, Rank.CONTEXT, f"== {title} ==")
            summaries.append(body)
        elif title in ("FAILURES", "ERRORS") or any(lines[at][:4] == "E   " for at in body):
            if title in ("FAILURES", "ERRORS"):
                sheet.show(start, Rank.CONTEXT, f"== {title} ==")
            blocks += _blocks(sheet, body, is_cut_off=start < 0)
    seen: _Seen = {}
    wants_locals = not {"-l", "--showlocals"}.isdisjoint(sheet.command.split())
    for block in blocks:
        _failure(sheet, block, seen, wants_locals or len(blocks) <= _FEW_FAILURES)
    # Of a CI log only some blocks will be shown.
    said = set() if sheet.is_ci else {line for message in seen for line in message}
    for summary in summaries:
        _short_summary(sheet, summary, said)


def _progress(sheet: Sheet, body: range) -> None:
    """`-v` names each failed test as it goes, before a percentage that says nothing."""
    for index in body:
        line = sheet.lines[index]
        if not sheet.claimed[index] and line.endswith("%]") and "::" in line:
            verdict = sheet.shown(index).rpartition("[")[0].rstrip()
            if verdict.endswith((" FAILED", " ERROR")):
                sheet.show(index, Rank.FAILURE, verdict)


def _is_title(line: str) -> bool:
    return line[:1] == "_" == line[-1:] and " " in line and bool(line.strip("_ "))


def _blocks(sheet: Sheet, body: range, is_cut_off: bool) -> list[range]:
    starts = [at for at in body if _is_title(sheet.lines[at])]
    if is_cut_off and starts and any(line[:4] == "E   " for line in sheet.lines[: starts[0]]):
        starts.insert(0, 0)
    return [range(start, end) for start, end in pairwise([*starts, body.stop])]


def _failure(sheet: Sheet, block: range, seen: _Seen, in_full: bool) -> None:
    lines, head, title = sheet.lines, block.start, ""
    if _is_title(lines[block.start]):
        title = sheet.shown(head).strip("_").strip()
        sheet.show(head, Rank.FAILURE + 2, f"_ {title} _")
        block = block[1:]
    captured = [at for at in block if lines[at][:3] == "---" and " Captured " in lines[at]]
    trace = range(block.start, captured[0]) if captured else block
    errors = [at for at in trace if lines[at][:2] == "E " or lines[at] == "E"]
    places = [at for at in trace if _is_place(lines[at])]
    if not errors:
        return  # A doctest or a native traceback, which the general passes read.
    # What follows the last place is not pytest's: another command may have printed it.
    trace = range(trace.start, max(errors[-1:] + places[-1:]) + 1)
    message = tuple(_without_addresses(sheet.shown(at)[1:].strip()) for at in errors)
    statements = _statements(sheet, trace, places)
    if message in seen and title and not in_full:
        first, first_statements = seen[message]
        first = first if 0 < len(first) <= _TITLE_CHARS else "above"
        own = [lines[at] for at in places if not is_library(lines[at])]
        # A message such as `assert False` can have any number of causes.
        other = [one for one in statements if one not in first_statements]
        sheet.append(head, dict.fromkeys(other + own[:1] + own[-1:]))
        sheet.hide(trace, markers.uncounted(f"same message as {first}"))
        if sheet.is_ci:
            sheet.draft.ranks[head] = Rank.REPEATED_FAILURE
    else:
        seen.setdefault(message, (title, statements))
        _trace(sheet, trace, places, in_full)
        _message(sheet, errors, _MESSAGE_LINES * (4 if in_full else 1))
    for start, end in pairwise([*captured, block.stop]):
        if not in_full and end - start > _CAPTURED_LINES * 2:
            _trim_captured(sheet, range(start + _CAPTURED_LINES // 3, end - _CAPTURED_LINES))


def _statements(sheet: Sheet, trace: range, places: list[int]) -> list[str]:
    """The test's own failing line and the innermost one. `--tb=short` has them under places."""
    under = {at + 1 for at in places if ": in " in sheet.lines[at]}
    found = [
        f"> {sheet.lines[at][1:].strip()[:_STATEMENT_CHARS]}"
        for at in trace
        if sheet.lines[at][:1] == ">" or (at in under and sheet.lines[at][:1] == " ")
    ]
    return found[:1] + found[-1:]


def _is_place(line: str) -> bool:
    """`tests/test_a.py:12:`, alone or followed by `in name` or the type of an exception."""
    place, _, rest = line.partition(" ")
    path, _, number = place[:-1].rpartition(":")
    is_bare = rest.startswith("in ") or " " not in rest
    return place.endswith(":") and bool(path) and number.isdigit() and is_bare


def _without_addresses(message: str) -> str:
    first, *others = message.split(" at 0x")
    return " ".join([first, *(part.lstrip("0123456789abcdefABCDEF") for part in others)])


def _trace(sheet: Sheet, trace: range, places: list[int], in_full: bool) -> None:
    lines = sheet.lines
    sheet.hide(trace, SOURCE)
    for index in trace:
        line = lines[index]
        if is_underline(line) or not line.strip("_ "):
            sheet.draft.hidden.pop(index, None)
            sheet.fold(index)
        elif line[0] == ">":
            sheet.show(
                index, Rank.NOTABLE + 5, None if in_full else f"> {sheet.shown(index)[1:].strip()}"
            )
            if in_full:
                _source_above(sheet, index, trace.start)
            _rest_of_statement(sheet, index, trace.stop)
        elif line.startswith(("During handling", "The above exception", "ImportError while")):
            sheet.show(index, Rank.CONTEXT)
        elif in_full and line[0] != " " and " = " in line and " at 0x" not in line:
            sheet.show(index)
    for index in places:
        is_last = index == places[-1]
        if is_library(lines[index]) and not is_last:
            continue
        sheet.show(index, Rank.FAILURE if is_last or index == places[0] else Rank.NOTABLE)
        if ": in " in lines[index] and sheet.line(index + 1)[:1] == " ":
            sheet.show(index + 1, Rank.CONTEXT)


def _source_above(sheet: Sheet, index: int, start: int) -> None:
    """The function up to its failing line, or as far back as a docstring."""
    for above in range(index - 1, max(start, index - _SOURCE_LINES) - 1, -1):
        line = sheet.lines[above]
        if line[:1] not in (" ", "") or line.strip() == '"""':
            return
        if line:
            sheet.show(above, Rank.CONTEXT)


def _rest_of_statement(sheet: Sheet, index: int, stop: int) -> None:
    for below in range(index + 1, min(stop, index + 5)):
        if sheet.lines[below][:1] != " " or is_underline(sheet.lines[below]):
            return
        sheet.show(below, Rank.CONTEXT)


def _message(sheet: Sheet, errors: list[int], limit: int) -> None:
    position = 0
    for index in errors:
        position = position + 1 if sheet.line(index - 1)[:1] == "E" else 0
        text = sheet.lines[index][1:].strip()
        is_pointer = text[:1] == "?" and not text.strip("?^+- ")
        above = sheet.draft.lines[index - 1]
        if is_pointer and position and above != above.rstrip():
            # Without them, two sides that differ in a closing space would look the same.
            sheet.show(index - 1, Rank.NOTABLE + 4, above)
            sheet.show(index, Rank.NOTABLE + 4)
        elif not text or is_pointer:
            sheet.draft.hidden.pop(index, None)
            sheet.fold(index)
        elif position > limit * (3 if text[0] in "+-" else 1) or text.startswith("Use -v"):
            sheet.hide([index], DETAILS)
        else:
            sheet.show(index, Rank.NOTABLE + 4 if position else Rank.FAILURE + 1)


def _trim_captured(sheet: Sheet, middle: range) -> None:
    quiet = (at for at in middle if not failures.is_failure(sheet.lines[at]))
    sheet.hide(quiet, "captured lines")


def _warnings(sheet: Sheet, body: range) -> None:
    """Each distinct warning once, with its place."""
    lines, messages = sheet.lines, set[str]()
    end = next((at + 1 for at in body if lines[at].startswith("-- Docs: ")), None)
    if end is None:
        return
    sheet.hide(range(body.start, end), DETAILS)
    kept = []
    for index in range(body.start, end):
        _, found, message = lines[index].partition("Warning: ")
        if found and message[:60] not in messages and len(messages) < _WARNINGS:
            messages.add(message[:60])
            kept.append(sheet.excerpt(index, 400))
    sheet.show(body.start - 1, Rank.ORDINARY, "== warnings summary ==")
    sheet.append(body.start - 1, kept)


def _short_summary(sheet: Sheet, body: range, said: set[str]) -> None:
    """A message is left out if its block shows it, or else shown once above all of its tests."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for index in body:
        if not sheet.lines[index].startswith(("FAILED ", "ERROR ")):
            continue
        name, _, message = sheet.shown(index).partition(" - ")
        sheet.show(index, Rank.FAILURE + 2)
        if len(message) >= _MIN_SHARED_MESSAGE and name.count("[") == name.count("]"):
            groups.setdefault(message, []).append((index, name))
    limit = _NAMES_PER_MESSAGE_IN_CI if sheet.is_ci else _NAMES_PER_MESSAGE
    for message, tests in groups.items():
        if message in said:
            for index, name in tests:
                sheet.draft.shown[index] = name
            continue
        (first, _), *others = tests
        sheet.append(first, (ALSO + name for _, name in others[:limit]))
        for index, _ in others[:limit]:
            sheet.fold(index, first)
        for index, _ in others[limit:]:
            sheet.draft.ranks[index] = Rank.REPEATED_FAILURE
