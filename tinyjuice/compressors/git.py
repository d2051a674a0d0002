"""The layouts of `git log`, `git status`, `git blame` and diffstats, folded. Every name stays."""

import os
import re
from itertools import groupby

from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job

_HASH_CHARS = 10
_MIN_COMMITS = 3
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_COMMIT = r"commit ([0-9a-f]{40,64})( \(.*\))?$"
_DATE = r"Date: +\w{3} (\w{3}) (\d\d?) (\d\d:\d\d):\d\d (\d{4}) ([-+]\d{4})$"
_BLAME = r"(\^?[0-9a-f]{7,40}(?: \S+)? +\(.{1,80}? \d{4}-\d\d-\d\d [\d:]{8} [-+]\d{4}) +(\d+)\) ?"
_LONG_STATUS = r"\t([a-z ]+:) +(\S.*)|\t()(\S+)$"
_SHORT_STATUS = r"([ MADRCU?!]{2}|[MADT](?=\t))[ \t](\S.*)"
_DIFFSTAT = r" ?(\S.{0,300}?) +\| +(\d+|Bin)\b"


def compress(job: Job) -> Draft | None:
    draft, text = Draft("git", job.lines), job.text
    if "On branch " in text or "HEAD detached" in text:
        _fold_status(draft, _LONG_STATUS)
    elif "git" in (job.command or "") and "status" in (job.command or ""):
        _fold_status(draft, _SHORT_STATUS)
    if "blame" in (job.command or ""):
        _fold_blame(draft)
    if " changed, " in text:
        fold_diffstat(draft, range(len(job.lines)))
    return draft if draft.shown != job.lines else None


def fold_commit_headers(draft: Draft) -> None:
    """One line for each commit's hash, time and subject, under its author."""
    lines, commit, date = draft.lines, re.compile(_COMMIT), re.compile(_DATE)
    starts = [index for index, line in enumerate(lines) if commit.match(line)]
    if len(starts) < _MIN_COMMITS:
        return
    draft.prefaces[starts[0]] = "[… hashes and dates shortened]"
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        is_merge = start + 1 < stop and lines[start + 1].startswith("Merge: ")
        author = start + 1 + is_merge
        when = date.match(lines[author + 1]) if author + 3 < stop else None
        found = commit.match(lines[start])
        if not (found and when and when[1] in _MONTHS and lines[author].startswith("Author: ")):
            continue
        day = f"{when[4]}-{_MONTHS.index(when[1]) // 3 + 1:02}-{int(when[2]):02}"
        name = f"{found[1][:_HASH_CHARS]}{found[2] or ''}"
        draft.shown[start] = f"{name} {day} {when[3]} {lines[author + 3].strip()}"
        draft.ranks[start] = Rank.NOTABLE
        for index in range(author, author + 4):
            draft.fold(index, into=start)
        end = next((i for i in range(author + 4, stop) if lines[i][:1].strip()), stop)
        for index in range(author + 4, end):
            if not lines[index].strip():
                draft.drop(index)
        draft.headings |= dict.fromkeys(range(start, end), f"{lines[author]} {when[5]}")


def _fold_blame(draft: Draft) -> None:
    blame = re.compile(_BLAME)
    for index, line in enumerate(draft.lines):
        if found := blame.match(line):
            draft.headings[index] = f"{' '.join(found[1].split())})"
            draft.shown[index] = f"{found[2]}) {line[found.end() :]}".rstrip()


def _fold_status(draft: Draft, pattern: str) -> None:
    """Neighbours with one state and one folder share a line: `modified: src/{a.py,b.py}`."""
    entry = re.compile(pattern)
    entries: list[tuple[int, int, str, str, str]] = []
    for index, line in enumerate(draft.lines):
        if (found := entry.match(line)) and not set(line) & set('{},"'):
            state, path = (group for group in found.groups() if group is not None)
            folder, name = _folder_and_name(path)
            if name and (state.strip() or line[0] == "\t"):
                entries.append((index, index - len(entries), state, folder, name))
    for (_, state, folder), group in groupby(entries, key=lambda item: item[1:4]):
        (first, *others), names = zip(*((item[0], item[4]) for item in group), strict=True)
        if others:
            lead = f"{state} " if state else ""
            indent = "\t" if draft.lines[first][0] == "\t" else ""
            draft.shown[first] = f"{indent}{lead}{folder}{{{','.join(names)}}}"
            for index in others:
                draft.fold(index, into=first)


def _folder_and_name(path: str) -> tuple[str, str]:
    """A move that keeps a file's name has git's own short form as its folder: `{a => b}/`."""
    old, arrow, new = path.partition(" -> ")
    name = os.path.basename(old.rstrip("/")) + "/" * old.endswith("/")
    folder = old.removesuffix(name)
    if not arrow:
        return folder, name
    if os.path.basename(new) != name:
        return "", ""
    return f"{{{folder.rstrip('/')} => {os.path.dirname(new)}}}/", name


def fold_diffstat(draft: Draft, within: range) -> None:
    row = re.compile(_DIFFSTAT)
    for index in within:
        line = draft.lines[index]
        if " | " in line and not line.startswith("  ") and row.match(line):
            draft.shown[index] = " ".join(line.split())
