"""git's lists of paths. Neighbours in one folder name it once, and their order stays."""

import re
import sys
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from tinyjuice.view import finish
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

# A state and a path: the long status in any language, the short one, `--name-status`, a
# commit's summary, porcelain v2.
_STATE = (
    r"(\t[^\W\d][^:\uff1a/]{0,40}[:\uff1a]) +(\S.*)|(\t)(\S+)$"
    r"|([ MADRCUT?!]{2}|[MADT](?=\t)|[?!])[ \t](\S.*)"
    r"|( (?:create|delete) mode \d{6}| rename) (\S.*)"
    r"|(1 \S\S \S{4}(?: \d{6}){3})(?: [0-9a-f]{40,64}){2} (\S.*)"
)
_NAME_ONLY = r"|()([^\s:]*/[^\s:]+)$"
# `Auto-merging src/a.py` and `Removing dist/`, in any language.
_ACTION = r"|([^\W\d][^:/]{0,40}?) (?!\w+\.\.)([^\s:]*[./][^\s:]*[^\s:.])$"
# These commands list paths only to report what they did, and the agent did not ask for the list.
_ACTING = [f"git {name}" for name in ("merge", "pull", "commit", "cherry-pick", "rebase", "revert")]
_ACTING_BUDGET_SHARE = 0.5
_RARE_STATE, _COUNTED_FOLDERS = 20, 30
_OBJECT_HASHES = r"(?<= \d{6})(?: [0-9a-f]{40,64}){2}"
_DIFFSTAT = r" ?(\S.{0,300}?) +\| +(\d+(?: [-+]+)? ?|Bin(?: \d+ -> \d+ \w+)?)$"
# Short enough that a row is never clipped, so that a cut falls between paths.
_ROW_CHARS = 400
# Further rows of one folder and state say little that is new.
_ROWS_PER_FOLDER = 3
# A folder's own line in a diffstat has to save this many characters.
_MIN_FOLDER_SAVING = 20
_PATHS = Label("paths", HideReason.CUT)
# As prose, these are not searched for outliers: a file's name or size is no sign of trouble.
_UNASKED = Label("lines", HideReason.PROSE)


class _Entry(NamedTuple):
    at: int
    # An id that adjacent entries share.
    run: int
    state: str
    folder: str
    name: str


def is_acting(job: Job) -> bool:
    listing = job.reading.runs("git status", "git diff", "git show", "git log")
    return job.reading.runs(*_ACTING, "gh pr merge") and not listing


class Rows:
    def __init__(self, draft: Draft, job: Job) -> None:
        self._draft = draft
        self._is_acting = is_acting(job)
        factor = _ACTING_BUDGET_SHARE if self._is_acting else REPORT_BUDGET_FACTOR
        self._budget = int(job.budget * factor)
        self._is_long = finish.may_be_cut(job, self._budget)
        self._row_chars = _ROW_CHARS if self._is_long and not self._is_acting else sys.maxsize
        # In a merge that failed, the lines that are not in a list are its conflicts.
        self._other_rank = Rank.FAILURE if self._is_acting and job.exit_code else Rank.ANSWER
        self._entries: list[_Entry] = []

    def fold_states(self, indexes: list[int], has_bare_names: bool) -> None:
        """`modified: src/{a.py,b.py}`."""
        draft, entries = self._draft, list[_Entry]()
        entry = re.compile(_STATE + _NAME_ONLY * has_bare_names + _ACTION * self._is_acting)
        for index in indexes:
            line = draft.lines[index]
            if draft.shown[index] == line and (found := entry.match(line)) and line[:2] != "  ":
                last = found.lastindex or 0
                run = entries[-1].run if entries and entries[-1].at == index - 1 else index
                state, (folder, name) = found[last - 1], _folder_and_name(found[last])
                entries.append(_Entry(index, run, sys.intern(state), sys.intern(folder), name))
        for row in _rows(entries, self._row_chars):
            state, folder = row[0].state, row[0].folder
            lead = f"{state} " if state.strip() else state
            if row[1:]:
                self._write(row, f"{lead}{folder}{{{','.join(one.name for one in row)}}}")
            if state.startswith("1 ") and row[0].name:
                draft.leave_out("object hashes", _OBJECT_HASHES)
                if not row[1:]:
                    self._write(row, f"{lead}{folder}{row[0].name}")
        self._entries += entries

    def fold_diffstat(self, indexes: list[int]) -> None:
        """Without its padding, and with the files of one folder indented under it."""
        draft, entries, stat = self._draft, list[_Entry](), re.compile(_DIFFSTAT)
        for index in indexes:
            line = draft.lines[index]
            if " | " in line and draft.shown[index] == line and (found := stat.match(line)):
                path = found[1]
                folder = "" if " => " in path or '"' in path else path[: path.rfind("/") + 1]
                name = f"{path[len(folder) :]} | {found[2].rstrip()}"
                entries.append(_Entry(index, index - len(entries), "", folder, name))
        for row in _rows(entries, self._row_chars):
            if (len(row) - 1) * len(row[0].folder) >= _MIN_FOLDER_SAVING:
                self._write(row, "\n  ".join([row[0].folder, *(one.name for one in row)]))
            else:
                for one in row:
                    self._write([one], one.folder + one.name)
        self._entries += entries

    def _write(self, row: list[_Entry], text: str) -> None:
        self._draft.restate(row[0].at, text)
        for entry in row[1:]:
            self._draft.fold(entry.at, into=row[0].at)

    def rank(self) -> bool:
        """Whether the list may be cut. Rare states stay longest, then each folder's first row."""
        draft, entries = self._draft, self._entries
        if not self._is_long or len(entries) * 2 < len(draft.lines):
            return False
        draft.ranking.budget, draft.ranking.is_understood = self._budget, True
        draft.ranking.set_all(range(len(draft.lines)), self._other_rank)
        if self._is_acting:
            draft.ranking.default_label = _UNASKED
        states = Counter(entry.state for entry in entries)
        rows, is_entry, title = Counter[tuple[str, str]](), bytearray(len(draft.lines)), None
        for entry in entries:
            is_entry[entry.at] = True
            if draft.shown[entry.at] is not None:
                rows[entry.state, entry.folder] += 1
                is_bulk = rows[entry.state, entry.folder] > _ROWS_PER_FOLDER
                rank = Rank.FILLER if is_bulk else Rank.CONTEXT
                # A path after a tab is in an error's list, such as the files that block a merge.
                is_routine = self._is_acting and not entry.state.startswith("\t")
                if is_routine and states[entry.state] > _RARE_STATE:
                    rank = Rank.SPARE
                draft.ranking.set(entry.at, rank, states[entry.state] * len(draft.lines) + entry.at)
                draft.ranking.label(entry.at, _PATHS)
        for index, line in enumerate(draft.lines):
            if not is_entry[index] and line[:1].strip():
                title = index
            elif line[:1] == "\t" and title is not None:
                draft.ranking.attach(index, title)
        if finish.measure(draft)[1] > self._budget or not self._is_acting:
            draft.preface(0, _census(entries, states))
        return True


def _census(entries: list[_Entry], states: Counter[str]) -> str:
    """How many paths each state has, and each folder, as deep down as a line has room for."""
    named = [f"{count} `{state.strip(chr(9))}`" for state, count in states.items() if state.strip()]
    folders, by_folder = dict[str, list[str]](), Counter[str]()
    for one in filter(lambda one: one.name, entries):
        folders.setdefault(one.folder, []).append(one.name.partition(" | ")[0])
    for depth in range(1, 5):
        deeper = Counter[str]()
        for folder, names in folders.items():
            deeper["/".join(folder.split("/")[:-1][:depth]) or "."] += len(set(names))
        if len(deeper) <= _COUNTED_FOLDERS:
            by_folder = deeper
    parts = [f"{len(entries)} lines of paths", ", ".join(named)]
    if len(by_folder) > 1:
        parts.append(
            "by folder: " + ", ".join(f"{one}/ {n}" for one, n in sorted(by_folder.items()))
        )
    return f"[{'; '.join(filter(None, parts))}]"


def _rows(entries: list[_Entry], most: int) -> list[list[_Entry]]:
    rows: list[list[_Entry]] = []
    for _, group in groupby(entries, lambda one: (one.run, one.state, one.folder, bool(one.name))):
        width = most
        for entry in group:
            if width + len(entry.name) >= most or not entry.name:
                rows.append([])
                width = len(entry.folder)
            rows[-1].append(entry)
            width += len(entry.name) + 1
    return rows


def _folder_and_name(path: str) -> tuple[str, str]:
    """Both are empty for a path that cannot share a row.

    A move that keeps a file's name has git's own short form as its folder: `{a => b}/`.
    """
    if "," in path or "{" in path or "}" in path or '"' in path:
        return "", ""
    old, arrow, new = path.partition(" -> ")
    start = old.rfind("/", 0, -1) + 1
    folder, name = old[:start], old[start:]
    if not arrow:
        return folder, name
    new_folder, _, new_name = new.rpartition("/")
    return (f"{{{folder[:-1]} => {new_folder}}}/", name) if new_name == name else ("", "")
