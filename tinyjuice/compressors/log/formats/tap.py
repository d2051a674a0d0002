"""The Test Anything Protocol, as `node --test`, tape, mocha, bats and prove write it."""

import re
from itertools import pairwise

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import OTHER
from tinyjuice.view.ranking import Rank

ORDER = 130
MARKS = ("\nok ", " ok 1", "not ok ", "\nResult: ")

_BOOKKEEPING = (
    r"---|\.\.\.|duration_ms: [\d.]+|type: '\w+'|failureType: '(?:testCodeFailure|subtestsFailed)'"
    r"|code: 'ERR_(?:ASSERTION|TEST_FAILURE)'|name: 'AssertionError'|stack: \|-?|operator: '?\w+'?"
)
_RUNTIME_FRAME = r".*(?:\(node:\S+|\(<anonymous>|\(index \d+)\)|(?:at )?(?:async )?node:\S+"


def claim(sheet: Sheet) -> None:
    rows = runs.find(
        sheet,
        ("ok ", r"ok \d+ .*# (?i:skip|todo).*", runs.SKIPPED),
        ("ok ", r"ok \d+(?: .*)?", PASSED),
        ("# Subtest: ", r"# Subtest: .*", runs.STARTED),
        (".t .", r"\S+\.t \.+ ok(?: +\d+ ms.*)?", runs.FILES),
    )
    failed = dict(runs.matches(sheet, "not ok ", r" *not ok \d+(?: -)? ?(.*)"))
    if not (rows or failed):
        return
    totals = dict(runs.matches(sheet, "# ", r"# (tests|pass|fail) +(\d+)"))
    runs.totals(sheet, [*totals, *dict(runs.matches(sheet, "Result: ", r"Result: [A-Z]+"))])
    for index, label in list(rows.items()):
        block = _yaml_under(sheet, index) if label is not runs.STARTED else range(0)
        if all(re.fullmatch(_BOOKKEEPING, sheet.lines[at].strip()) for at in block):
            rows |= dict.fromkeys(block, runs.TIMINGS)
        if label is PASSED and _is_suite(sheet, block):
            rows[index] = runs.TITLES
    _add_passing_files(sheet, rows)
    if sheet.has("\nTAP version ") and not sheet.has("# Subtest: "):
        _add_passing_titles(sheet, rows)
    for index, _ in runs.matches(sheet, "1..", r" +1\.\.\d+"):
        rows[index] = OTHER
    # A suite's line follows its tests, so tests are grouped only with their siblings.
    sections: list[list[Failure]] = [[]]
    names, depth = [], 0
    for index, row in failed.items():
        if "# TODO" in row[1]:
            continue
        block = _yaml_under(sheet, index)
        if depth != (depth := indent_of(row[0])):
            sections.append([])
        if not _is_suite(sheet, block):
            names.append(row[1])
        if block:
            sections[-1].append(_failure(sheet, index, row[1], block))
            if sheet.line(index - 1).strip() == f"# Subtest: {row[1]}":
                del rows[index - 1]
                sections[-1][-1].rows.append(index - 1)
        else:
            sheet.draft.keep(index, Rank.FAILURE)
    causes.show(sheet, rows, *sections)
    runs.record(sheet, names, [int(total[2]) for total in totals.values() if total[1] == "fail"])


def _is_suite(sheet: Sheet, block: range) -> bool:
    return any(sheet.lines[at].strip() == "type: 'suite'" for at in block)


def _add_passing_files(sheet: Sheet, rows: runs.Rows) -> None:
    """`prove -v` names a file, lists its tests and its plan, and ends with a bare `ok`."""
    for start, _ in runs.matches(sheet, ".t .", r"\S+\.t \.+"):
        end = start + 1
        while end in rows or re.fullmatch(r"1\.\.\d+", sheet.line(end)):
            end += 1
        if sheet.line(end) == "ok":
            for index in range(start, end + 1):
                rows.setdefault(index, runs.TITLES)


def _add_passing_titles(sheet: Sheet, rows: runs.Rows) -> None:
    """tape names each test in a comment above its checks, and prints a test's own output bare."""
    comments = [index for index, _ in runs.matches(sheet, "# ", r"# .+")]
    for title, following in pairwise(comments):
        checks = range(title + 1, following)
        is_passed = all(rows.get(index) is PASSED for index in checks)
        # A comment under a failed check may be its explanation.
        if checks and is_passed and not sheet.line(title - 1).startswith("not ok"):
            rows[title] = runs.TITLES
            sheet.draft.ranking.attach_all(checks, title)


def _yaml_under(sheet: Sheet, row: int) -> range:
    if sheet.line(row + 1).strip() != "---":
        return range(0)
    closing = sheet.lines[row + 1].replace("---", "...")
    body = evidence.indented_under(sheet, row)
    return range(
        body.start, next((at + 1 for at in body if sheet.lines[at] == closing), body.start)
    )


def _failure(sheet: Sheet, head: int, name: str, block: range) -> Failure:
    failure, depth = Failure(sheet, [head], name), indent_of(sheet.lines[block.start + 1])
    keys = [at for at in block if sheet.lines[at] and indent_of(sheet.lines[at]) <= depth]
    for start, end in pairwise([*keys, block.stop]):
        key = sheet.lines[start].strip()
        if key.startswith("stack: |"):
            frames = [at for at in range(start + 1, end) if _is_foreign(sheet.lines[at].strip())]
            failure.add_details([start, *frames])
            failure.add(
                at for at in range(start + 1, end) if not sheet.claimed[at] and sheet.lines[at]
            )
        elif end == start + 1 and re.fullmatch(_BOOKKEEPING, key):
            failure.add_details([start])
        else:
            text = failure.add(range(start, end))
            failure.message = text if key.startswith("error:") else failure.message
    return failure


def _is_foreign(frame: str) -> bool:
    return is_library(frame) or bool(re.fullmatch(_RUNTIME_FRAME, frame))
