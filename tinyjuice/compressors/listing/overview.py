"""A listing past its budget: folders are opened from the top down, and the rest are counted."""

import heapq
from collections import Counter
from itertools import chain, groupby, pairwise

from tinyjuice.compressors.listing import rows, tree
from tinyjuice.compressors.listing.entries import ListedPath, extension
from tinyjuice.compressors.listing.tree import Folder
from tinyjuice.view import render, tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import OVERVIEW_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import Rank

# A marker, and its count of each extension.
_GAP_TOKENS = MARKER_CHARS // 4 + 16
_EXTENSIONS_PER_GAP = 4
_RARE_KIND = 8
# Each further row of one folder waits as if it were this much deeper.
_ROW_DEPTH = 0.2
# Up to this many folders in one have a count each; more share one.
_COUNTED_APART = 12
_MAX_REPLANS = 2
# The rest is left for notes above the view.
_SHARE_OF_CAP = 0.95


def draft(job: Job, found: list[ListedPath], budget: int, cap: int) -> Draft:
    """`budget` and the host's `cap` are both in tokens."""
    result = _planned(job, found, budget, cap)
    # The cap is really in characters, and a cut to fit it would take the names of folders.
    for _ in range(_MAX_REPLANS if job.max_chars else 0):
        body = render.render(result).body
        excess = len(body) / ((job.max_chars or 1) * _SHARE_OF_CAP)
        if excess <= 1:
            break
        cap = int(min(cap, tokens.estimate(body)) / excess * _SHARE_OF_CAP)
        result = _planned(job, found, budget, cap)
    return result


def _planned(job: Job, found: list[ListedPath], budget: int, cap: int) -> Draft:
    room, top = min(budget, cap), tree.build(found)
    unnamed = job.lines.copy()
    for index, _, _ in found:
        unnamed[index] = ""
    strays = [index for index, line in enumerate(unnamed) if line]
    stray_count, spent = _affordable([job.lines[index] for index in strays], room // 3)
    plan = _Plan(top, room - spent, min(budget * OVERVIEW_BUDGET_FACTOR, cap) - spent)
    writer = _Writer(job.lines, plan)
    before = [index for index in strays[:stray_count] if index < found[0][0]]
    writer.other_lines(before)
    if rows.heading(plan.root):
        writer.add(rows.heading(plan.root), Rank.TOTALS)
    writer.folder(top, Rank.NOTABLE)
    writer.other_lines(strays[len(before) : stray_count], strays[stray_count:])
    result = Draft("listing", writer.lines, writer.origins)
    for index, rank in enumerate(writer.ranks):
        result.ranking.set(index, rank)
    for index, label in writer.hidden.items():
        result.hide([index], label)
    return result


def _affordable(texts: list[str], room: int) -> tuple[int, int]:
    """How many of `texts` fit `room`, but at least one, and the room that they take."""
    spent = 0
    for count, text in enumerate(texts):
        spent += tokens.estimate(f"{text}\n")
        if spent > room:
            return max(count, 1), room + _GAP_TOKENS
    return len(texts), spent


def _split(names: list[str]) -> list[list[str]]:
    by_row: dict[int, list[str]] = {}
    width = 0
    for name in names:
        by_row.setdefault(width // rows.ROW_CHARS, []).append(name)
        width += len(name) + 1
    return list(by_row.values())


def _rare_kinds_first(files: list[ListedPath]) -> None:
    """A manifest or a README among hundreds of modules is what a reader looks for."""
    counts = Counter(extension(name) for _, _, name in files)
    # Plain `ls` does not mark folders, so a name without an extension may be one.
    counts[""] = 0
    files.sort(key=lambda entry: counts[extension(entry[2])] > _RARE_KIND)


class _Plan:
    """Spends the room a row at a time, on the shallowest and most varied folders first."""

    def __init__(self, top: Folder, room: int, room_for_top: int) -> None:
        self.root = top.path if top.children else ""
        # For each open folder, how many of its files are shown.
        self.shown: dict[Folder, int] = {}
        self.counted_apart: set[Folder] = set()
        names = [top.name_of(child) for child in top.children]
        reserve = rows.ROW_CHARS // 2 + 2 * _GAP_TOKENS
        self.unnamed = set(top.children[_affordable(names, room_for_top - reserve)[0] :])
        self._room = room - tokens.estimate(self.root)
        self._unshown_rows: dict[Folder, list[list[str]]] = {}
        # The neighbours with which a folder shares a gap while they are closed.
        self._sharing: dict[Folder, list[Folder]] = {}
        queue = [(0.0, 0, top.path, top)]
        while queue and (self._room > 0 or not self.shown):
            priority, depth, _, folder = heapq.heappop(queue)
            if folder in self.shown:
                if not self._extend(folder):
                    continue
            elif self._open(folder):
                for child in folder.children if self._room > 0 else ():
                    turn = depth + 1 + child.uniformity()
                    heapq.heappush(queue, (turn, depth + 1, child.path, child))
            else:
                continue
            if self._unshown_rows[folder]:
                heapq.heappush(queue, (priority + _ROW_DEPTH, depth, folder.path, folder))

    def _cost(self, folder: Folder, names: list[str]) -> int:
        return tokens.estimate(f"{rows.row(folder.path, self.root, names)}\n")

    def _open(self, folder: Folder) -> bool:
        _rare_kinds_first(folder.files)
        first, *others = _split([name for _, _, name in folder.files]) or [[]]
        names = [folder.name_of(child) for child in folder.children]
        apart = len(names) <= _COUNTED_APART and len(names) * _GAP_TOKENS * 2 < self._room
        groups = [[name] for name in names] if apart else _split(names)
        gaps = bool(others) + (len(names) if apart else bool(names))
        # Opening a folder removes a gap of its own, but may split one that it shared.
        gaps += sum(other not in self.shown for other in self._sharing.get(folder, ())) - 1
        gaps += not self.shown
        cost = sum(self._cost(folder, row) for row in (first, *groups)) + gaps * _GAP_TOKENS
        if cost > self._room and self.shown:
            return False
        self._room -= cost
        self.shown[folder], self._unshown_rows[folder] = len(first), others[::-1]
        if apart:
            self.counted_apart.update(folder.children)
        else:
            for one, other in pairwise(folder.children):
                self._sharing.setdefault(one, []).append(other)
                self._sharing[other] = [one]
        return True

    def _extend(self, folder: Folder) -> bool:
        row = self._unshown_rows[folder].pop()
        if (cost := self._cost(folder, row)) > self._room:
            return False
        self._room -= cost
        self._room += 0 if self._unshown_rows[folder] else _GAP_TOKENS
        self.shown[folder] += len(row)
        return True


class _Writer:
    def __init__(self, original: list[str], plan: _Plan) -> None:
        self._original = original
        self._plan = plan
        self.lines: list[str] = []
        self.origins: list[tuple[int, int] | None] = []
        self.ranks: list[Rank] = []
        self.hidden: dict[int, Label] = {}

    def add(self, text: str, rank: Rank, origin: tuple[int, int] | None = None) -> None:
        self.lines.append(text)
        self.ranks.append(rank)
        self.origins.append(origin)

    def other_lines(self, shown: list[int], left_out: list[int] | None = None) -> None:
        for index in shown:
            self.add(self._original[index], Rank.NOTABLE, (index + 1, index + 1))
        if left_out:
            if len(self.lines) - 1 in self.hidden:
                # Two gaps in a row would be written as one, with one range.
                self.add("", Rank.NOTABLE)
            texts = [self._original[index] for index in left_out]
            self._gap(f"{len(texts)} other lines", texts, left_out, set())

    def folder(self, folder: Folder, rank: Rank) -> None:
        plan, count = self._plan, self._plan.shown[folder]
        if folder.files or not folder.children:
            for row in self._file_rows(folder.path, folder.files[:count]):
                self.add(row, rank)
        if rest := folder.files[count:]:
            beside = {index for child in folder.children for index in child.titles}
            texts = self._file_rows(folder.path, rest)
            self._gap(
                f"further names: {_counts(rest)}", texts, [entry[0] for entry in rest], beside
            )
        for is_open, run in groupby(folder.children, plan.shown.__contains__):
            children = list(run)
            if is_open:
                for child in children:
                    self.folder(child, Rank.ORDINARY)
            elif children[0] in plan.counted_apart:
                for child in children:
                    self._closed(folder, [child], rank)
            else:
                self._closed(folder, children, rank)

    def _closed(self, parent: Folder, children: list[Folder], rank: Rank) -> None:
        named = [child for child in children if child not in self._plan.unnamed]
        for row in self._rows(parent.path, [parent.name_of(child) for child in named]):
            self.add(row, rank)
        below = [inner for child in children for inner in child.walk()]
        files = [entry for inner in below for entry in inner.files]
        beside = {index for child in named for index in child.titles}
        indexes = [index for inner in below for index in inner.titles if index not in beside]
        indexes += [entry[0] for entry in files]
        if indexes:
            texts = [row for inner in below for row in self._file_rows(inner.path, inner.files)]
            place = f" in {len(below)} folders" if below[1:] else ""
            self._gap(f"{_counts(files) or 'no names'}{place}", texts, indexes, beside)

    def _rows(self, path: str, names: list[str]) -> list[str]:
        return [rows.row(path, self._plan.root, row) for row in _split(names) or [[]]]

    def _file_rows(self, path: str, files: list[ListedPath]) -> list[str]:
        return self._rows(path, [name for _, _, name in files])

    def _gap(self, label: str, texts: list[str], indexes: list[int], beside: set[int]) -> None:
        """A range that also holds other paths than the gap's and the folders `beside` says so."""
        span = range(min(indexes), max(indexes) + 1)
        others = self._original[span.start : span.stop]
        for index in chain(indexes, filter(span.__contains__, beside)):
            others[index - span.start] = ""
        is_run = not any(others)
        said = Label("rows", HideReason.PROSE, alone=label if is_run else f"{label}, among")
        for text in texts:
            self.hidden[len(self.lines)] = said
            self.add(text, Rank.FILLER, (span.start + 1, span.stop))


def _counts(files: list[ListedPath]) -> str:
    by_extension = Counter(filter(None, (extension(name) for _, _, name in files)))
    common = by_extension.most_common(_EXTENSIONS_PER_GAP)
    parts = [f"{count} {suffix}" for suffix, count in common]
    if others := len(files) - sum(count for _, count in common):
        parts.append(f"{others} {'other' if parts else 'names'}")
    return ", ".join(parts)
