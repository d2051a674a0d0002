"""`ls -l`: the usual value of each column is said once, and a row keeps what differs from it."""

import re
from collections import Counter

from tinyjuice.compressors.listing import entries
from tinyjuice.compressors.listing.entries import Entry, quoted
from tinyjuice.compressors.listing.rows import size_and_cap
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job

_ROW = re.compile(
    r"(?P<mode>[-dlps][-rwxsStT]{9}[@+.]?) +(?P<links>\d+) +(?P<owner>\S+(?: +\S+)?) +"
    r"(?P<size>\d[\d.,]*[BKMGTk]?) +"
    r"(?P<date>(?:\S{3,5} +\d\d?|\d\d?\.? \S{3,5}) +(?:\d\d:\d\d|\d{4})|\d{4}-\d\d-\d\d \d\d:\d\d)"
    r" (?P<name>.+)",
    re.ASCII,
)
_MAX_ROW_CHARS = 1000
_COLUMNS = ("mode", "links", "owner", "size", "date")
_KINDS = {"-": "files", "d": "folders/"}
# Sizes and dates cost as much again as the names, which are what must fit.
_PATIENCE = 2
_SORTED_BY_A_COLUMN = r"\s(?:-[a-zA-Z]{0,9}[tS]|--sort)|\|\s*sort\b"
_NAMES_ONLY = "[names only: modes, owners, sizes and dates are left out]"


def compress(job: Job) -> Draft | None:
    lines = entries.without_bom(job.lines)
    rows = {
        index: _columns(match)
        for index, line in enumerate(lines)
        if len(line) <= _MAX_ROW_CHARS and (match := _ROW.match(line))
    }
    if len(rows) * 3 <= len(job.lines):
        return None
    usual = {kind: _usual(kind, list(rows.values())) for kind in _KINDS}
    draft = Draft("listing", lines)
    draft.budget = job.budget * _PATIENCE
    draft.ranks = [Rank.NOTABLE if line else Rank.FILLER for line in job.lines]
    for index, row in rows.items():
        kind = row["mode"][0]
        draft.shown[index] = _row(row, usual.get(kind, {}))
        draft.ranks[index] = Rank.CONTEXT if kind == "d" else Rank.ORDINARY
    legend = [f"{_KINDS[kind]} {' '.join(said.values())}" for kind, said in usual.items() if said]
    if legend:
        draft.prefaces[min(rows)] = f"[size, name; unless shown: {'; '.join(legend)}]"
    size, cap = size_and_cap(draft, job)
    # Whoever sorts by size or date wants those columns, and the ends of the list.
    if size <= min(draft.budget, cap) or re.search(_SORTED_BY_A_COLUMN, job.command or ""):
        return draft
    from tinyjuice.compressors.listing import overview

    names = overview.draft(job, _entries(lines, rows), draft.budget, cap - len(_NAMES_ONLY) // 2)
    names.leave_out("modes, owners, sizes and dates")
    return names


def _entries(lines: list[str], rows: dict[int, dict[str, str]]) -> list[Entry]:
    found: list[Entry] = []
    section = ""
    for index, line in enumerate(lines):
        if index in rows and rows[index]["name"] not in (".", "..", "./", "../"):
            name, arrow, target = _name(rows[index]).partition(" -> ")
            folder = entries.parent_of(name)
            found.append((index, section + folder, name[len(folder) :] + arrow + target))
        elif index in rows or line.startswith("total "):
            found.append((index, section, ""))
        elif entries.is_title(lines, index, spaces=True):
            section = entries.as_folder(line[:-1])
            found.append((index, section, ""))
    return found


def _name(row: dict[str, str]) -> str:
    return entries.as_folder(row["name"]) if row["mode"][0] == "d" else row["name"]


def _columns(match: re.Match[str]) -> dict[str, str]:
    row = {column: " ".join(match[column].split()) for column in _COLUMNS}
    row["links"] += " link" if row["links"] == "1" else " links"
    return row | {"name": match["name"]}


def _usual(kind: str, rows: list[dict[str, str]]) -> dict[str, str]:
    rows = [row for row in rows if row["mode"][0] == kind]
    usual = {}
    for column in _COLUMNS:
        for value, count in Counter(row[column] for row in rows).most_common(1):
            if count > 1 and (column != "size" or kind == "d"):
                usual[column] = value
    return usual


def _row(row: dict[str, str], usual: dict[str, str]) -> str:
    cells = {column: row[column] for column in _COLUMNS if row[column] != usual.get(column)}
    day, _, time = row["date"].rpartition(" ")
    usual_day, _, usual_time = usual.get("date", "").rpartition(" ")
    if "date" in cells and day == usual_day and ":" in time and ":" in usual_time:
        cells["date"] = time
    name = _name(row)
    return " ".join([*cells.values(), name if row["mode"][0] == "l" else quoted(name)])
