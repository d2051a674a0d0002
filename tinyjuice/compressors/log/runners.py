"""Failure blocks that need more than the general passes: those of `go test` and of TAP."""

import re
from collections import Counter

from tinyjuice.compressors.log.sheet import DETAILS, Sheet, indent_of, is_library
from tinyjuice.view.draft import Rank

_GO_MESSAGE = re.compile(r"\s+(\w+_test\.go:\d+):")
_GO_TEST = ("--- FAIL", "--- PASS", "=== RUN", "=== NAME", "=== CONT")
# A check in a loop reports once a turn. Each place may fill this many characters in each test.
_CHARS_PER_PLACE = 800
_LINE_CHARS = 300
_TAP_KEYS = (
    "---|...|duration_ms:|type:|failureType:|operator:|stack:|code: 'ERR_ASSERTION'"
    "|code: 'ERR_TEST_FAILURE'|name: 'AssertionError'"
)
_TAP_BOOKKEEPING = tuple(_TAP_KEYS.split("|"))
_TAP_LINES = 40


def claim(sheet: Sheet) -> None:
    if sheet.has("--- PASS") and sheet.is_past(sheet.budget):
        _hide_output_of_passes(sheet)
    spent: Counter[str] = Counter()
    is_large = sheet.is_past(sheet.budget // 2)
    # Passing tests log in the same layout.
    first_rank = Rank.FAILURE if sheet.has("--- FAIL") else Rank.NOTABLE
    for index, line in enumerate(sheet.lines):
        text = line.lstrip()
        if text.startswith(_GO_TEST):
            spent.clear()
        if sheet.claimed[index]:
            continue
        if text.startswith("--- FAIL"):
            sheet.show(index, Rank.FAILURE + 2)
        elif text.startswith("not ok ") and sheet.line(index + 1).strip() == "---":
            _tap_failure(sheet, index)
        elif "_test.go:" in line and (found := _GO_MESSAGE.match(line)):
            block = _indented_block(sheet, index)
            if is_large and spent[found[1]] > _CHARS_PER_PLACE:
                sheet.hide(block[1:], "")
                sheet.hide(block[:1], f"more from {found[1]}")
            else:
                rank = Rank.NOTABLE if spent[found[1]] else first_rank
                _go_message(sheet, block, rank, clip=is_large)
            spent[found[1]] += sum(len(sheet.lines[at]) for at in block)


def _hide_output_of_passes(sheet: Sheet) -> None:
    """`go test -v` says whose output follows each time that the test changes."""
    printed: dict[str, list[int]] = {}
    current = None
    for index, line in enumerate(sheet.lines):
        words = line.split(None, 3) if line.lstrip().startswith(("=== ", "--- ")) else []
        if len(words) > 2 and words[1] in ("RUN", "CONT", "NAME"):
            current = printed.setdefault(words[2], [])
            current.append(index)
        elif len(words) > 2 and words[1] in ("PASS:", "FAIL:", "SKIP:"):
            own, current = printed.pop(words[2], []), None
            if words[1] == "PASS:":
                sheet.hide(own, "")
        elif current is not None and not sheet.claimed[index]:
            current.append(index)


def _indented_block(sheet: Sheet, head: int) -> range:
    depth, end = indent_of(sheet.lines[head]), head + 1
    for index in range(head + 1, len(sheet.lines)):
        if line := sheet.lines[index]:
            if indent_of(line) <= depth or sheet.claimed[index]:
                break
            end = index + 1
    return range(head, end)


def _go_message(sheet: Sheet, block: range, rank: int, clip: bool) -> None:
    for position, index in enumerate(block):
        sheet.show(index, rank if position < 6 else Rank.CONTEXT)
        if clip:
            sheet.clip(index, _LINE_CHARS)


def _tap_failure(sheet: Sheet, head: int) -> None:
    body = _indented_block(sheet, head)[1:]
    end = next((at for at in body if sheet.lines[at].strip() == "..."), None)
    if end is None:
        return
    body = range(body.start, end + 1)
    depth = indent_of(sheet.lines[body.start])
    kept = [
        sheet.excerpt(at, 2 * _LINE_CHARS)[depth - 1 :]
        for at in body
        if (line := sheet.lines[at])
        and not line[depth:].startswith(_TAP_BOOKKEEPING)
        and not (line.endswith(")") and ("(node:" in line or "<anonymous>)" in line))
        and not line.lstrip().startswith("node:")
        and not is_library(line)
    ]
    sheet.show(head, Rank.FAILURE, sheet.shown(head).lstrip())
    sheet.append(head, kept[:_TAP_LINES])
    sheet.hide(body, DETAILS)
