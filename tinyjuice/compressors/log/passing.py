"""Tests that passed, and the lines that only announce a test."""

import re
from collections import Counter

from tinyjuice import shell
from tinyjuice.compressors.log.sheet import Sheet, indent_of
from tinyjuice.detect import is_search
from tinyjuice.view import failures

_PASSED = "passing tests"
_PACKAGES = "passing packages"
_UNTESTED = "packages without tests"
_FILES = "passing files"
_SKIPPED = "skipped tests"
# Announcements join a gap without being counted in it.
_ANNOUNCED = ""
_PROGRESS = "progress lines"
# A screenful of names is the answer to "did my new tests run?", and the agent may want one next.
_MIN_PASSES = 20
# Lines that the agent picked out with grep are the ones that it wants.
_MIN_CHOSEN_PASSES = 100
# A run over this many packages was not aimed at any one of them.
_MIN_PACKAGES = 8
_TAP_DETAIL_LINES = 40

_TICKS = ("✓ ", "✔ ", "√ ")
_STARTS = {
    "--- PASS: ": _PASSED,
    "[       OK ] ": _PASSED,
    "(pass) ": _PASSED,
    "PASS [": _PASSED,
    "ok  \t": _PACKAGES,
    "?   \t": _UNTESTED,
    "=== RUN ": _ANNOUNCED,
    "=== PAUSE ": _ANNOUNCED,
    "=== CONT ": _ANNOUNCED,
    "=== NAME ": _ANNOUNCED,
    "[ RUN      ] ": _ANNOUNCED,
    "# Subtest: ": _ANNOUNCED,
}
_ANY_START = tuple(_STARTS)
_CHECKS = "passing checks"
# A pattern is compiled only when its mark is in a line. The first that matches names the line.
_PATTERNS = (
    (" PASSED", r"\[gw\d+\].{0,9} PASSED |(?=.* PASSED$).+ > ", _PASSED),
    ("PASSED ", r"PASSED \S+::", _PASSED),
    ("SKIPPED", r"(?=.*%\]$)(?=\S+::).* SKIPPED\b|\[gw\d+\].{0,9} SKIPPED ", _SKIPPED),
    ("... ok", r"test.* \.\.\. ok$", _PASSED),
    ("... ok", r".* \.\.\. ok(?: \(\d+m?s\))?$", _CHECKS),
    ("...Passed", r".*\.{3}Passed$", _CHECKS),
    ("ok ", r"(?i)ok \d+ .*# (?:skip|todo)", _SKIPPED),
    ("ok ", r"ok \d+(?: - | # |$)", _PASSED),
    ("Passed ", r"\d+/\d+ Test +#\d+: .* Passed |Passed \S+ \[.{1,12}s\]$", _PASSED),
    ("PASSED in", r"//\S+ +(?:\(cached\) )?PASSED in ", _PASSED),
    ("PASS ", r"PASS +(?:\S+ )?\S+\.\w+(?: \(.*\))?$", _FILES),
    ("Failures: 0, Errors: 0", r"\S* ?Tests run: .* --? in ", _FILES),
    ("[INFO] Running ", r"\[INFO\] Running [\w.$]+$", _ANNOUNCED),
    ("Start ", r"Start +\d+: \S+$", _ANNOUNCED),
    ("%]", r"(?:\S+ )?[.sxX]+ +\[ *\d+%\]$", _PROGRESS),
    ("....", r"[.sxS]{20,}(?: +\d+ / \d+ \( *\d+%\))?$", _PROGRESS),
)
_TIMED_TICKS = r"[✓✔√] .*\d ?m?s\)"


def claim(sheet: Sheet) -> None:
    found = _find(sheet)
    counts = Counter(found.values())
    is_chosen = _is_chosen(sheet.command)
    least = _MIN_CHOSEN_PASSES if is_chosen else _MIN_PASSES
    # Where single tests are listed, the lines for their packages and files are totals.
    hidden = {label for label, count in counts.items() if count >= least} - {_ANNOUNCED}
    hidden |= {_PROGRESS, _ANNOUNCED} if hidden else {_PROGRESS}
    if counts[_PACKAGES] >= _MIN_PACKAGES and not is_chosen:
        hidden |= {_PACKAGES, _UNTESTED}
    shown_passes = () if _PASSED in hidden else (at for at in found if found[at] == _PASSED)
    passed = {_go_name(sheet.lines[index]) for index in shown_passes} - {""}
    for index, label in found.items():
        if label not in hidden:
            sheet.show(index)
            # The line that says it passed has the name again.
            is_silent = label == _ANNOUNCED and index + 1 in found
            if is_silent and _go_name(sheet.lines[index]) in passed:
                sheet.fold(index)
            continue
        sheet.hide([index], label)
        if sheet.line(index + 1).strip() == "---":
            _hide_tap_details(sheet, index + 1)
    found = {index: label for index, label in found.items() if label in hidden}
    for index in reversed(found):
        if sheet.lines[index][0] in " o✓✔√":
            _hide_titles_above(sheet, index)
    for index, label in found.items():
        # The name of a test that printed something, or never finished, is worth its line.
        if label == _ANNOUNCED and not any(sheet.claimed[index + 1 : index + 2]):
            following = sheet.line(index + 1).lstrip()
            if index + 1 == len(sheet.lines) or (following and _is_output(following)):
                sheet.show(index)


def _is_chosen(command: str) -> bool:
    filters = (stage for pipeline in shell.read(command).pipelines for stage in pipeline[1:])
    return any(is_search(stage) and "-v" not in " ".join(stage.argv) for stage in filters)


def _go_name(line: str) -> str:
    words = line.split(None, 3)
    return words[2] if len(words) > 2 and words[0] in ("===", "---") else ""


def _is_output(line: str) -> bool:
    return not line.startswith(("--- ", "not ok", "ok ", "FAIL")) and " Test " not in line


def _find(sheet: Sheet) -> dict[int, str]:
    patterns = [entry for entry in _PATTERNS if sheet.has(entry[0])]
    # Scripts and installers print ticks too, and theirs carry news.
    ticks = _TICKS if sheet.has(*_TICKS) and _ticks_are_tests(sheet) else ()
    found = {}
    for index, line in sheet.unclaimed():
        line = line.lstrip()
        if line.startswith(_ANY_START):
            if "coverage: " not in line or "-cover" not in sheet.command:
                found[index] = next(_STARTS[key] for key in _STARTS if line.startswith(key))
        elif line.startswith(ticks):
            found[index] = _FILES if line.find(" tests)") > 0 else _PASSED
        elif "::" in line and _is_pytest_pass(line):
            found[index] = _PASSED
        elif not line.endswith("%]") or "::" not in line or "SKIPPED" in line:
            for mark, pattern, label in patterns:
                if mark in line and re.match(pattern, line):
                    found[index] = label
                    break
    if sheet.has("[gw0]"):
        started = (
            at for at, line in sheet.unclaimed() if re.match(r"\S+\.py::\S+(\[.*\])?$", line)
        )
        found = dict(sorted((dict.fromkeys(started, _ANNOUNCED) | found).items()))
    return found


def _is_pytest_pass(line: str) -> bool:
    """The commonest line of all is read without a pattern, which would have to be compiled."""
    if line.endswith("%]"):
        line = line.rpartition("[")[0].rstrip()
    return line.endswith(" PASSED") and "::" in line.partition(" ")[0]


def _ticks_are_tests(sheet: Sheet) -> bool:
    if sheet.is_test_run or sheet.has(" passing (", "\nTests: ", " Test Files "):
        return True
    timed = re.compile(_TIMED_TICKS)
    return sum(bool(timed.match(line.lstrip())) for line in sheet.lines) >= _MIN_PASSES


def _hide_tap_details(sheet: Sheet, start: int) -> None:
    depth = indent_of(sheet.lines[start])
    for index in range(start + 1, start + _TAP_DETAIL_LINES):
        line = sheet.line(index)
        if not 0 < depth <= indent_of(line) or line.lstrip().startswith(("ok ", "not ok ")):
            return
        if line.strip() == "...":
            sheet.hide(range(start, index + 1), _ANNOUNCED)
            return


def _hide_titles_above(sheet: Sheet, index: int) -> None:
    """The names of suites, each less indented than what it holds, and TAP's plan for them."""
    if sheet.lines[index].startswith(("ok ", " ")) and sheet.line(index - 1).strip()[:3] == "1..":
        sheet.hide([index - 1], _ANNOUNCED)
    if not sheet.lines[index].lstrip().startswith(_TICKS):
        return
    while not sheet.claimed[index - 1] and index > 0:
        title = sheet.lines[index - 1]
        if not 0 < indent_of(title) < indent_of(sheet.lines[index]) or failures.is_failure(title):
            return
        index -= 1
        sheet.hide([index], _ANNOUNCED)
