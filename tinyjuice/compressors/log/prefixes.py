"""The name that turbo, pnpm, mise or docker compose writes before each line of a task's output."""

import re
from collections import Counter
from itertools import groupby

from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import literal

_PREFIX = (
    r"(?:[@a-zA-Z][\w@/.-]*(?::[a-z][\w-]*)+:|[\w@.-]+/[\w/.-]+ [a-z][\w:-]*:|\. [a-z][\w:-]*:"
    r"|[a-zA-Z][\w.-]*[-_]\d+ +\||\[[a-z][\w-]*:[\w:-]+\])(?: |$)"
)
# Where tasks take turns more often than this, naming each turn saves nothing.
_MIN_LINES_PER_TURN = 4
_MIN_SHARE = 0.5
_SAMPLE_LINES = 20


def are_likely(sheet: Sheet) -> bool:
    """Whether many lines open with the same word, and that word or the next closes a prefix."""
    lines = sheet.lines[:: len(sheet.lines) // _SAMPLE_LINES + 1]
    openings = [line.split(None, 2)[:2] for line in lines]
    closed = [words[0] for words in openings if any(word[-1] in ":|]" for word in words)]
    return len(closed) > len(lines) * _MIN_SHARE and len(set(closed)) * 2 <= len(closed)


def lift(sheet: Sheet) -> None:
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
