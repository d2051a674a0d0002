"""Where a rule or a policy would pay, judged from ledger entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from tinyjuice.base.reasons import Reason
from tinyjuice.reports import chart
from tinyjuice.reports.tally import Books, Tally
from tinyjuice.rules.layers import FALLBACK
from tinyjuice.shell import family, programs
from tinyjuice.shell.programs import Role
from tinyjuice.storage import ledger
from tinyjuice.storage.ledger_entries import Entry

_NOT_UNDERSTOOD = ("none", "generic")
# Every line of these may be needed, so cutting them with a rule is bad advice.
_WITHOUT_NOISE = ("diff", "code", "search")
# Each run may be of another script, so several of their runs make no habit.
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "node", "ruby", "perl", "php")
_RECENT_SECONDS = 30 * 24 * 3600
_OFTEN_RETRIEVED = 0.3
# A habit is worth a rule from this many outputs, of this size, that shrink by less than this.
_MIN_CASES = 3
_MIN_MEAN_TOKENS = 300
_WEAK_PERCENT = 20
# A single output is worth one if this many tokens are left, and they are over half of it.
_LARGE_TOKENS = 2000


@dataclass(frozen=True)
class Opportunity:
    kind: str
    family: str
    reducer: str
    # What is at stake: the tokens still sent or, for `often-retrieved`, those fetched back.
    tokens: int
    problem: str
    next_step: str


def suggestions() -> list[str]:
    """One line for each finding of the last 30 days, best first."""
    try:
        entries = list(ledger.recent(_RECENT_SECONDS))
    except OSError:  # `ledger.recent_faults` reports it
        return []
    found = findings(Books.of(entries[::-1]))
    return [f"{finding.problem} {finding.next_step}" for finding in found]


def findings(books: Books) -> list[Opportunity]:
    """Views that are often retrieved come first. The rest are ranked by the tokens still sent."""
    groups = books.only(_met_a_reducer).split(lambda entry: (entry.family, _reducer(entry)))
    found = [finding for key, group in groups.items() for finding in _judge(*key, group)]
    return sorted(found, key=lambda f: (f.kind != "often-retrieved", -f.tokens, f.family))


def _met_a_reducer(entry: Entry) -> bool:
    """False for output that a policy left raw, or that was too small to try."""
    was_declined = entry.reason in (Reason.DECLINED, Reason.NOT_SMALLER)
    return entry.is_view or (was_declined and entry.kind not in _WITHOUT_NOISE)


def _reducer(entry: Entry) -> str:
    if entry.rule not in ("", FALLBACK):
        return entry.rule
    return FALLBACK if entry.compressor in _NOT_UNDERSTOOD else entry.compressor


def _judge(name: str, reducer: str, group: Books) -> Iterator[Opportunity]:
    sums = group.total()
    if sums.views_retrieved >= max(_MIN_CASES, sums.views * _OFTEN_RETRIEVED):
        yield Opportunity(
            "often-retrieved",
            name,
            reducer,
            sums.tokens_retrieved,
            f"`{name}`: {sums.views_retrieved} of {sums.views} views by {reducer} were retrieved, "
            f"which cost {sums.tokens_retrieved:,} tokens (net saving {sums.net_saved:,}).",
            f"See what was left out with {_show(group, retrieved=True)}, then keep it with a rule "
            "or leave the command raw with a policy.",
        )
        return
    # A tool that runs no command has no rule, and what it returns is seldom noise.
    rule = group.results[0].rule if group.results else ""
    is_search = programs.named(name.removesuffix(family.COMPOUND)).role is Role.SEARCHER
    if not rule or reducer in _WITHOUT_NOISE or is_search:
        return
    # A view that outgrew the host's own preview says nothing of how well its reducer works.
    group = group.only(lambda entry: entry.after <= entry.before)
    is_mixed = name.endswith(family.COMPOUND) or name in (family.UNKNOWN, *_INTERPRETERS)
    if is_mixed or not _is_weak_habit(group.total(), reducer):
        group = group.only(_is_large)
    if not group.results:
        return
    sums = group.total()
    sent = f"{chart.count(sums.results, 'output')} still sent {sums.tokens_after:,} tokens"
    write = "a rule with `match.outputMatches`" if is_mixed else "a rule"
    if reducer == FALLBACK:
        problem = f"`{name}` has no rule and falls to {FALLBACK}: {sent}."
        step = f"Write {write} for it in .tinyjuice/rules and check it with `tinyjuice verify`."
        yield Opportunity("missing-rule", name, reducer, sums.tokens_after, problem, step)
    else:
        problem = f"`{name}`: {reducer} saves only {_percent_saved(sums)}%, and {sent}."
        action = f"override {rule}" if reducer == rule else f"write {write}"
        step = f"Look for noise with {_show(group)}, then {action} in .tinyjuice/rules."
        yield Opportunity("weak-reducer", name, reducer, sums.tokens_after, problem, step)


def _is_weak_habit(sums: Tally, reducer: str) -> bool:
    is_habit = sums.results >= _MIN_CASES and sums.tokens_after >= sums.results * _MIN_MEAN_TOKENS
    return is_habit and (reducer == FALLBACK or _percent_saved(sums) < _WEAK_PERCENT)


def _is_large(entry: Entry) -> bool:
    return entry.after >= _LARGE_TOKENS and 2 * entry.after > entry.before


def _percent_saved(sums: Tally) -> int:
    return round(100 * (1 - sums.tokens_after / max(sums.tokens_before, 1)))


def _show(group: Books, retrieved: bool = False) -> str:
    """How to look at the example with the most tokens left, or the latest that was retrieved."""
    opened = [view for view, amount in group.retrievals if amount.views_retrieved]
    for entry in reversed(opened if retrieved else sorted(group.results, key=attrgetter("after"))):
        if entry.originals:
            return f"`tinyjuice show {entry.originals[0]}`"
    return "a run of the command"
