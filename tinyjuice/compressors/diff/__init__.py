"""Diffs: every file's name and every changed line, with context and generated files folded."""

import re
from itertools import pairwise

from tinyjuice.base.types import ContentKind
from tinyjuice.compressors.diff import context, patch
from tinyjuice.compressors.diff.patch import FilePatch
from tinyjuice.view import labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import may_be_cut
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import Rank

ORDER = 60
KINDS = (ContentKind.DIFF,)

_LONG_DELETION_LINES = 20
_LONG_LINE_CHARS = 320
_MOST_SURVEYED = 20_000
_COUNTS_CHARS = len(" [+000 -000]")
_LOCKFILES = ("-lock.json", "npm-shrinkwrap.json", "-lock.yaml", "go.sum", ".lock", ".lock.json")
_SHORT_LOCKFILE_CHANGE = 12
_PLAIN_INDEX = r"index \w+\.\.\w+(?: 100644| 100755)?"
_FILE_TIMES = r"(?<=\t)\d{4}-\d\d-\d\d [\d:.]+(?: [-+]\d{4})?$"
_GIT_HEADER_PARTS = (
    r"^index \w+\.\.\w+(?: 100\d+)?$|(?<=^diff )--git a/|(?<=^--- )a/|(?<= )b/"
    r"|(?<=^[-+]{3} )/dev/null$"
)

_CHANGED = Label("changed lines", HideReason.CUT)
_DELETED = Label("removed lines", HideReason.PROSE, alone="the rest of the deleted file")
# As prose, source lines that are cut are not searched for outliers.
_REST = Label("lines", HideReason.PROSE)


def compress(job: Job) -> Draft | None:
    patches = patch.read(job)
    if not patches:
        return None
    draft = Draft("diff", job.lines)
    draft.ranking.is_understood, draft.ranking.default_label = True, _REST
    draft.ranking.set_all(range(len(job.lines)), Rank.NOTABLE)
    _fold_what_git_adds(draft, job, patches)
    folder = _Folder(draft, job)
    if job.max_chars is None or len(job.text) <= job.max_chars:
        for file in patches:
            folder.header(file)
            folder.body(file)
            # No reference covers a line of this rank, so changes stay under their file's name.
            draft.ranking.set_all(file.header, Rank.TOTALS)
    else:
        _fit(draft, folder, patches, job.max_chars)
    return draft


def _fold_what_git_adds(draft: Draft, job: Job, patches: list[FilePatch]) -> None:
    """Commits and diffstats, which stand between the files."""
    edges = [range(0), *(file.span for file in patches)]
    between = [range(one.stop, other.start) for one, other in pairwise(edges)]
    if between := [span for span in between if span]:
        from tinyjuice.compressors import git

        git.fold_between_diffs(draft, job, between)


def _git_header(first: str, rest: list[str], path: str) -> str | None:
    moved = next((line for line in rest if line.startswith(("rename from ", "copy from "))), "")
    verb, _, old = moved.partition(" from ")
    if first != f"diff --git a/{old or path} b/{path}" or (
        moved and f"{verb} to {path}" not in rest
    ):
        return None
    said = [f"diff {moved} to {path}" if moved else f"diff {path}"]
    names = (f"--- a/{old or path}", f"+++ b/{path}", "--- /dev/null", "+++ /dev/null")
    for line in rest:
        is_named = line.removesuffix("\t") in (*names, moved, f"{verb} to {path}")
        if not (is_named or re.fullmatch(_PLAIN_INDEX, line)):
            said.append(line)
    return "\n".join(said)


def _diff_header(first: str, rest: list[str]) -> str | None:
    """The command line that `diff -ru` prints, if it has both names."""
    names = [re.sub(_FILE_TIMES, "", line)[4:].removesuffix("\t") for line in rest]
    return first if rest[0][:4] == "--- " and first.endswith(f" {' '.join(names)}") else None


class _Folder:
    """Folds one file's part of a diff."""

    def __init__(self, draft: Draft, job: Job) -> None:
        self._draft = draft
        self._is_past_budget = may_be_cut(job, job.budget)
        self._keeps_context = job.reading.has_option("-W", "--function-context")

    def header(self, file: FilePatch) -> None:
        """git names a file four times, and `diff` twice."""
        draft = self._draft
        if len(file.header) < 2:
            return
        first, *rest = draft.lines[file.header.start : file.header.stop]
        is_gits = first.startswith("diff --git a/")
        said = _git_header(first, rest, file.path) if is_gits else _diff_header(first, rest)
        if said is None:
            return
        draft.restate(file.header.start, said)
        for index in file.header[1:]:
            draft.fold(index, into=file.header.start)
        if is_gits:
            draft.leave_out("index, --- and +++ lines", _GIT_HEADER_PARTS)
        else:
            draft.leave_out("--- and +++ lines, with the files' times", _FILE_TIMES)

    def body(self, file: FilePatch) -> None:
        draft = self._draft
        if self._summarise_lockfile(file) or self._outline_deleted(file):
            return
        for hunk in file.hunks:
            if hunk.is_whole and not self._keeps_context:
                context.narrow(draft, hunk, self._is_past_budget)
        body = draft.lines[file.body.start : file.body.stop]
        if max(map(len, body), default=0) > _LONG_LINE_CHARS:
            from tinyjuice.compressors.diff import long_lines

            long_lines.clip(draft, file, self._is_past_budget)

    def _summarise_lockfile(self, file: FilePatch) -> bool:
        changed = sum(len(hunk.changed) for hunk in file.hunks)
        if changed <= _SHORT_LOCKFILE_CHANGE or not file.path.endswith(_LOCKFILES):
            return False
        from tinyjuice.compressors.diff import lockfiles

        return lockfiles.summarise(self._draft, file)

    def _outline_deleted(self, file: FilePatch) -> bool:
        """Of a deleted file, its start and what it declared."""
        draft, lines = self._draft, self._draft.lines
        is_deleted = any(lines[index].startswith("deleted file") for index in file.header)
        is_deleted = is_deleted and all(hunk.is_whole for hunk in file.hunks)
        if not (is_deleted and self._is_past_budget and len(file.body) > _LONG_DELETION_LINES):
            return False
        from tinyjuice.compressors.declarations import is_declaration

        header, *removed = file.body
        kept = [at for at in removed[1:] if is_declaration(lines[at][1:])]
        if len(kept) * 2 > len(removed) or len(lines[removed[0]]) > _LONG_LINE_CHARS:
            removed, kept = [header, *removed], []
        draft.hide(removed[1:], _DELETED)
        for index in kept:
            if len(lines[index]) <= _LONG_LINE_CHARS:
                draft.lift(index, removed[0], lines[index])
        return True


def _fit(draft: Draft, folder: _Folder, patches: list[FilePatch], cap: int) -> None:
    """Past the host's cap, files keep their names and counts, and small ones are shown first."""
    named, room = list[FilePatch](), cap
    for file in patches:
        if room < cap // 4 and named:
            draft.hide(range(file.span.start, patches[-1].span.stop), labels.CUT)
            break
        folder.header(file)
        for index in file.header:
            draft.ranking.set(index, Rank.ANSWER)
        between = range(named[-1].span.stop if named else 0, file.header.stop)
        room -= min(_size(draft, between), cap // 8) + MARKER_CHARS + _COUNTS_CHARS
        named.append(file)
    for turn, file in enumerate(_in_turn(draft.lines, named)):
        if room < 0:
            draft.hide(file.body, labels.CUT)
            continue
        folder.body(file)
        room -= _size(draft, file.body) - MARKER_CHARS
        _rank(draft, file, turn)
    others = patches[len(named) :]
    if room < 0 or others:
        _keep_odd_changes(draft, patches)
    for file in named if room < 0 else ():
        _count_changes(draft, file)
    if unnamed := [file for file in others if file.header.start in draft.hidden]:
        draft.preface(others[0].span.start, f"[no room to name {len(unnamed)} more files]")


def _keep_odd_changes(draft: Draft, files: list[FilePatch]) -> None:
    """Where one change is made again and again, the few that are unlike it stay."""
    hunks = [(file, hunk) for file in files for hunk in file.hunks]
    if sum(len(hunk.changed) for _, hunk in hunks) > _MOST_SURVEYED:
        return
    from tinyjuice.view import outliers

    places = {index: (file, hunk) for file, hunk in hunks for index in hunk.changed}
    for index in outliers.amid_bulk(draft.lines, list(places)):
        file, hunk = places[index]
        if draft.hidden.get(index, labels.CUT) is labels.CUT and draft.shown[index] is not None:
            draft.keep(index, Rank.OUTLIER)
            for header in (*file.header[:1], hunk.header):
                if draft.hidden.get(header) is labels.CUT:
                    draft.keep(header, Rank.CONTEXT)
            draft.ranking.attach(index, hunk.header, replace=False)
            if file.header:
                draft.ranking.attach(hunk.header, file.header.start, replace=False)


def _in_turn(lines: list[str], files: list[FilePatch]) -> list[FilePatch]:
    """Small files first. In a log, the files of a commit come before those of the next."""
    commit, turns = 0, []
    for before, file in pairwise([files[0], *files]):
        commit += file.span.start - before.span.stop > 2
        turns.append((commit, sum(map(len, lines[file.body.start : file.body.stop]))))
    return [files[at] for at in sorted(range(len(files)), key=turns.__getitem__)]


def _size(draft: Draft, span: range) -> int:
    size = 0
    for index in span:
        if index in draft.hidden:
            size += 0 if index - 1 in draft.hidden else MARKER_CHARS
        elif index in draft.clips:
            size += sum(stop - start + MARKER_CHARS for start, stop in draft.clips[index])
        elif (text := draft.shown[index]) is not None:
            size += len(text) + 1
    return size


def _rank(draft: Draft, file: FilePatch, turn: int) -> None:
    """A file is shown from its top down, so that each line is under its own hunk's header."""
    above = file.header.start if file.header else None
    for index in file.body:
        draft.ranking.set(index, Rank.CONTEXT, turn * len(draft.lines) + index)
    for hunk in file.hunks:
        draft.ranking.label_all(hunk.changed, _CHANGED)
        if above is not None:
            draft.ranking.attach(hunk.header, above, replace=False)
        draft.ranking.attach_all(hunk.body, hunk.header)


def _count_changes(draft: Draft, file: FilePatch) -> None:
    signs = [draft.lines[index].lstrip(" ")[:1] for hunk in file.hunks for index in hunk.changed]
    if file.header and signs and all(hunk.is_whole for hunk in file.hunks):
        name, feed, rest = (draft.shown[file.header.start] or "").partition("\n")
        counts = f"[+{signs.count('+')} -{signs.count('-')}]"
        draft.restate(file.header.start, f"{name} {counts}{feed}{rest}")
