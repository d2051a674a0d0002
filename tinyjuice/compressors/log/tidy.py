"""Decoration and repetition, in output of any layout."""

import re
from collections import Counter
from itertools import groupby

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import literal
from tinyjuice.view.ranking import Rank

_RULE_CHARS = "=-_*#~─━═⎯┈!"
_BORDER_CHARS = f"{_RULE_CHARS}+|:│┌┬┐├┼┤└┴┘╭╮╰╯ "
_MIN_RULE = 8
# A shorter line costs less than its count does.
_MIN_COUNTED_CHARS = 16
# The name that turbo, pnpm, mise or docker compose writes before each line of a task's output.
_PREFIX = (
    r"(?:[@a-zA-Z][\w@/.-]*(?::[a-z][\w-]*)+:|[\w@.-]+/[\w/.-]+ [a-z][\w:-]*:|\. [a-z][\w:-]*:"
    r"|[a-zA-Z][\w.-]*[-_]\d+ +\||\[[a-z][\w-]*:[\w:-]+\])(?: |$)"
)
# Where tasks take turns more often than this, naming each turn saves nothing.
_MIN_LINES_PER_TURN = 4
_MIN_SHARE = 0.5
_SAMPLE_LINES = 20


def fold_rules(sheet: Sheet) -> None:
    """Shorten lines of dashes and the borders of tables. They stay, as they divide records."""
    for index, line in sheet.unclaimed():
        text = line.lstrip()
        if len(text) < _MIN_RULE or text[0] not in _RULE_CHARS or sheet.is_in_diff(index):
            continue
        if not text.strip(text[0]):
            sheet.draft.restate(index, text[:3])
        elif text[:3] == text[-1] * 3 and text.strip(_BORDER_CHARS):
            title = sheet.shown(index).strip(text[0] + " ")
            if "\n" not in title and len(text) - len(title) >= _MIN_RULE:
                sheet.draft.restate(index, f"{text[:2]} {title} {text[:2]}")


def count_repeats(sheet: Sheet) -> None:
    """A line that follows itself is shown once, with a count."""
    draft, counts = sheet.draft, dict[int, int]()
    with_folds, first = set(draft.folded_into.values()) | draft.clips.keys(), -1
    for index in draft.visible():
        text = draft.shown[index] or ""
        is_next = first >= 0 and index == first + counts.get(first, 1)
        is_same = (
            is_next and text == draft.shown[first] and sheet.lines[index] == sheet.lines[first]
        )
        if (
            index in with_folds
            or index in sheet.job.literal
            or len(text.strip()) < _MIN_COUNTED_CHARS
        ):
            first = -1
        elif is_same and draft.headings.get(index) == draft.headings.get(first):
            counts[first] = counts.get(first, 1) + 1
            sheet.fold(index, first)
        else:
            first = index
    for index, count in counts.items():
        draft.restate(index, f"{draft.shown[index]} [{count} times in a row]")


def drop_blanks(sheet: Sheet) -> None:
    """Blank lines would split gaps. One stays between two shown lines, as it may divide them."""
    draft, last = sheet.draft, None
    blanks: list[int] = []
    for index, text in enumerate([*draft.shown, "end"]):
        if text == "" and index not in sheet.job.literal:
            blanks.append(index)
        elif text is not None or index in draft.hidden:
            is_shown = index < len(draft.shown) and index not in draft.hidden
            if blanks and is_shown and last is not None and not sheet.claimed[blanks[0]]:
                kept = blanks.pop(0)
                draft.ranking.set(
                    kept, min(draft.ranking.ranks[last], draft.ranking.ranks[index], Rank.NOTABLE)
                )
            for blank in blanks:
                draft.drop(blank)
            blanks, last = [], index if is_shown else None


def has_prefixes(sheet: Sheet) -> bool:
    """Whether many lines open with the same word, and that word or the next closes a prefix."""
    lines = sheet.lines[:: len(sheet.lines) // _SAMPLE_LINES + 1]
    openings = [line.split(None, 2)[:2] for line in lines]
    closed = [words[0] for words in openings if any(word[-1] in ":|]" for word in words)]
    return len(closed) > len(lines) * _MIN_SHARE and len(set(closed)) * 2 <= len(closed)


def lift_prefixes(sheet: Sheet) -> None:
    """Say each prefix once above the lines that have it, so that formats see the tasks' own."""
    draft, pattern = sheet.draft, re.compile(_PREFIX)
    found = [pattern.match(line) for line in sheet.lines]
    names = [match[0].strip() if match else "" for match in found]
    counts = Counter(filter(None, names))
    turns = sum(bool(name) for name, _ in groupby(names))
    if counts.total() < max(len(names) * _MIN_SHARE, turns * _MIN_LINES_PER_TURN):
        return
    for index, match in enumerate(found):
        if match and index not in sheet.job.literal:
            heading = f"[each line below starts with] {' '.join(names[index].split())}"
            draft.head([index], " ".join(filter(None, (draft.headings.get(index), heading))))
            draft.restate(
                index, (sheet.shown(index) if sheet.is_ci else draft.lines[index])[match.end() :]
            )
    # An assertion's diff can be recognised only once the prefixes are off.
    _, signed = literal.read("\n".join(text or "" for text in draft.shown), [])
    sheet.job = sheet.job.replace(literal=sheet.job.literal | signed)
    sheet.read_again()
