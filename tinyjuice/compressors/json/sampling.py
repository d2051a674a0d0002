"""What stays of a document that is past its budget: its ends, its failures and its oddities."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from tinyjuice.compressors.json.page import Page
from tinyjuice.compressors.json.table import Table
from tinyjuice.view import failures, tokens
from tinyjuice.view.draft import Rank
from tinyjuice.view.job import PATIENT
from tinyjuice.view.labels import CUT_TEXT, Grounds, Label

_ROWS = Label("rows", Grounds.CUT)
_HEAD_ROWS, _TAIL_ROWS = 10, 5
_MODERATE_ROWS = 100
_MAX_CATEGORIES = 60
# A column with more different numbers than this holds measures, not codes.
_MAX_CODES = 16
_RARE_SHARE = 0.02
_MAX_RARE_ROWS = 20
_OUTLIERS_PER_END = 5
# In units of the spread of the middle four fifths of a column.
_OUTLIER_DISTANCE = 2
_LONG_TEXT_LINES, _TEXT_HEAD, _TEXT_TAIL = 60, 8, 3
# What the marker on a clipped row costs, and the least that is shown of the row.
_CLIP_TOKENS, _ROW_TOKENS = 16, 40

_NOTHING = frozenset(("", "null", "false", "0", '""', "[]", "{}"))
_ERROR_KEY = re.compile(
    r"(?:(?<![a-z])e|E)(?i:rr(?:ors?)?(?:\b|_))|stderr|(?i:exception|fail|traceback|exit_?code)"
)
_VERDICT_KEY = re.compile(r"(?i)(?:\b|_)(?:ok|success|passed|healthy|valid)$")
_STATUS_KEY = re.compile(r"(?i)status(?:_?code)?$")
_NAMING_KEY = re.compile(
    r"(?i)(?:\w+\.)?(?:\[key\]|id|name|number|title|(?:file)?(?:path|name)|version|state|status"
    r"|code|message)(?:$|=)"
)
_VERSION = re.compile(r'"?[\^~]?\d+\.\d+\.')
_DIGITS = str.maketrans("", "", "0123456789")


def rank_leaf(page: Page, index: int, label: str, text: str) -> None:
    if _reports_failure(label.removesuffix(":"), text):
        page.keep(index, Rank.NOTABLE)


def _reports_failure(key: str, text: str) -> bool:
    if text in _NOTHING:
        return text == "false" and bool(_VERDICT_KEY.search(key))
    if len(text) == 3 and text.isdigit() and _STATUS_KEY.search(key):
        return text >= "400"
    if _ERROR_KEY.search(key[-80:]):
        # A package may have such a word in its name.
        return not _VERSION.match(text)
    return not text.isdigit() and failures.is_failure(text)


def thin_text(page: Page, indexes: list[int], is_attached: bool) -> None:
    if is_attached and len(indexes) > _LONG_TEXT_LINES:
        page.spare(indexes[_TEXT_HEAD:-_TEXT_TAIL], CUT_TEXT)
    # Source code is full of the words of failure.
    least = failures.Strength.REPORT if is_attached else failures.Strength.MENTION
    for index in indexes:
        if failures.strength(page.lines[index]) >= least:
            page.keep(index, Rank.NOTABLE)


def thin_rows(page: Page, table: Table, starts: list[int], budget: int) -> None:
    """`starts` has the first line of each row, and then the line after the table."""
    count = len(table.spans)
    ranks: dict[int, Rank] = {}
    for row in (*range(min(_HEAD_ROWS, count)), *range(max(count - _TAIL_ROWS, 0), count)):
        ranks[row] = Rank.NOTABLE if count > _MODERATE_ROWS else Rank.ORDINARY
    for texts in table.columns.values():
        ranks |= dict.fromkeys(_unusual(texts), Rank.NOTABLE)
    for cells in table.bulky.values():
        if len(cells) <= min(count * _RARE_SHARE, _MAX_RARE_ROWS):
            ranks |= dict.fromkeys(cells, Rank.NOTABLE)
    for row, rank in _failing(table).items():
        ranks[row] = max(rank, ranks.get(row, rank))
    for row, (start, end) in enumerate(pairwise(starts)):
        # What is written under a row may have failures of its own.
        if end > start + 1 and max(page.ranks[start + 1 : end]) >= Rank.NOTABLE:
            ranks.setdefault(row, Rank.NOTABLE)
    for row, rank in ranks.items():
        page.keep(starts[row], rank)
    if count <= _MODERATE_ROWS or any(map(_are_names, table.columns.values())):
        return
    if tokens.estimate("\n".join(page.lines[starts[0] : starts[-1]])) > budget // 2:
        page.spare([starts[row] for row in range(count) if row not in ranks], _ROWS)


def thin_columns(page: Page, table: Table, starts: list[int], budget: int) -> None:
    """Rows too wide to be shown all are clipped, once the columns that name them are in front."""
    visible = [row for row in range(len(table.spans)) if page.ranks[starts[row]]]
    costs = {
        header: tokens.estimate("|".join(texts[row] for row in visible))
        for header, texts in table.shown.items()
    }
    if sum(costs.values()) <= budget * PATIENT:
        return
    order = sorted(costs, key=lambda header: (not _NAMING_KEY.match(header), costs[header]))
    marks = _CLIP_TOKENS * len(visible) * (2 if table.bulky else 1)
    room = max(budget * PATIENT * 3 // 4 - marks, _ROW_TOKENS * len(visible))
    fitting = max(sum(spent <= room for spent in accumulate(map(costs.__getitem__, order))), 1)
    if sum(costs[header] for header in order[fitting:]) < 2 * marks:
        return
    header = page.lines[starts[0] - 1]
    indent = header[: len(header) - len(header.lstrip(" "))]
    page.lines[starts[0] - 1] = indent + "|".join(order)
    rows = zip(pairwise(starts), table.rows(order), table.rows(order[:fitting]), strict=True)
    for (index, end), row, front in rows:
        page.lines[index] = indent + row
        if page.ranks[index] < Rank.REPEATED_FAILURE:
            page.clips[index] = ((0, len(indent + front) + 1),)
        if max(page.ranks[index + 1 : end], default=0) < Rank.NOTABLE:
            page.spare(list(range(index + 1, end)), CUT_TEXT)


def _failing(table: Table) -> dict[int, Rank]:
    found: dict[int, list[str]] = {}
    for name, texts in table.columns.items():
        failing = {text for text in set(texts) if _reports_failure(name, text)}
        for row, text in enumerate(texts if failing else ()):
            if text in failing:
                # Messages that differ in a number are one failure, but status codes are not.
                kind = text.translate(_DIGITS) if len(text) > len("404") else text
                found.setdefault(row, []).append(kind)
    seen: set[tuple[str, ...]] = set()
    ranks: dict[int, Rank] = {}
    # Where most rows fail, as in a linter's report, failing is no reason to overrun the budget.
    is_usual = len(found) * 2 > len(table.spans)
    for row in sorted(found):
        if tuple(found[row]) in seen:
            ranks[row] = Rank.CONTEXT if is_usual else Rank.REPEATED_FAILURE
        else:
            ranks[row] = Rank.NOTABLE if is_usual else Rank.FAILURE
        seen.add(tuple(found[row]))
    return ranks


def _are_names(texts: list[str]) -> bool:
    """Rows that are known by a word, as packages are, cannot stand in for each other."""
    words = {text.translate(_DIGITS) for text in texts}
    is_hash = all(not word.strip("abcdefABCDEF-") for word in words)
    return len(words) * 2 > len(texts) and not is_hash


def _unusual(texts: list[str]) -> Iterator[int]:
    """Rows with the first of each kind of value, with a rare kind, or with an outlying number."""
    numbers = sorted(_numbers(texts))
    if len(numbers) > _MAX_RARE_ROWS:
        low, high = numbers[len(numbers) // 10][0], numbers[-1 - len(numbers) // 10][0]
        reach = (high - low) * _OUTLIER_DISTANCE
        for number, row in (*numbers[:_OUTLIERS_PER_END], *numbers[-_OUTLIERS_PER_END:]):
            if not low - reach <= number <= high + reach:
                yield row
    most = min(_MAX_CODES if len(numbers) == len(texts) else _MAX_CATEGORIES, len(texts) // 3)
    counts = Counter(texts)
    if len(counts) > most:
        texts = [text.translate(_DIGITS) for text in texts]
        if len(counts := Counter(texts)) > _MAX_CATEGORIES:
            texts = [text.lstrip('" ').partition(" ")[0] for text in texts]
            if len(counts := Counter(texts)) > most:
                return
    rare = min(max(len(texts) * _RARE_SHARE, 3), _MAX_RARE_ROWS)
    seen: set[str] = set()
    for row, text in enumerate(texts):
        if text not in seen or counts[text] <= rare:
            seen.add(text)
            yield row


def _numbers(texts: list[str]) -> Iterator[tuple[float, int]]:
    for row, text in enumerate(texts):
        if text[-1:].isdigit() and not text.strip("0123456789.eE+-"):
            try:
                yield float(text), row
            except ValueError:  # a version or a date
                return
