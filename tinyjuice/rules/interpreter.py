"""Runs a user's or a project's rule as tokenjuice does, but marks the gaps and keeps failures.

docs/rules.md has the table of what each field does.
"""

import json
import re

from tinyjuice.base import limits
from tinyjuice.base.text import printable
from tinyjuice.rules import edits
from tinyjuice.rules.layers import Rule
from tinyjuice.rules.patterns import Scanner
from tinyjuice.view import clues, markers
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_JSON_TOKEN = r'"(?:[^"\\]++|\\.)*+"|\{\s*\}|\[\s*\]|[{}\[\],:]|[^\s{}\[\],:"]+'


def run(rule: Rule, trusted: bool, job: Job, given: Draft | None) -> Draft:
    """`given` is the compressor's draft. Raises TimeoutError if the patterns take too long."""
    plain = _plain_draft(rule, job, given)
    guard = edits.Guard(job, plain, spares_changes=not trusted)
    scanner = Scanner(plain.lines, limited=True)
    if trusted:
        for case in rule.get("matchOutput", ()):
            if scanner.in_whole(case["pattern"], case.get("flags", "")) and not guard.saw_failure():
                return _replaced(job, case["message"])

    skipped, left, kept = _filter(rule, scanner)
    if trusted and not left and "onEmpty" in rule and not guard.saw_failure():
        return _replaced(job, rule["onEmpty"])
    counts = _count(rule, scanner, left, kept) if trusted else {}
    window = edits.window_of(rule, guard, defaults=True)

    # A rule that only skips lines adds to the compressor's draft. Any other starts a new one.
    draft = plain
    if given and not window and len(kept) == len(left):
        if given.origins is None and plain.lines is job.lines:
            draft = guard.draft = given
        elif not skipped:
            return given
    is_explained = edits.rank_explanations(draft, given)
    floor = Rank.REPEATED_FAILURE if trusted else Rank.CONTEXT
    # Unusual lines are restored from the gaps of an untrusted rule, but not of a trusted one.
    reason = HideReason.ASKED if trusted else HideReason.DETAIL
    if not trusted:
        skipped = {index: "" for index in skipped if not guard.spares(index, floor)}
    edits.hide(draft, skipped, reason)
    if is_explained:
        floor = Rank.CONTEXT
    unkept = set(left).difference(kept)
    edits.hide(draft, {index: "" for index in unkept if not guard.spares(index, floor)}, reason)
    edits.tidy(rule, draft, guard, reason)
    if window and (middle := edits.outside_window(draft, window, guard, floor)):
        draft.hide(middle, Label("lines", reason))
        _add_counts(draft, counts)
    return draft


def facts(rule: Rule, is_built_in: bool, job: Job) -> dict[str, int]:
    """How many lines each of the rule's counters matches."""
    if not rule.get("counters"):
        return {}
    scanner = Scanner(_lines(rule, job), limited=not is_built_in)
    _, left, kept = _filter(rule, scanner)
    return _count(rule, scanner, left, left if is_built_in else kept)


def _lines(rule: Rule, job: Job) -> list[str]:
    if rule.get("transforms", {}).get("prettyPrintJson"):
        lines = indented_json("\n".join(job.lines))
        if lines and lines != job.lines:
            return lines
    return job.lines


def indented_json(text: str) -> list[str] | None:
    """One object or array at an indent of two, its values spelled as they came. Else None."""
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None
    lines, line, depth = [], "", 0
    for found in re.finditer(_JSON_TOKEN, text):
        token = found[0]
        if token in ("{", "[", ","):
            depth += token != ","
            lines.append(line + token)
            line = "  " * depth
        elif token in ("}", "]"):
            depth -= 1
            lines.append(line)
            line = "  " * depth + token
        elif token[0] in "{[":
            line += token[0] + token[-1]
        else:
            line += ": " if token == ":" else token
        if depth > limits.MAX_JSON_DEPTH or len(lines) > limits.MAX_INPUT_LINES:
            return None
    return [*lines, line]


def _plain_draft(rule: Rule, job: Job, given: Draft | None) -> Draft:
    """A new draft of the lines that the rule's patterns see, with the compressor's ranks."""
    lines = _lines(rule, job)
    is_aligned = list(map(str.strip, lines)) == list(map(str.strip, job.lines))
    draft = Draft(edits.NAME, lines, None if is_aligned else [None] * len(lines))
    draft.ranking.budget = given.ranking.budget if given else job.budget
    clues.protect(draft)
    if given and given.origins is None and is_aligned:
        for index, rank in enumerate(given.ranking.ranks):
            draft.ranking.promote(index, rank)
        _adopt_failures(draft, given)
    return draft


def _adopt_failures(draft: Draft, given: Draft) -> None:
    """Copy the compressor's wording of failures, as it may have merged several lines into one."""
    # Its wording may depend on a legend or a heading, which the new draft does not have.
    if given.prefaces or not given.ranking.has_failures():
        return
    notable = {index for index in given.visible() if given.ranking.ranks[index] >= Rank.NOTABLE}
    adopted = notable - given.headings.keys()
    for index in adopted:
        draft.restate(index, given.shown[index] or "")
    for index, into in given.folded_into.items():
        if into in adopted:
            draft.fold(index, into)
    draft.allow_moves(given.unordered)
    for name, pattern in given.omissions.items():
        draft.leave_out(name, pattern)
    # Two merged lines may have had others between them, which must stay hidden.
    for into, others in draft.folds().items():
        between = range(min(into, *others), max(into, *others))
        for index in filter(given.hidden.__contains__, between):
            draft.hide([index], given.hidden[index])
        draft.allow_moves((*between, *others))


def _filter(rule: Rule, scanner: Scanner) -> tuple[dict[int, str], list[int], list[int]]:
    """The skipped lines, those left after skipping, and those left after keeping."""
    skipped = edits.skipped_lines(rule, scanner, list(range(len(scanner.lines))))
    left = [index for index in range(len(scanner.lines)) if index not in skipped]
    if not any(scanner.lines[index].strip() for index in left):
        return skipped, [], []
    kept = scanner.matching(rule.get("filters", {}).get("keepPatterns", ()), left)
    return skipped, left, sorted(kept) or left


def _count(rule: Rule, scanner: Scanner, left: list[int], kept: list[int]) -> dict[str, int]:
    among = left if rule.get("counterSource") == "preKeep" else kept
    if rule.get("transforms", {}).get("dedupeAdjacent"):
        repeats = edits.adjacent_repeats(scanner.lines, among)
        among = [index for index in among if index not in repeats]
    return {
        counter["name"]: len(
            scanner.matching([counter["pattern"]], among, counter.get("flags", ""))
        )
        for counter in rule.get("counters", ())
    }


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
        draft.preface(len(draft.lines), f"[lines counted: {edits.one_line(', '.join(parts))}]")


def _replaced(job: Job, message: str) -> Draft:
    draft = Draft(edits.NAME, job.lines)
    draft.hide(range(len(job.lines)), Label("lines", HideReason.ASKED))
    draft.preface(len(draft.lines), markers.disarm(printable(message)))
    return draft
