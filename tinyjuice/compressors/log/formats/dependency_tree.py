"""The trees of packages that npm, pnpm, Cargo, Gradle, Maven and their likes print.

Spaces replace the drawing. Past the budget, repeats and absent optional packages go first, and
then the deepest levels.
"""

import re
from typing import NamedTuple

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import tokens
from tinyjuice.view.job import REPORT_BUDGET_FACTOR
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 370
MARKS = ("\n+--- ", "\n├─", "\n└─", "] +- ", "\n+-- ")

_ROW = re.compile(r"(?:\[INFO\] )?([│| ]*)(?:[├└]─+[┬─]?|[+\\`]-+) (\S.*)")
_VERSION = r"(?:[@: ]v?|==|-> )\d+\.\d"
_UNNEEDED = r"UNMET OPTIONAL |.* (?:deduped|\[deduped\]|\([*c]\))$"
_PROBLEM = (
    r"UNMET (?!OPTIONAL)|\b(?:invalid|extraneous|missing|overridden|FAILED|conflict)(?:[: ]|$)"
)
_MIN_ROWS = 12
# Rows are shown in blocks of about this size, each with one gap for the rows that went from it.
_BLOCK_CHARS = 2_500
_ROOM_SHARE, _CHARS_PER_TOKEN = 0.8, 2.5
# Which rows stay is decided here, so the others are not searched for outliers.
_REPEATED = Label("repeated or absent packages", HideReason.PROSE, "repeated or absent package")
_INDIRECT = Label("indirect dependencies", HideReason.PROSE, "indirect dependency")


class _Row(NamedTuple):
    at: int
    depth: int
    name: str
    parent: "_Row | None"


def claim(sheet: Sheet) -> None:
    # Lines that were picked have lost their parents.
    rows = [] if sheet.job.reading.picks_lines else _read(sheet)
    versioned = sum(bool(re.search(_VERSION, row.name)) for row in rows[:200])
    if len(rows) < _MIN_ROWS or versioned * 2 < len(rows[:200]):
        return
    sheet.is_report = True
    for row in rows:
        tag = "[INFO] " * sheet.lines[row.at].startswith("[INFO] ")
        sheet.show(row.at, Rank.CONTEXT, f"{tag}{' ' * (row.depth + 1)}{row.name}", row.at)
        if row.parent:
            sheet.draft.ranking.attach(row.at, row.parent.at)
    room = sheet.job.budget * REPORT_BUDGET_FACTOR
    room = int(min(room, (sheet.job.max_chars or room * 9) / _CHARS_PER_TOKEN) * _ROOM_SHARE)
    if _size(rows) > room:
        _thin(sheet, rows, room)


def _read(sheet: Sheet) -> list[_Row]:
    rows: list[_Row] = []
    # The rows that the next one may stand under, each with the width of its drawing.
    above: list[tuple[int, _Row]] = []
    for index, line in sheet.unclaimed():
        if not (found := _ROW.match(line)):
            above = above if line[0] in "│| " else []
            continue
        while above and above[-1][0] >= len(found[1]):
            above.pop()
        rows.append(_Row(index, len(above), found[2], above[-1][1] if above else None))
        above.append((len(found[1]), rows[-1]))
    return rows


def _size(rows: list[_Row]) -> int:
    return tokens.estimate("\n ".join(row.name for row in rows))


def _thin(sheet: Sheet, rows: list[_Row], room: int) -> None:
    firsts: dict[str, _Row] = {}
    for row in sorted(rows, key=lambda row: row.depth):
        if not re.match(_UNNEEDED, row.name):
            firsts.setdefault(row.name, row)
    wanted = list(firsts.values())
    while wanted and wanted[-1].depth and _size(wanted) > room:
        wanted = [row for row in wanted if row.depth < wanted[-1].depth]
    direct = [row for row in rows if not row.depth and not row.name.startswith("UNMET OPTIONAL ")]
    if _size(wanted + direct) <= room:
        wanted = direct + wanted
    kept = set[int]()
    for one in (*wanted, *(row for row in rows if re.search(_PROBLEM, row.name))):
        step: _Row | None = one
        while step and step.at not in kept:
            kept.add(step.at)
            step = step.parent
    levels = (
        ""
        if len(kept) >= len(firsts)
        else f", down to level {wanted[-1].depth + 1 if wanted else 1}"
    )
    sheet.draft.preface(rows[0].at, f"[without repeats and absent packages{levels}]")
    top = None
    for before, row in zip([rows[0], *rows], rows, strict=False):
        if row.at - before.at > 1 and any(sheet.lines[before.at + 1 : row.at]):
            top = None
        if row.at not in kept:
            sheet.hide([row.at], _INDIRECT if firsts.get(row.name) is row else _REPEATED)
        elif top is None or (not row.depth and len(sheet.shown(top)) > _BLOCK_CHARS):
            top = row.at
        else:
            sheet.lift(row.at, top, sheet.shown(row.at))
