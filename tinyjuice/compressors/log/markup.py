"""Elements that are printed with an attribute on each line, as Testing Library and Jest do."""

import re

from tinyjuice.compressors.log.sheet import Sheet

_ELEMENT = re.compile(
    r'(?m)^( *(?:Name ".*":\n *)?<([\w.:-]+))(?:((?:\n +[^\s<>/].*)+)\n *(/?>)|(>))'
    r"(?:\n +([^\s<].*)\n *(</\2>))?$"
)
# Within this many lines of an assertion's diff, the layout is what is being compared.
_NEAR_A_DIFF = 30
# In the list of roles, no more than a rule, a role and blank lines stand between two elements.
_LIST_GAP_LINES = 4


def join_elements(sheet: Sheet) -> None:
    """Write each tag on one line, and with it a text and an end tag that follow."""
    draft, literal = sheet.draft, sheet.job.literal
    with_folds = set(draft.folded_into.values())
    for index in with_folds - {draft.folded_into.get(at, at) for at in literal}:
        if draft.is_visible(index):
            draft.restate(index, _ELEMENT.sub(_on_one_line, sheet.shown(index)))
    is_free = [draft.is_visible(at) and at not in with_folds for at in range(len(sheet.lines))]
    text = "\n".join(
        sheet.shown(at).replace("\n", "\0") if free else "" for at, free in enumerate(is_free)
    )
    first = position = 0
    # The last element that was written, where it ended, and how many times it came in a row.
    shown_at, end, times, previous = 0, None, 0, ""
    for found in _ELEMENT.finditer(text):
        first += text.count("\n", position, found.start())
        position, last = found.start(), first + found[0].count("\n")
        if not literal.isdisjoint(range(first - _NEAR_A_DIFF, last + _NEAR_A_DIFF)):
            continue
        between = range(first if end is None else end, first)
        if found[0] != previous or any(map(sheet.lines.__getitem__, between)):
            shown_at, times, previous = first, 0, found[0]
        times, end = times + 1, last + 1
        said = _on_one_line(found) + f" [{times} times in a row]" * (times > 1)
        sheet.show(shown_at, max(draft.ranking.ranks[first:end]), said)
        for index in range(first + (times == 1), end):
            sheet.fold(index, shown_at)
        for index in between if len(between) <= _LIST_GAP_LINES else ():
            if is_free[index] and not sheet.lines[index].strip(" -"):
                sheet.drop(index)


def _on_one_line(found: re.Match[str]) -> str:
    opening, _, attributes, *rest = (part or "" for part in found.groups())
    return re.sub(r"\n *", " ", opening + attributes) + "".join(rest)
