"""Rust's own test harness, as `cargo test` runs it."""

import re

from tinyjuice.compressors.log import causes, evidence, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED, PROGRESS
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import OTHER, HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 70
MARKS = ("\ntest result: ", " ... ok\n", " stdout ----\n")

_EMPTY = Label(
    "lines of targets that ran no test", HideReason.ROUTINE, "line of a target that ran no test"
)
_RESULT = r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured; .*"
_TARGET = r" +(?:Running (?:unittests )?\S+(?: \(\S+\))?|Doc-tests \S+)"
_ADVICE = ("note: run with `RUST_BACKTRACE=", "note: Some details are omitted, run with `RUST_")


def claim(sheet: Sheet) -> None:
    results = dict(runs.matches(sheet, "test result: ", _RESULT))
    busy = [at for at, result in results.items() if any(map(int, result.groups()))]
    runs.totals(sheet, busy or results)
    for index in results.keys() - busy if busy else ():
        _hide_empty_target(sheet, index)
    heads = dict(runs.matches(sheet, "---- ", r"---- (.+) stdout ----"))
    titles = [at for at, line in sheet.unclaimed() if line == "failures:" and heads]
    for index in titles:
        sheet.show(index, Rank.CONTEXT)
    # The same name may fail in two targets, each of which ends with its result.
    sections: list[list[Failure]] = [[]]
    for index in sorted([*heads, *results]):
        if index in heads:
            sections[-1].append(_failure(sheet, index, heads[index][1]))
        else:
            sections.append([])
    found = [failure for section in sections for failure in section]
    by_name = {failure.name: failure for failure in found}
    failed = dict(runs.matches(sheet, "FAILED", r"test (.+?)(?: - should panic)? \.\.\. FAILED"))
    for index, row in failed.items():
        if row[1] in by_name:
            by_name[row[1]].rows.append(index)
    for index in titles:
        listed = evidence.indented_under(sheet, index)
        if listed and all(sheet.lines[at].strip() in by_name for at in listed):
            for at in listed:
                by_name[sheet.lines[at].strip()].rows.append(at)
            if not causes.will_be_cut(sheet, found):
                sheet.hide([index], OTHER)
    rows = runs.find(
        sheet,
        (" ... ok", r"test (?:\S+|\S+ - .*) \.\.\. ok", PASSED),
        (" ... ignored", r"test (?:\S+|\S+ - .*) \.\.\. ignored", runs.SKIPPED),
        ("...", r"[.i]{20,}(?: \d+/\d+)?" if results else "(?!)", PROGRESS),
    )
    runs.hide(sheet, rows, bool(failed))
    for index, _ in runs.matches(sheet, "running ", r"running \d+ tests?") if busy else ():
        if index + 1 in sheet.draft.hidden and index < busy[-1]:
            sheet.hide([index], OTHER)
    causes.show(sheet, {}, *sections)
    names = [row[1] for row in failed.values()] or list(by_name)
    runs.record(sheet, names, [int(result[2]) for result in results.values()])


def _hide_empty_target(sheet: Sheet, result: int) -> None:
    if sheet.line(result - 2) == "running 0 tests":
        is_named = re.fullmatch(_TARGET, sheet.line(result - 4)) and not sheet.line(result - 3)
        sheet.hide(range(result - (4 if is_named else 2), result + 1), _EMPTY)


def _failure(sheet: Sheet, head: int, name: str) -> Failure:
    failure = Failure(sheet, [head], name)
    read_output(sheet, failure, evidence.until(sheet, head + 1, "---- "), name)
    return failure


def read_output(sheet: Sheet, failure: Failure, body: range, test: str) -> None:
    """What a test printed, and then its panic, which names it again as a thread."""
    failure.add_details(at for at in body if sheet.lines[at].lstrip().startswith(_ADVICE))
    panic = next((at for at in body if " panicked at " in sheet.lines[at]), None)
    if panic is not None:
        failure.add_output(at for at in range(body.start, panic) if not sheet.claimed[at])
        failure.add([panic], sheet.shown(panic).replace(f"'{test}'", "[of the test]"))
        body = range(panic + 1, body.stop)
    evidence.read(sheet, failure, body)
