"""Where a rule or a policy would pay, judged from the ledger."""

from collections.abc import Iterator
from dataclasses import dataclass

from tinyjuice.base.reasons import Reason
from tinyjuice.reports.tally import Books
from tinyjuice.shell import family
from tinyjuice.storage import ledger
from tinyjuice.storage.ledger_entries import Entry

_FALLBACK = "generic/fallback"
_NOT_UNDERSTOOD = ("none", "generic")
# Every line of these may be needed, so cutting them with a rule is bad advice.
_WITHOUT_NOISE = ("diff", "code")
# Each run may be of another script, and the ledger does not know which.
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "node", "ruby", "perl", "php")
_RECENT_SECONDS = 30 * 24 * 3600
# Fewer cases than this are not a habit, and smaller outputs are not worth a rule.
_MIN_CASES = 3
_MIN_MEAN_TOKENS = 300
_WEAK_PERCENT = 20
_OFTEN_RETRIEVED = 0.3


@dataclass(frozen=True)
class Finding:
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


def findings(books: Books) -> list[Finding]:
    """Views that fail the model come first, then the most tokens at stake."""
    groups = books.only(_met_a_reducer).split(lambda entry: (entry.family, _reducer(entry)))
    found = [finding for key, group in groups.items() for finding in _judge(*key, group)]
    return sorted(found, key=lambda f: (f.kind != "often-retrieved", -f.tokens, f.family))


def _met_a_reducer(entry: Entry) -> bool:
    """Output that a policy or a floor left alone did not."""
    was_declined = entry.reason in (Reason.DECLINED, Reason.NOT_SMALLER)
    return entry.is_view or (was_declined and entry.kind not in _WITHOUT_NOISE)


def _reducer(entry: Entry) -> str:
    if entry.rule not in ("", _FALLBACK):
        return entry.rule
    return _FALLBACK if entry.compressor in _NOT_UNDERSTOOD else entry.compressor


def _judge(name: str, reducer: str, group: Books) -> Iterator[Finding]:
    sums = group.total()
    rule = group.results[0].rule if group.results else ""
    # A rule matches one command: never a sequence, nor a tool that runs none.
    can_have_rule = bool(rule) and not name.endswith(family.COMPOUND)
    is_one_program = name not in (family.UNKNOWN, *_INTERPRETERS)
    if sums.views_retrieved >= max(_MIN_CASES, sums.views * _OFTEN_RETRIEVED):
        yield Finding(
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
    if not (can_have_rule and is_one_program) or reducer in _WITHOUT_NOISE:
        return
    # A view that outgrew the host's own preview says nothing of how well its reducer works.
    group = group.only(lambda entry: entry.after <= entry.before)
    sums = group.total()
    if sums.results < _MIN_CASES or sums.tokens_after < sums.results * _MIN_MEAN_TOKENS:
        return
    sent = f"{sums.results} outputs still sent {sums.tokens_after:,} tokens"
    saved = round(100 * (1 - sums.tokens_after / max(sums.tokens_before, 1)))
    if reducer == _FALLBACK:
        problem = f"`{name}` has no rule and falls to {_FALLBACK}: {sent}."
        step = "Write a rule for it in .tinyjuice/rules and check it with `tinyjuice verify`."
        yield Finding("missing-rule", name, reducer, sums.tokens_after, problem, step)
    elif saved < _WEAK_PERCENT:
        problem = f"`{name}`: {reducer} saves only {saved}%, and {sent}."
        action = f"override {rule}" if reducer == rule else "write a rule"
        step = f"Look for noise with {_show(group)}, then {action} in .tinyjuice/rules."
        yield Finding("weak-reducer", name, reducer, sums.tokens_after, problem, step)


def _show(group: Books, retrieved: bool = False) -> str:
    """How to look at the latest example."""
    opened = [view for view, amount in group.retrievals if amount.views_retrieved]
    for entry in reversed(opened if retrieved else group.results):
        if entry.originals:
            return f"`tinyjuice show {entry.originals[0]}`"
    return "a run of the command"
