"""What git prints besides diffs: logs, statuses, diffstats and blames."""

import re
from collections import Counter
from itertools import groupby

from tinyjuice.base.types import ContentKind
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

ORDER = 110
KINDS = (ContentKind.PLAIN_TEXT,)

_SUMMARY = ("\n create mode ", "\n delete mode ", "\n rename ", "Auto-merging ")
_LOGS = ("git log", "git show", "git whatchanged", "git reflog")
# The commit, perhaps a file's name, and the author and date unless `-s` is given. Then the number.
_BLAME = r"(\^?[0-9a-f]{7,64}(?: \S+)??(?: +\(.{1,120}?)?) +(\d+\).*)"
_MAX_DESCRIBED = 20


def compress(job: Job) -> Draft | None:
    text, reading, everything = job.text, job.reading, range(len(job.lines))
    is_log = ("commit " in text and "Author:" in text) or reading.runs(*_LOGS)
    is_status = reading.runs("git status") or "On branch " in text or "HEAD detached" in text
    has_names = reading.runs("git", "gh pr") and reading.has_option("--name-only", "--name-status")
    is_status = is_status or (reading.runs("git") and any(mark in text for mark in _SUMMARY))
    is_status = is_status or reading.runs("git merge", "git pull")
    has_stat = " | " in text and (" changed, " in text or reading.runs("git"))
    if not (is_log or is_status or has_names or has_stat or reading.runs("git blame")):
        return None
    from tinyjuice.compressors.git import commits, paths

    draft = Draft("git", job.lines)
    rows = paths.Rows(draft, job)
    log = commits.Log(draft, job, [everything] if is_log else [])
    if is_status or has_names:
        rows.fold_states(log.near, has_names)
    if has_stat:
        rows.fold_diffstat(log.near)
    if reading.runs("git blame"):
        _fold_blame(draft)
    # The lines of a diff that is drawn beside a graph give way only to the host's cap.
    is_ranked = log.rank(may_cut="@@ -" not in text) or rows.rank()
    # Return even an unchanged log, or the records compressor would split its subjects into fields.
    return draft if is_ranked or log.commits or draft.shown != job.lines else None


def fold_between_diffs(draft: Draft, job: Job, spans: list[range]) -> None:
    from tinyjuice.compressors.git import commits, paths

    log = commits.Log(draft, job.replace(budget=job.max_chars or len(job.text)), spans)
    if " | " in job.text:
        paths.Rows(draft, job).fold_diffstat(log.near)


def _fold_blame(draft: Draft) -> None:
    blame = re.compile(_BLAME)
    draft.names_every_heading = False
    origins: dict[int, str] = {}
    for index, line in enumerate(draft.lines):
        if found := blame.match(line):
            origins[index] = " ".join(found[1].split()) + ")" * ("(" in found[1])
            draft.restate(index, found[2])
    # The commits that head several runs of lines are described once, and then named by hash.
    runs = Counter(origin for origin, _ in groupby(origins.values()))
    hashes = Counter(origin.partition(" ")[0] for origin in runs)
    described = [
        origin
        for origin, times in runs.most_common(_MAX_DESCRIBED)
        if times > 1 and " " in origin and hashes[origin.partition(" ")[0]] == 1
    ]
    if described:
        draft.preface(min(origins), "\n".join(["[commits named by hash below:]", *described]))
    for index, origin in origins.items():
        draft.head([index], origin.partition(" ")[0] if origin in described else origin)
