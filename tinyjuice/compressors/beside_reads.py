"""A call that reads or lists and also runs something: only that report is compacted."""

from tinyjuice.base.text import split_lines
from tinyjuice.compressors import log
from tinyjuice.view import audit, finish, tokens
from tinyjuice.view.draft import Draft, View
from tinyjuice.view.job import Job
from tinyjuice.view.ranking import Rank


def compose(job: Job, read: frozenset[int], lossless: bool) -> tuple[Draft | None, View | None]:
    """`read` are the lines of files. Any line that no format explains may be a listing's."""
    sheet = log.read_report(job)
    if sheet is None:
        return None, None
    draft, raw = sheet.draft, split_lines(job.text)
    explained = [at for at, claimed in enumerate(sheet.claimed) if claimed and at not in read]
    report = range(explained[0], explained[-1] + 1) if explained else range(0)
    exact = [
        at
        for at, line in enumerate(sheet.lines)
        if at in read or at not in report or (line and not sheet.claimed[at])
    ]
    draft.lines = draft.lines.copy()
    for index in exact:
        draft.lines[index] = raw[index]
    draft.ranking.set_all(exact, Rank.EXACT)
    job = job.replace(lines=draft.lines)
    audit.withdraw(draft, [draft.folded_into.get(index, index) for index in exact])
    audit.settle(draft, job)
    # The budget is the report's alone.
    draft.ranking.budget = (draft.ranking.budget or 0) + tokens.estimate(
        "\n".join(raw[index] for index in exact)
    )
    view = finish.finish(draft, job, lossless)
    is_whole = all(draft.is_visible(index) and index not in draft.clips for index in exact)
    return (draft, view) if is_whole else (None, None)
