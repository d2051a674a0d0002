"""Ranks the lines of a log that no format explained."""

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.clues import Clues, Seen
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

_WARNINGS_PER_KIND = 10
# This many failures keep the routine line above them, which names the step that failed.
_NAMED_STEPS = 10


def rank(sheet: Sheet) -> Clues:
    draft, ranking = sheet.draft, sheet.draft.ranking
    texts = [""] * len(sheet.lines)
    for index, line in sheet.unclaimed():
        texts[index] = line
    printed = set(sheet.evidence)
    for index, lower in sheet.aside.items():
        ranking.set(index, lower)
        texts[index] = ""
        if lower > Rank.SPARE and sheet.failures_met:
            printed.add(index)
    for index in filter(draft.is_visible, printed):
        texts[index] = sheet.lines[index]

    known = list(filter(draft.is_visible, ranking.with_rank(Rank.FAILURE)))
    clues = Clues(draft, texts, sheet.seen if sheet.failures_met else None, printed)
    clues.rank_reports(numbers_are_names=sheet.is_report)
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


def _rank_warnings(sheet: Sheet, texts: list[str]) -> None:
    seen = Seen()
    for index, line in enumerate(texts):
        is_warning = "warn" in line or "WARN" in line or "Warn" in line
        is_new = is_warning and seen.but_for_numbers(line) < 2
        if is_new and (earlier := seen.add(line)) < _WARNINGS_PER_KIND:
            sheet.draft.keep(index, Rank.CONTEXT, earlier)
