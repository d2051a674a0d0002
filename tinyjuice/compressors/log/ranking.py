"""Ranks the lines of a log that no format explained."""

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.clues import Clues, Seen
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

_WARNINGS_PER_KIND = 10
# This many failures keep the routine line above them, which names the step that failed.
_NAMED_STEPS = 10
# No view has room for more tests whose names differ only in a number.
_NUMBERED_TESTS = 500
# This many more failures of a kind are worth one more line of explanation.
_NAMES_PER_STEP = 4


def rank(sheet: Sheet) -> Clues:
    draft, ranking = sheet.draft, sheet.draft.ranking
    texts = [""] * len(sheet.lines)
    for index, line in sheet.unclaimed():
        texts[index] = line
    printed = set(sheet.evidence)
    for index, lower in sheet.aside.items():
        if lower is Rank.SPARE or ranking.ranks[index] < Rank.EXPLANATION:
            ranking.set(index, lower)
        texts[index] = ""
        if lower > Rank.SPARE and sheet.failures_met:
            printed.add(index)
    for index in filter(draft.is_visible, printed):
        texts[index] = sheet.lines[index]

    known = list(filter(draft.is_visible, ranking.with_rank(Rank.FAILURE)))
    _rank_down_repeats(sheet, known)
    clues = Clues(draft, texts, sheet.seen if sheet.failures_met else None, printed, sheet.walls)
    if ranking.is_understood and not (sheet.job.may_have_failed or sheet.is_ci or known):
        clues.rank_reports(per_form=2)  # the run survived these errors
    elif sheet.is_report:
        clues.rank_reports(per_form=_NUMBERED_TESTS)
    else:
        clues.rank_reports()
    _rank_warnings(sheet, texts)
    for index in list(filter(draft.is_visible, ranking.with_rank(Rank.FAILURE)))[:_NAMED_STEPS]:
        label = draft.hidden.get(index - 1)
        if label and label.reason is HideReason.ROUTINE and not sheet.claimed[index]:
            sheet.show(index - 1, Rank.CONTEXT)
    clues.rank_surroundings(known)
    if not sheet.is_ci:
        # At its end a run says how it went.
        clues.rank_beside(len(texts), -1, distance=0, pace=2)
    return clues


def _rank_down_repeats(sheet: Sheet, known: list[int]) -> None:
    """A format ranks each line that reports a failure, but only the first of a kind is a cause."""
    seen, ranking = Seen(), sheet.draft.ranking
    for index in known:
        text = sheet.shown(index)
        if "\n" not in text and seen.add(text):
            distance = max(
                ranking.distances.get(index, 0), 2 + seen.staleness(text) // _NAMES_PER_STEP
            )
            ranking.set(index, Rank.FAILURE, distance)


def _rank_warnings(sheet: Sheet, texts: list[str]) -> None:
    seen = Seen()
    for index, line in enumerate(texts):
        is_warning = "warn" in line or "WARN" in line or "Warn" in line
        is_new = is_warning and seen.of_form(line) < 2
        if is_new and (earlier := seen.add(line)) < _WARNINGS_PER_KIND:
            sheet.draft.keep(index, Rank.CONTEXT, earlier)
