"""Applies one rule to one output. docs/rules.md has the table of what each kind of rule may do."""

import re
from enum import Enum
from itertools import pairwise, takewhile

from tinyjuice.base.text import printable
from tinyjuice.rules.layers import Entry, Rule
from tinyjuice.rules.matcher import Choice
from tinyjuice.rules.patterns import Scanner
from tinyjuice.view import failures, labels, markers
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_NAME = "rule"
# How many indented lines on each side of a failure are taken to belong to it.
_EXPLAINING_LINES = 4
# When a listing holds little but clutter, as that of `find -name "*.pyc"` does, it was asked for.
_ASKED_FOR_SHARE = 0.8


class Standing(Enum):
    BUILT_IN = "built in"
    TRUSTED = "trusted"
    UNTRUSTED = "not trusted"


def standing_of(entry: Entry) -> Standing:
    if entry.is_built_in:
        return Standing.BUILT_IN
    from tinyjuice.rules import trust

    is_trusted = trust.holds(entry.folder, entry.folder_digest)
    return Standing.TRUSTED if is_trusted else Standing.UNTRUSTED


def run(
    choice: Choice, job: Job, draft: Draft | None, standing: Standing | None = None
) -> Draft | None:
    """`draft` is the compressor's. It comes back untouched if the rule's patterns take too long."""
    rule, standing = choice.entry.load(), standing or standing_of(choice.entry)
    if standing is Standing.BUILT_IN:
        return _built_in(rule, job, draft)
    try:
        return _as_written(rule, standing is Standing.TRUSTED, job, draft)
    except TimeoutError:
        return draft


def _built_in(rule: Rule, job: Job, given: Draft | None) -> Draft | None:
    """Adds to the compressor's work, and cuts by position only if the rule says so."""
    if given is not None and given.origins is not None:
        return given
    if not rule.keys() & {"filters", "transforms", "summarize", "failure"}:
        return given
    draft = given or _generic_draft(job)
    everything = range(len(draft.lines))
    scanner = Scanner(draft.lines, limited=False)
    preferred = scanner.matching(rule.get("filters", {}).get("keepPatterns", ()), everything)
    skipped = _skipped(rule, scanner, [i for i in everything if i not in draft.hidden])
    if draft.compressor == "listing" and len(skipped) > len(everything) * _ASKED_FOR_SHARE:
        skipped = {}
    preferred -= _skipped(rule, scanner, list(preferred)).keys()
    for index in preferred:
        draft.keep(index, Rank.NOTABLE)

    guard = _Guard(job, draft, spares_changes=True)
    _hide(draft, {i: name for i, name in skipped.items() if not guard.spares(i)}, HideReason.DETAIL)
    _fold_blanks_between_gaps(draft)
    _tidy(rule, draft, guard, HideReason.DETAIL)
    if window := _window(rule, guard, defaults=False):
        _rank_explanations(draft, given)
        # Lines are no noise for standing in the middle, so they go only past the budget.
        draft.ranking.budget = min(draft.ranking.budget or job.budget, job.budget)
        for index in _middle(draft, window, guard, Rank.CONTEXT):
            draft.ranking.set(index, Rank.SPARE)
    is_changed = draft.hidden or draft.shown != draft.lines or draft.ranking.budget is not None
    return draft if given or is_changed else None


def _generic_draft(job: Job) -> Draft:
    from tinyjuice.compressors import generic

    return generic.compress(job) or Draft(_NAME, job.lines)


def _as_written(rule: Rule, trusted: bool, job: Job, given: Draft | None) -> Draft:
    """What tokenjuice does with the rule, with marked gaps and with failures kept."""
    plain = _plain_draft(rule, job, given)
    guard = _Guard(job, plain, spares_changes=not trusted)
    scanner = Scanner(plain.lines, limited=True)
    if trusted:
        for case in rule.get("matchOutput", ()):
            if scanner.in_whole(case["pattern"], case.get("flags", "")) and not guard.saw_failure():
                return _replaced(job, case["message"])

    skipped, left, kept = _filter(rule, scanner)
    if trusted and not left and "onEmpty" in rule and not guard.saw_failure():
        return _replaced(job, rule["onEmpty"])
    counts = _count(rule, scanner, left, kept) if trusted else {}
    window = _window(rule, guard, defaults=True)

    # A rule that only names noise keeps the compressor's work. One that picks lines starts afresh.
    draft = plain
    if given and not window and len(kept) == len(left):
        if given.origins is None and plain.lines is job.lines:
            draft = guard.draft = given
        elif not skipped:
            return given
    is_explained = _rank_explanations(draft, given)
    floor = Rank.REPEATED_FAILURE if trusted else Rank.CONTEXT
    # Odd lines come back out of the gaps of a rule that the user has not vouched for.
    reason = HideReason.ASKED if trusted else HideReason.DETAIL
    if not trusted:
        skipped = {index: "" for index in skipped if not guard.spares(index, floor)}
    _hide(draft, skipped, reason)
    if is_explained:
        floor = Rank.CONTEXT
    unkept = set(left).difference(kept)
    _hide(draft, {index: "" for index in unkept if not guard.spares(index, floor)}, reason)
    _tidy(rule, draft, guard, reason)
    if window and (middle := _middle(draft, window, guard, floor)):
        draft.hide(middle, Label("lines", reason))
        _add_counts(draft, counts)
    return draft


def facts(rule: Rule, standing: Standing, job: Job) -> dict[str, int]:
    """Each counter's number of lines."""
    if not rule.get("counters"):
        return {}
    scanner = Scanner(_lines(rule, job), limited=standing is not Standing.BUILT_IN)
    _, left, kept = _filter(rule, scanner)
    return _count(rule, scanner, left, left if standing is Standing.BUILT_IN else kept)


class _Guard:
    """Knows the lines that a rule must leave in the view."""

    def __init__(self, job: Job, draft: Draft, spares_changes: bool) -> None:
        self.job = job
        self.draft = draft
        self.spares_changes = spares_changes and ("\n@@ " in job.text or "m@@ " in job.text)

    def spares(self, index: int, floor: Rank = Rank.REPEATED_FAILURE) -> bool:
        line = self.draft.lines[index]
        if self.draft.ranking.ranks[index] >= floor or (
            self.spares_changes and line[:1] in ("+", "-")
        ):
            return True
        return failures.is_failure(line) or failures.is_totals(line)

    def saw_failure(self) -> bool:
        if self.job.exit_code or self.draft.ranking.has_failures():
            return True
        return any(map(failures.is_failure, self.job.lines))


def _rank_explanations(draft: Draft, given: Draft | None) -> bool:
    """Whether any line is ranked as a failure's place or message, which need not look like one."""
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


def _lines(rule: Rule, job: Job) -> list[str]:
    if rule.get("transforms", {}).get("prettyPrintJson"):
        from tinyjuice.rules import pretty

        lines = pretty.indented("\n".join(job.lines))
        if lines and lines != job.lines:
            return lines
    return job.lines


def _plain_draft(rule: Rule, job: Job, given: Draft | None) -> Draft:
    """Every line as the rule's patterns see it, ranked by what the compressor learnt."""
    lines = _lines(rule, job)
    is_aligned = list(map(str.strip, lines)) == list(map(str.strip, job.lines))
    draft = Draft(_NAME, lines, None if is_aligned else [None] * len(lines))
    draft.ranking.budget = given.ranking.budget if given else job.budget
    failures.protect(draft)
    if given and given.origins is None and is_aligned:
        for index, rank in enumerate(given.ranking.ranks):
            draft.ranking.promote(index, rank)
        _adopt_failures(draft, given)
    return draft


def _adopt_failures(draft: Draft, given: Draft) -> None:
    """A compressor may gather a failure's place and message into the one line that it ranks."""
    # Text that leans on a legend or a heading would mislead without it.
    if given.prefaces or not given.ranking.has_failures():
        return
    adopted = {
        i for i in given.visible() if given.ranking.ranks[i] >= Rank.NOTABLE
    } - given.headings.keys()
    for index in adopted:
        draft.restate(index, given.shown[index] or "")
    for index, into in given.folded_into.items():
        if into in adopted:
            draft.fold(index, into)
    # A line that was folded across others counts on their being out of the way.
    draft.allow_moves(given.unordered)
    for name, pattern in given.omissions.items():
        draft.leave_out(name, pattern)
    for speaker, others in draft.folds().items():
        between = range(min(speaker, *others), max(speaker, *others))
        for index in filter(given.hidden.__contains__, between):
            draft.hide([index], given.hidden[index])
        draft.allow_moves((*between, *others))


def _skipped(rule: Rule, scanner: Scanner, among: list[int]) -> dict[int, str]:
    """Each line that the rule skips, with its label."""
    filters = rule.get("filters", {})
    names = dict.fromkeys(scanner.matching(filters.get("skipPatterns", ()), among), "")
    for label, sources in filters.get("skipGroups", {}).items():
        names |= dict.fromkeys(scanner.matching(sources, among), _one_line(label))
    return names


def _filter(rule: Rule, scanner: Scanner) -> tuple[dict[int, str], list[int], list[int]]:
    """The skipped lines, those left after skipping, and those left after keeping."""
    skipped = _skipped(rule, scanner, list(range(len(scanner.lines))))
    left = [index for index in range(len(scanner.lines)) if index not in skipped]
    if not any(scanner.lines[index].strip() for index in left):
        return skipped, [], []
    kept = scanner.matching(rule.get("filters", {}).get("keepPatterns", ()), left)
    return skipped, left, sorted(kept) or left


def _count(rule: Rule, scanner: Scanner, left: list[int], kept: list[int]) -> dict[str, int]:
    among = left if rule.get("counterSource") == "preKeep" else kept
    if rule.get("transforms", {}).get("dedupeAdjacent"):
        repeats = _repeats(scanner.lines, among)
        among = [index for index in among if index not in repeats]
    return {
        counter["name"]: len(
            scanner.matching([counter["pattern"]], among, counter.get("flags", ""))
        )
        for counter in rule.get("counters", ())
    }


def _repeats(lines: list[str], among: list[int]) -> set[int]:
    pairs = pairwise(among)
    return {second for first, second in pairs if lines[first].rstrip() == lines[second].rstrip()}


def _hide(draft: Draft, names: dict[int, str], reason: HideReason) -> None:
    """A line that speaks for others goes only if they all do, and takes them with it."""
    speakers = {into for index, into in draft.folded_into.items() if index not in names}
    by_name = {name: _label(name, reason) for name in set(names.values())}
    for index, name in names.items():
        if draft.is_visible(index) and index not in speakers:
            draft.hide([index], by_name[name])


def _label(name: str, reason: HideReason) -> Label:
    """A rule names its lines in the plural. Only a plain one is safe to put in the singular."""
    is_plain = " " not in name.removesuffix(" lines") and not name.endswith(("ss", "ies", "hes"))
    name = name.replace(",", "").replace("`", "'") or "lines"
    return Label(name, reason, one="" if is_plain else f"line of {name}")


def _fold_blanks_between_gaps(draft: Draft) -> None:
    """So that paragraphs of noise become one gap."""
    worded = [index for index, text in enumerate(draft.shown) if text and text.strip()]
    for before, after in pairwise(worded):
        if after > before + 1 and before in draft.hidden and after in draft.hidden:
            for index in range(before + 1, after):
                if draft.is_visible(index):
                    draft.hide([index], labels.OTHER)


def _tidy(rule: Rule, draft: Draft, guard: _Guard, reason: HideReason) -> None:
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
        repeats = _repeats(lines, draft.visible())
        _hide(draft, {index: "repeats" for index in repeats if lines[index].strip()}, reason)
        for index in repeats:
            if not lines[index].strip() and index not in guard.job.literal:
                draft.drop(index)
    if transforms.get("squeezeSpaces"):
        for index, text in enumerate(draft.shown):
            if text and index not in guard.job.literal and not {'"', "'"} & set(text):
                draft.restate(index, re.sub(r"(?<=\S)  +", "\t", text.rstrip()))


def _window(rule: Rule, guard: _Guard, defaults: bool) -> tuple[int, int] | None:
    """How many lines to keep from each end, or None to keep all."""
    section, tail = rule.get("summarize"), 6
    if rule.get("failure", {}).get("preserveOnFailure"):
        exit_code = guard.job.exit_code
        if exit_code or (exit_code is None and guard.saw_failure()):
            section, tail = rule["failure"], 12
    if section is None and not defaults:
        return None
    window = (section or {}).get("head", 6), (section or {}).get("tail", tail)
    return window if any(window) else None


def _middle(draft: Draft, window: tuple[int, int], guard: _Guard, floor: Rank) -> list[int]:
    visible = draft.visible()
    middle = visible[window[0] : max(len(visible) - window[1], 0)]
    return [index for index in middle if not guard.spares(index, floor)]


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(name: str, count: int) -> str:
    """`3 errors`, `2 matches`, `1 entry`, `4 modified`."""
    if count != 1 and not re.search(r"\w\w[^e]ed$", name):
        if name.endswith(("s", "x", "z", "sh", "ch")):
            name += "es"
        else:
            name = re.sub(r"(?<=[^aeiou])y$", "ie", name) + "s"
    return f"{count} {name}"


def _add_counts(draft: Draft, counts: dict[str, int]) -> None:
    if parts := [counted(name, count) for name, count in counts.items() if count]:
        draft.preface(len(draft.lines), f"[lines counted: {_one_line(', '.join(parts))}]")


def _replaced(job: Job, message: str) -> Draft:
    draft = Draft(_NAME, job.lines)
    draft.hide(range(len(job.lines)), Label("lines", HideReason.ASKED))
    draft.preface(len(draft.lines), markers.disarm(printable(message)))
    return draft
