"""Spending the budget of a CI log: each line gets a worth, and the worthiest are shown.

A job prints far more failure words than fit, most of them from tests that pass, so ranks alone
cannot choose. Worth comes from what a line is, how new its kind is and what it stands next to.
"""

import re
from bisect import bisect_left, bisect_right
from typing import TypeVar

from tinyjuice.compressors.log.ci import OTHER_STEPS, Run, Step
from tinyjuice.compressors.log.sheet import MORE_FAILURES, Sheet, kind_of
from tinyjuice.view import failures, markers, tokens
from tinyjuice.view.draft import Rank

_ESSENTIAL, _VERDICT, _REPORT, _LOGGED, _MENTION, _FILLER = 200, 100, 85, 55, 45, 20
# Lines worth less than this only fill a view that would otherwise be short.
_WANTED = 36
# Shares of the budget, for wanted lines and for filler.
_WANTED_SHARE, _FILLER_SHARE = 1.2, 0.65
# What is left of a line's worth outside the failed steps, and when it is long but no failure.
_ELSEWHERE, _WORDY = 0.6, 0.6
_REPORTS_ELSEWHERE = 4
# A failure is a copy of another if this many of their lines are the same.
_COPY_LINES = 8
_LINES_AFTER, _LINES_BEFORE = 24, 5
_TAIL_LINES = 40
_SCRIPT_LINES = 12
_MARKER_TOKENS = 13
_LINE_CHARS, _FAILURE_CHARS = 160, 450
# No budget holds more lines than this from each end of a step.
_MOST_FILLER = 400
_MOST_REPORTS = 10_000

_VERDICT_WORDS = re.compile(
    r"\bFAIL|^not ok |^[●✕✗✖×❌] |^\d+\) |^E  |^(?:ERROR|error|fatal|panic)\b|: (?:fatal )?error\b"
    r"|##\[error|panicked at|DATA RACE|Fatal |Assertion|\.Failed$"
)
_CLOCK = re.compile(r"\d\d:\d\d:\d\d|\blevel\"?[=:]")
_DOCKER_ERROR = re.compile(r"(#\d+) ERROR: ")
_Item = TypeVar("_Item")
_JOB_NAME = "Complete job name: "
_SETTINGS = markers.uncounted("settings")


def select(run: Run, reports: list[int]) -> None:
    sheet = run.sheet
    inside = bytearray(len(sheet.lines))
    for step in run.failed or run.steps:
        inside[step.lines.start : step.lines.stop] = b"\1" * len(step.lines)
    for step in run.failed:
        _show_last_words(sheet, step)
    worth = _Worth(run)
    worth.add_failures([index for index in reports if inside[index]], 1)
    elsewhere = [index for index in reports if not inside[index]]
    worth.add_failures(elsewhere[:_REPORTS_ELSEWHERE], _ELSEWHERE)
    worth.add_failures(elsewhere[-_REPORTS_ELSEWHERE:], _ELSEWHERE)
    worth.add_mentions(inside)
    # The last failure ended the job, and the first may have caused the others.
    ordered = run.failed[-1:] + run.failed[:-1]
    for position, step in enumerate(ordered):
        worth.add_step(step, 1 / (1 + position / 4))
    if not run.failed:
        worth.add_ends(worth.visible, 1)
    elif (before := run.steps.index(run.failed[0]) - 1) > 0:
        worth.add_lead_up(run.steps[before])
    _add_names(run, worth)

    # An excerpt holds what the agent picked out itself, so all of it is of interest.
    is_whole = bool(run.failed) and any(line.startswith(_JOB_NAME) for line in sheet.lines[:200])
    chosen = _choose(sheet, worth.of, _FILLER_SHARE if is_whole else _WANTED_SHARE)
    _hide_the_rest(run, chosen, inside, set(reports))
    starts, order = list(run.titles), sorted(chosen)
    for start, stop in zip(starts, [*starts[1:], len(sheet.lines)], strict=False):
        if first := order[bisect_left(order, start) : bisect_left(order, stop)][:1]:
            sheet.draft.prefaces[first[0]] = markers.disarm(run.titles[start])


def _show_last_words(sheet: Sheet, step: Step) -> None:
    """A step that hung or was killed says where only by its last line, however routine."""
    assert step.last_error is not None
    if step.last_error - 1 in step.output and sheet.shown(step.last_error - 1):
        sheet.show(step.last_error - 1)


class _Worth:
    def __init__(self, run: Run) -> None:
        self.sheet = run.sheet
        self.steps = run.steps
        self.visible = run.sheet.visible()
        self.of: dict[int, float] = {}

    def add(self, index: int, value: float) -> None:
        self.of[index] = max(self.of.get(index, 0), value)

    def within(self, lines: range) -> list[int]:
        visible = self.visible
        return visible[bisect_left(visible, lines.start) : bisect_left(visible, lines.stop)]

    def add_failures(self, reports: list[int], share: float) -> None:
        """New kinds before repeats, and both ends of the run before its middle."""
        classes: dict[int, dict[bytes, list[int]]] = {}
        blocks: set[tuple[str, ...]] = set()
        for index in sorted(_from_both_ends(reports)[:_MOST_REPORTS]):
            at = bisect_left(self.visible, index)
            block = tuple(self.sheet.lines[line] for line in self.visible[at : at + _COPY_LINES])
            if self.sheet.draft.is_visible(index) and block not in blocks:
                kinds = classes.setdefault(self._class_of(index), {})
                kinds.setdefault(_kind(self.sheet.lines[index]), []).append(index)
            blocks.add(block)
        for base, kinds in classes.items():
            for earlier, members in enumerate(_from_both_ends(list(kinds.values()))):
                # It falls with each kind that came before, to six tenths.
                freshness = 0.6 + 0.4 / (1 + earlier / 12)
                for repeats, index in enumerate(_from_both_ends(members)):
                    is_repeat = self.sheet.draft.ranks[index] < Rank.FAILURE
                    staleness = 1 + (repeats + 3 * is_repeat) / 5
                    self._spread(index, base * share * freshness / staleness)

    def _class_of(self, index: int) -> int:
        line = self.sheet.lines[index].strip()
        if self.sheet.draft.ranks[index] >= Rank.TOTALS:
            return _VERDICT + 20 if failures.is_failure(line) else _LOGGED
        if _CLOCK.search(line[:80]) and "FAIL" not in line:
            return _LOGGED
        return _VERDICT if self.sheet.claimed[index] or _VERDICT_WORDS.search(line) else _REPORT

    def _spread(self, index: int, value: float) -> None:
        self.add(index, value)
        if value < _WANTED:
            return
        step = self.steps[bisect_right(self.steps, index, key=lambda one: one.lines.start) - 1]
        first, stop = max(step.output.start, index - 3 * _LINES_BEFORE), index + 3 * _LINES_AFTER
        below = self.within(range(index + 1, min(stop, step.lines.stop)))[:_LINES_AFTER]
        above = self.within(range(first, index))[::-1][:_LINES_BEFORE]
        opening = self.sheet.lines[index].split()[:1]
        for lines, top, slope in ((below, 0.92, 45), (above, 0.75, 12)):
            for distance, line in enumerate(lines):
                is_report = self.sheet.draft.ranks[line] >= Rank.REPEATED_FAILURE
                # In a list of failures, each has to earn its own place.
                if not is_report or self.sheet.lines[line].split()[:1] != opening:
                    self.add(line, value * (top - distance / slope))

    def add_mentions(self, inside: bytearray) -> None:
        """Lines that were ranked above the ordinary for their words, the latest first."""
        ranks, lines = self.sheet.draft.ranks, self.sheet.lines
        notable = (at for at in reversed(self.visible) if inside[at] and ranks[at] > Rank.NOTABLE)
        kinds: set[bytes] = set()
        for index in notable:
            kind = kind_of(lines[index])
            if kind not in kinds and failures.is_failure(lines[index]):
                kinds.add(kind)
                self._spread(index, _MENTION + 10 - min(len(kinds), 25))

    def add_step(self, step: Step, share: float) -> None:
        assert step.last_error is not None
        self.add(step.last_error, _ESSENTIAL * share)
        is_script = True
        for position, index in enumerate(self.within(step.echo)):
            is_script = is_script and not self.sheet.lines[index].startswith(("shell: ", "env:"))
            value = _VERDICT if position < _SCRIPT_LINES else _WANTED
            self.add(index, (value if is_script else _FILLER / 2) * share)
        if step.echo:
            self.add(step.echo[0], _ESSENTIAL * share)
        self.add_ends(self.within(range(step.output.start, step.last_error)), share)
        for index in self.within(range(step.last_error, step.lines.stop))[:_MOST_FILLER]:
            self.add(index, _FILLER * share)

    def add_ends(self, lines: list[int], share: float) -> None:
        for distance, index in enumerate(reversed(lines[-_MOST_FILLER:])):
            tail = _VERDICT - (_VERDICT - _WANTED) * distance / _TAIL_LINES
            self.add(index, max(tail, _FILLER - distance / 50) * share)
        for distance, index in enumerate(lines[:_MOST_FILLER]):
            self.add(index, (_MENTION if distance < 4 else _FILLER - distance / 10) * share)

    def add_lead_up(self, step: Step) -> None:
        """The step before a terse failure, which is the only time that it is still visible."""
        for index in self.within(step.echo)[:1] + self.within(step.output)[-8:]:
            self.add(index, _FILLER / 3)


def _from_both_ends(items: list[_Item]) -> list[_Item]:
    """The first, the last, the second, and so on."""
    return [items[~(at // 2) if at % 2 else at // 2] for at in range(len(items))]


def _kind(line: str) -> bytes:
    """In pytest's summary, failures are of one kind if they have the same message."""
    is_summary = line.startswith(("FAILED ", "ERROR ")) and " - " in line
    return kind_of(line[:6] + line.partition(" - ")[2] if is_summary else line)


def _add_names(run: Run, worth: _Worth) -> None:
    """The name of each failed job, and of each failed stage of a Docker build."""
    sheet = run.sheet
    jobs = [index for index, line in enumerate(sheet.lines) if line.startswith(_JOB_NAME)]
    failing = {bisect_right(jobs, step.lines.stop - 1) for step in run.failed}
    names = [jobs[position - 1] for position in sorted(failing) if position]
    stages = {
        f"{found[1]} [" for index in worth.of if (found := _DOCKER_ERROR.match(sheet.lines[index]))
    }
    if starts := tuple(sorted(stages)[:_SCRIPT_LINES]):
        titles = {line: at for at, line in enumerate(sheet.lines) if line.startswith(starts)}
        names += titles.values()
    for index in names:
        sheet.show(index)
        worth.add(index, _ESSENTIAL)


def _choose(sheet: Sheet, worth: dict[int, float], filler_share: float) -> set[int]:
    for index in worth:
        if len(sheet.lines[index]) > _FAILURE_CHARS and sheet.draft.ranks[index] < Rank.FAILURE:
            worth[index] *= _WORDY if worth[index] < _VERDICT - 5 else 1
    visible = sheet.visible()
    chosen: set[int] = set()
    spent = 0
    for index in sorted(worth, key=lambda at: -worth[at]):
        room = sheet.budget * (_WANTED_SHARE if worth[index] >= _WANTED else filler_share)
        if spent >= room:
            break
        is_failure = sheet.draft.ranks[index] > Rank.NOTABLE
        text = sheet.clip(index, _FAILURE_CHARS if is_failure else _LINE_CHARS)
        at = bisect_left(visible, index)
        # A line opens a new stretch, extends one or joins two.
        joins = sum(
            other in chosen and abs(other - index) <= 2
            for other in visible[max(at - 1, 0) : at + 2]
        )
        spent += tokens.estimate(text) + 1 + (1 - joins) * _MARKER_TOKENS
        chosen.add(index)
        if worth[index] >= _VERDICT:
            sheet.draft.keep(index, Rank.TOTALS if worth[index] > _VERDICT else Rank.NOTABLE + 9)
    return chosen


def _hide_the_rest(run: Run, chosen: set[int], inside: bytearray, reports: set[int]) -> None:
    draft = run.sheet.draft
    for index in run.sheet.visible():
        if index not in chosen:
            draft.hidden[index] = MORE_FAILURES if index in reports else ""
    for step in run.failed:
        draft.hidden.update({index: _SETTINGS for index in step.echo if index in draft.hidden})
    for index, label in draft.hidden.items():
        if not inside[index] and label != MORE_FAILURES:
            draft.hidden[index] = OTHER_STEPS
