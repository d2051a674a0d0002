"""The changes to a draft that built-in rules and users' rules both make."""

import re
from itertools import pairwise, takewhile

from tinyjuice.base.text import Haystack, printable
from tinyjuice.rules.layers import Rule
from tinyjuice.rules.patterns import Scanner
from tinyjuice.view import failures
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

# The compressor that is reported for a draft that a rule started.
NAME = "rule"
# How many indented lines on each side of a failure are taken to belong to it.
_EXPLAINING_LINES = 4


class Guard:
    """Knows the lines that a rule must leave in the view."""

    def __init__(self, job: Job, draft: Draft, spares_changes: bool) -> None:
        self.job = job
        self.draft = draft
        has = Haystack(job.text).__contains__
        self.spares_changes = spares_changes and (has("\n@@ ") or has("m@@ "))

    def spares(self, index: int, floor: Rank = Rank.REPEATED_FAILURE) -> bool:
        line = self.draft.lines[index]
        is_change = self.spares_changes and line[:1] in ("+", "-")
        if is_change or self.draft.ranking.ranks[index] >= floor:
            return True
        return failures.is_failure(line) or failures.is_totals(line)

    def saw_failure(self) -> bool:
        if self.job.may_have_failed or self.draft.ranking.has_failures():
            return True
        return any(map(failures.is_failure, self.job.lines))


def rank_explanations(draft: Draft, given: Draft | None) -> bool:
    """Rank the indented lines around each failure. Returns whether failures now have context."""
    if given and given.ranking.has_failures():
        return True
    lines, near = draft.lines, list[int]()
    for index, line in enumerate(lines):
        if failures.strength(line) is failures.Strength.REPORT:
            after = range(index + 1, min(index + 1 + _EXPLAINING_LINES, len(lines)))
            before = range(index - 1, max(index - 1 - _EXPLAINING_LINES, -1), -1)
            for side in (after, before):
                near += takewhile(lambda at: lines[at].startswith((" ", "\t")), side)
    for index in near:
        draft.ranking.promote(index, Rank.CONTEXT)
    return bool(near)


def skipped_lines(rule: Rule, scanner: Scanner, among: list[int]) -> dict[int, str]:
    """Each line that the rule skips, with its label."""
    filters = rule.get("filters", {})
    names = dict.fromkeys(scanner.matching(filters.get("skipPatterns", ()), among), "")
    for label, sources in filters.get("skipGroups", {}).items():
        names |= dict.fromkeys(scanner.matching(sources, among), one_line(label))
    return names


def adjacent_repeats(lines: list[str], among: list[int]) -> set[int]:
    pairs = pairwise(among)
    return {second for first, second in pairs if lines[first].rstrip() == lines[second].rstrip()}


def hide(draft: Draft, names: dict[int, str], reason: HideReason) -> None:
    """Hide lines under their labels. A line that visible ones were folded into stays."""
    needed = {into for index, into in draft.folded_into.items() if index not in names}
    by_name = {name: _label(name, reason) for name in set(names.values())}
    for index, name in names.items():
        if draft.shown[index] is not None and index not in needed and is_unexplained(draft, index):
            draft.hide([index], by_name[name])


def is_unexplained(draft: Draft, index: int) -> bool:
    """Whether a rule may label the line: it is visible, or was hidden only as prose."""
    return index not in draft.hidden or draft.hidden[index].reason is HideReason.PROSE


def _label(name: str, reason: HideReason) -> Label:
    """A rule gives a label in the plural, and only a simple word can be made singular."""
    is_plain = " " not in name.removesuffix(" lines") and not name.endswith(("ss", "ies", "hes"))
    name = name.replace(",", "").replace("`", "'") or "lines"
    return Label(name, reason, one="" if is_plain else f"line of {name}")


def tidy(rule: Rule, draft: Draft, guard: Guard, reason: HideReason) -> None:
    transforms, lines = rule.get("transforms", {}), draft.lines
    if transforms.get("trimEmptyEdges"):
        visible = draft.visible()
        for edge in (visible, reversed(visible)):
            for index in edge:
                if (draft.shown[index] or "").strip() or index in guard.job.literal:
                    break
                draft.drop(index)
    if guard.spares_changes:
        return
    if transforms.get("dedupeAdjacent"):
        repeats = adjacent_repeats(lines, draft.visible())
        hide(draft, {index: "repeats" for index in repeats if lines[index].strip()}, reason)
        for index in repeats:
            if not lines[index].strip() and index not in guard.job.literal:
                draft.drop(index)
    if transforms.get("squeezeSpaces"):
        for index, text in enumerate(draft.shown):
            if text and index not in guard.job.literal and not {'"', "'"} & set(text):
                draft.restate(index, re.sub(r"(?<=\S)  +", "\t", text.rstrip()))


def window_of(rule: Rule, guard: Guard, defaults: bool) -> tuple[int, int] | None:
    """How many lines to keep from each end, or None to keep all."""
    section, tail = rule.get("summarize"), 6
    if rule.get("failure", {}).get("preserveOnFailure"):
        exit_code = guard.job.status
        if exit_code or (exit_code is None and guard.saw_failure()):
            section, tail = rule["failure"], 12
    if section is None and not defaults:
        return None
    window = (section or {}).get("head", 6), (section or {}).get("tail", tail)
    return window if any(window) else None


def outside_window(draft: Draft, window: tuple[int, int], guard: Guard, floor: Rank) -> list[int]:
    """The visible lines between the window's head and tail that the guard does not spare."""
    visible = draft.visible()
    middle = visible[window[0] : max(len(visible) - window[1], 0)]
    return [index for index in middle if not guard.spares(index, floor)]


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
