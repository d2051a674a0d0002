"""`go test`, plain, with `-v` or with `-json`."""

import re
from collections import Counter

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log import causes, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.labels import PASSED
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import OTHER, HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 40
MARKS = ("=== RUN ", "--- FAIL: ", "--- PASS: ", "\nok  \t", "\nFAIL\t", "\n?   \t")

_PACKAGES = Label("passing packages", HideReason.ROUTINE)
_UNTESTED = Label("packages without tests", HideReason.ROUTINE, "package without tests")
_UNMATCHED = Label("packages that ran no test", HideReason.ROUTINE, "package that ran no test")
_OF_PASSES = Label(
    "lines of tests that did not fail", HideReason.CUT, "line of a test that did not fail"
)
_TURN_LINES = Label("scheduling lines", HideReason.DETAIL)
_FURTHER = Label("further messages", HideReason.CUT)
_TURNS = ("=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE ")
_TURN = r"(?<!\S)=== (?:RUN|CONT|NAME|PAUSE) "
_VERDICT = r" *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+(?:s| seconds)\)"
_OK = r"ok  \t\S+\t(?:[\d.]+s|\(cached\))"
# A check in a loop reports once a turn. Past the budget, each place in a test keeps this many.
_PER_PLACE = 2
# A failed test that printed more than this stays where it is, line by line.
_MOST_LINES, _MOST_CHARS = 30, 2_000
# A message is parted from its places if saying it once saves this much.
_MIN_SHARED_CHARS = 160
# More printed lines than this will be cut, along with the names above them.
_MOST_TIDIED_LINES = 10_000


class _Test:
    def __init__(self, name: str) -> None:
        self.name = name
        # The lines by which `-v` says whose output follows.
        self.turns: list[int] = []
        self.output: list[int] = []
        self.verdict = ""
        self.end = -1


def claim(sheet: Sheet) -> None:
    packages = _read(sheet)
    rows = runs.find(
        sheet,
        ("ok  \t", _OK, _PACKAGES),
        ("[no tests to run]", rf"{_OK} \[no tests to run\]", _UNMATCHED),
        ("[no test files]", r"\? +\t\S+\t\[no test files\]", _UNTESTED),
    )
    failed = [test for tests in packages for test in tests if test.verdict == "FAIL"]
    ends = _package_ends(sheet, rows)
    sections = []
    for tests in packages:
        passed = {test.name for test in tests if test.verdict == "PASS"}
        shared = _shared_messages(sheet, tests)
        found = (_claim_test(sheet, test, rows, passed, shared) for test in tests)
        sections.append([failure for failure in found if failure])
    runs.hide(sheet, rows, has_failures=bool(failed))
    passes = [at for at, label in rows.items() if label is _PACKAGES]
    for index, label in rows.items() if passes or ends else ():
        # Beside a package that ran tests, those that ran none are of no interest however few.
        if label in (_UNMATCHED, _UNTESTED):
            sheet.hide([index], label)
    if passes and not ends:
        # With nothing failed, the last package's line is the run's verdict.
        sheet.show(max(passes), Rank.TOTALS)
    for tests in packages if len(sheet.aside) < _MOST_TIDIED_LINES else ():
        _fold_turns(sheet, tests)
    causes.show(sheet, {}, *sections)
    sheet.is_report |= any(packages)
    # Go prints no totals: the report is whole if it ends as Go ends it and nothing filtered it.
    is_piped = any(len(pipeline) > 1 for pipeline in sheet.job.reading.pipelines)
    if ends or passes or failed:
        is_whole = not is_piped and bool(ends) == bool(failed)
        runs.record(sheet, [test.name for test in failed], [len(failed)] if is_whole else [])


def _read(sheet: Sheet) -> list[list[_Test]]:
    """The tests of each package, each with the lines that it printed."""
    packages: list[list[_Test]] = [[]]
    running: dict[str, _Test] = {}
    current, depth = None, -1
    for index, line in sheet.unclaimed():
        verdict = re.fullmatch(_VERDICT, line) if "--- " in line else None
        if verdict or (line.startswith(_TURNS) and len(line.split()) == 3):
            name = verdict[2] if verdict else line.split()[2]
            if name not in running:
                running[name] = _Test(name)
                packages[-1].append(running[name])
            current, depth = running[name], indent_of(line) if verdict else -1
            if verdict:
                current.verdict, current.end = verdict[1], index
                del running[name]
            else:
                current.turns.append(index)
        elif line in ("PASS", "FAIL") or line.startswith(("ok  \t", "FAIL\t", "?   \t")):
            packages.append([])
            current, running = None, {}
        elif current and indent_of(line) > depth:
            current.output.append(index)
        else:
            current = None
    return packages


def _package_ends(sheet: Sheet, rows: runs.Rows) -> list[int]:
    """Rank the lines of failed packages and return them. A bare verdict says the same again."""
    ends = []
    for index, line in sheet.unclaimed():
        following = sheet.line(index + 1)
        if line.startswith("FAIL\t"):
            sheet.show(index, Rank.TOTALS if not sheet.is_ci else Rank.FAILURE)
            ends.append(index)
        elif line == "FAIL" and following.startswith("FAIL\t"):
            sheet.fold(index, index + 1)
        elif (
            line == "PASS" and following.startswith(("ok  \t", "coverage: "))
        ) or line == "testing: warning: no tests to run":
            rows[index] = OTHER
    return ends


def _only_report(sheet: Sheet, test: _Test) -> tuple[str, str]:
    """The place and the message of a failed test that printed one line. Else both are empty."""
    if test.verdict != "FAIL" or len(test.output) != 1 or test.output[0] in sheet.job.literal:
        return "", ""
    found = re.fullmatch(r" +(\w+\.go:\d+): (\S.*)", sheet.shown(test.output[0]))
    return (found[1], found[2]) if found else ("", "")


def _shared_messages(sheet: Sheet, tests: list[_Test]) -> set[str]:
    """Those that are reported from several places, as when each test's setup fails alike."""
    counts = Counter(message for _, message in {_only_report(sheet, test) for test in tests})
    return {text for text, count in counts.items() if len(text) * (count - 1) >= _MIN_SHARED_CHARS}


def _claim_test(
    sheet: Sheet, test: _Test, rows: runs.Rows, passed: set[str], shared: set[str]
) -> Failure | None:
    printed = set(test.output)
    headers = [at for at in test.turns if sheet.next_filled(at) in printed]
    if not (test.verdict or test.name.partition("/")[0] in passed):
        # It hung, or the run ended under it.
        headers = headers or test.turns[:1]
    is_plain = all(sheet.lines[at][0] in " \t" for at in test.output)
    size = sum(len(sheet.lines[at]) for at in test.output)
    if test.verdict == "FAIL" and is_plain and len(printed) <= _MOST_LINES and size <= _MOST_CHARS:
        rows |= dict.fromkeys(test.turns, _TURN_LINES)
        place, message = _only_report(sheet, test)
        if message in shared:
            title = f"{sheet.shown(test.end)} {place}"
            failure = Failure(sheet, sorted([test.end, *test.output]), test.name, title)
            failure.message = failure.add_quoted(f"    {message}")
        else:
            failure = Failure(sheet, [test.end], test.name)
            failure.message = failure.add(test.output)
        return failure
    rows |= dict.fromkeys((at for at in test.turns if at not in headers), _TURN_LINES)
    for index in headers:
        sheet.show(index, Rank.NOTABLE)
    if printed:
        _set_parents(sheet, test, headers)
    if test.verdict == "FAIL":
        sheet.show(test.end, Rank.FAILURE, distance=1)
        sheet.evidence += test.output
        sheet.failures_met += 1
        _rank_messages(sheet, test)
    elif test.verdict and not printed:
        rows[test.end] = PASSED if test.verdict == "PASS" else runs.SKIPPED
    elif test.verdict:
        sheet.show(test.end)
        for index in [*headers, *test.output, test.end]:
            sheet.set_aside([index], _OF_PASSES, sheet.draft.ranking.parents.get(index, index))
        for index in test.output:
            sheet.claimed[index] |= (
                sheet.lines[index][0] == " " and "_test.go:" in sheet.lines[index]
            )
    return None


def _set_parents(sheet: Sheet, test: _Test, headers: list[int]) -> None:
    """Each printed line stands under the last line that named its test."""
    names, parent = {*headers, test.end}, -1
    for index in sorted([*names, *test.output]):
        if index in names:
            parent = index
        elif parent >= 0:
            sheet.draft.ranking.attach(index, parent)


def _rank_messages(sheet: Sheet, test: _Test) -> None:
    places: Counter[str] = Counter()
    head, earlier, depth = -1, 0, 0
    for index in test.output:
        line = sheet.lines[index]
        if found := re.match(r"\s+(\w+\.go:\d+):", line):
            head, earlier, depth = index, places[found[1]], indent_of(line)
            places[found[1]] += 1
        elif head < 0 or indent_of(line) <= depth:
            head = -1
            continue
        if earlier >= _PER_PLACE:
            sheet.show(index)
            sheet.set_aside(
                [index],
                _FURTHER,
                sheet.draft.ranking.parents[head] if index == head else head,
            )
        else:
            is_first = index == head and not earlier
            rank = Rank.FAILURE if is_first else Rank.EXPLANATION
            sheet.show(index, rank, distance=0 if is_first else index - head + earlier)


def _fold_turns(sheet: Sheet, tests: list[_Test]) -> None:
    """A test that is shown is named once, by its verdict, with what it printed under that."""
    draft = sheet.draft
    if sheet.job.reading.picks_lines or sheet.job.reading.asks_for_order:
        return
    for test in tests:
        if not (test.turns and test.verdict and draft.is_visible(test.end)):
            continue
        headers = [at for at in test.turns if draft.is_visible(at)]
        shown_at = headers[0] if headers else test.end
        is_split = len(headers) > 1 or bool(headers and test.output and test.output[-1] > test.end)
        is_grouped = test.verdict == "FAIL" and not headers
        if is_split or is_grouped or draft.headings.get(shown_at) != draft.headings.get(test.end):
            continue
        draft.leave_out("the RUN lines of tests shown with a verdict", _TURN)
        sheet.allow_moves(test.turns[0], test.end)
        draft.restate(shown_at, sheet.shown(test.end))
        draft.ranking.promote(shown_at, draft.ranking.ranks[test.end])
        for index in (*test.turns, test.end):
            if index != shown_at:
                sheet.fold(index, shown_at)
