"""`gradle dependencies`: past the budget, what the project itself declares stays longest."""

import re

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_INDIRECT = Label("indirect dependencies", HideReason.CUT, "indirect dependency")
_ROW = re.compile(r"((?:[| ]    )*)[+\\]--- \S+(?: -> \S+| :\S+)?(?: \([*cn]\))?$")


def claim(sheet: Sheet) -> None:
    draft = sheet.draft
    # The configuration's title, then the rows that the next one may stand under.
    above: list[int] = []
    seen: set[str] = set()
    for index, line in sheet.unclaimed():
        if not (row := _ROW.match(line)):
            above = above if "--- " in line else [index]
            continue
        depth, name = len(row[1]) // len("|    "), line[row.end(1) + 1 :]
        sheet.claimed[index] = True
        if above := above[: depth + 1]:
            draft.ranking.attach(index, above[-1])
        above.append(index)
        if depth:
            is_repeat = name in seen or name.endswith(")")
            draft.ranking.set(index, Rank.SPARE if is_repeat else Rank.FILLER, depth)
            draft.ranking.label(index, _INDIRECT)
        else:
            draft.ranking.set(index, Rank.CONTEXT if name in seen else Rank.NOTABLE)
        seen.add(name)
