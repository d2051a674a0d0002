"""`ls -l`: the usual value of each column is said once, and a row keeps what differs from it."""

import heapq
import re
import sys
from collections import Counter
from typing import NamedTuple

from tinyjuice.compressors.listing import entries, rows
from tinyjuice.compressors.listing.entries import ListedPath, quoted
from tinyjuice.view import tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_ROW = re.compile(
    r"(?P<mode>[-dlps][-rwxsStT]{9}[@+.]?) +(?P<links>\d+) +(?P<owner>\S+(?: +\S+)?) +"
    r"(?P<size>\d[\d.,]*[BKMGTk]?) +"
    r"(?P<date>(?:\S{2,6} +\d\d?|\d\d?\.? \S{2,6}) +(?:\d\d:\d\d(?::\d\d \d{4})?|\d{4})"
    r"|\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d\.\d+ [-+]\d{4})?)"
    # Where a day comes first, a year is padded on its right to the width of a time.
    r"(?:(?<=\D \d{4}) (?= ))? (?P<name>.+)",
    re.ASCII,
)
_MAX_ROW_CHARS = 1000
_MOST_ODD = 3
# The rest of an overview is its folders.
_NAMES_SHARE = 0.7
_KINDS = {"-": "files", "d": "folders/", "l": "symlinks"}
# A folder's link count and size, or a link's, say nothing about what it holds.
_WITHOUT_SIZE = {"d": "folders", "l": "symlinks"}
_BOOKKEEPING = r"(?<=^[dl][-rwxsStT]{9})[@+.]? +\d+ +\S+(?: +\S+)? +\d[\d.,]*[BKMGTk]?(?= )"
_ASKS_FOR_TIMES = ("--time-style", "--full-time", "--time", "-T", "-u", "-c")
_ENTRIES = Label("entries", HideReason.CUT, "entry")


class Row(NamedTuple):
    mode: str
    links: str
    owner: str
    size: str
    date: str
    name: str

    @property
    def shared(self) -> tuple[str, str, str]:
        """The columns in which most rows agree."""
        return self.date, self.mode, self.owner


def compress(job: Job) -> Draft | None:
    lines = job.lines
    found = {
        index: _columns(match)
        for index, line in enumerate(lines)
        if len(line) <= _MAX_ROW_CHARS and (match := _ROW.match(line))
    }
    if len(found) * 3 <= len(lines):
        return None
    # Whoever sorts the rows or asks for exact times wants their columns, and the ends of the list.
    wants_columns = job.reading.asks_for_order or job.reading.has_option(*_ASKS_FOR_TIMES)
    may_be_counted = job.reading.lists and not (wants_columns or job.reading.is_sequence)
    draft = Draft("listing", lines)
    # Sizes and dates double the cost of the names, so the budget is doubled too.
    draft.ranking.budget = budget = job.budget * (1 if wants_columns else REPORT_BUDGET_FACTOR)
    if not (may_be_counted and rows.is_surely_too_long(job)):
        _write_rows(draft, job, found)
        size, cap = rows.size_and_cap(draft, job)
        if size <= min(budget, cap) or not may_be_counted:
            return draft
    from tinyjuice.compressors.listing import overview

    named = _entries(lines, found)
    notes = "\n".join(_odd_rows(named, found))
    cap = rows.size_and_cap(draft, job)[1] - tokens.estimate(notes)
    # The larger budget is for showing every name. If some must be counted anyway, it buys little.
    if tokens.up_to(" ".join(name for _, _, name in named), budget) > budget * _NAMES_SHARE:
        budget = job.budget
    names = overview.draft(job, named, budget, cap)
    if notes:
        names.preface(0, notes)
    names.leave_out("modes, owners, sizes and dates")
    return names


def _write_rows(draft: Draft, job: Job, found: dict[int, Row]) -> None:
    usual = {kind: _usual(kind, list(found.values())) for kind in _KINDS}
    # A short output gets a view only if nothing at all is left out.
    may_omit = (
        job.options.ccr_enabled and tokens.estimate(job.text[:9999]) >= job.options.ccr_min_tokens
    )
    draft.ranking.set_all(range(len(draft.lines)), Rank.NOTABLE)
    title = None
    for index, line in enumerate(draft.lines):
        if row := found.get(index):
            kind = row.mode[0]
            draft.restate(index, _row(row, usual.get(kind, []), may_omit and kind in _WITHOUT_SIZE))
            draft.ranking.set(index, Rank.CONTEXT)
            draft.ranking.label(index, _ENTRIES)
            if title is not None:
                draft.ranking.attach(index, title)
        elif line.endswith(":"):
            title = index
    kinds = {row.mode[0] for row in found.values()}
    if may_omit and (owners := [name for kind, name in _WITHOUT_SIZE.items() if kind in kinds]):
        draft.leave_out(f"sizes and link counts of {' and '.join(owners)}", _BOOKKEEPING)
    said = [f"{_KINDS[kind]} {' '.join(one)}" for kind, one in usual.items() if one]
    legend = f"[name, size; unless shown: 1 link{''.join(f'; {one}' for one in said)}]"
    draft.preface(min(found), legend)
    draft.ranking.is_understood = True


def _odd_rows(named: list[ListedPath], found: dict[int, Row]) -> list[str]:
    """What stands out in the columns that a view of names leaves out."""
    by_path = {folder + name: found[index] for index, folder, name in named if name}
    files = [path for path, row in by_path.items() if row.mode[0] == "-"]
    largest = heapq.nlargest(_MOST_ODD, files, key=lambda path: _bytes(by_path[path].size))
    access = {path: sys.intern(f"{row.mode} {row.owner}") for path, row in by_path.items()}
    counts = Counter(access.values())
    rare = [path for path, said in access.items() if counts[said] <= _MOST_ODD]
    rare.sort(key=lambda path: counts[access[path]])
    notes = {
        "largest files": [f"{quoted(path)} {by_path[path].size}" for path in largest],
        "rarest modes or owners": [f"{quoted(path)} {access[path]}" for path in rare[:_MOST_ODD]],
    }
    return [f"[{title}: {'; '.join(parts)}]" for title, parts in notes.items() if parts]


def _bytes(size: str) -> float:
    """`ls -h` writes `1.5K` or `1,5K`. Without a unit, a comma or a point only groups digits."""
    if size[-1].isdigit():
        return float(size.replace(",", "").replace(".", ""))
    whole, _, fraction = size[:-1].replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}") * (
        1 << 10 * "BKMGT".index(size[-1].upper())
    )


def _entries(lines: list[str], found: dict[int, Row]) -> list[ListedPath]:
    named: list[ListedPath] = []
    section = ""
    for index, line in enumerate(lines):
        if index in found and found[index].name not in (".", "..", "./", "../"):
            name, arrow, target = _name(found[index]).partition(" -> ")
            folder = entries.parent_of(name)
            named.append((index, section + folder, name[len(folder) :] + arrow + target))
        elif index in found or line.startswith("total ") or _is_total(lines, index, found):
            named.append((index, section, ""))
        elif entries.is_title(lines, index, spaces=True):
            section = entries.as_folder(line[:-1])
            named.append((index, section, ""))
    return named


def _is_total(lines: list[str], index: int, found: dict[int, Row]) -> bool:
    """In any language: a word and a number between a folder's title and its first row."""
    words = lines[index].split()
    is_placed = index + 1 in found and (not index or lines[index - 1].endswith(":"))
    return is_placed and len(words) == 2 and words[1][0].isdigit()


def _name(row: Row) -> str:
    return entries.as_folder(row.name) if row.mode[0] == "d" else row.name


def _columns(match: re.Match[str]) -> Row:
    """Rows share the strings of columns with few values, to spare memory."""
    mode, links, owner, size, date, name = match.groups()
    owner, date = (sys.intern(" ".join(cell.split())) for cell in (owner, date))
    return Row(sys.intern(mode), links, owner, size, date, name)


def _usual(kind: str, found: list[Row]) -> list[str]:
    """The values that several rows of this kind have, at most one for each shared column."""
    columns = zip(*(row.shared for row in found if row.mode[0] == kind), strict=True)
    commonest = (Counter(column).most_common(1)[0] for column in columns)
    return [value for value, count in commonest if count > 1]


def _row(row: Row, usual: list[str], omits_bookkeeping: bool) -> str:
    cells = [_name(row) if row.mode[0] == "l" else quoted(_name(row))]
    cells += [] if omits_bookkeeping else [row.size]
    cells += [value for value in row.shared if value not in usual]
    cells += [] if omits_bookkeeping or row.links == "1" else [f"[{row.links} links]"]
    return " ".join(cells)
