"""What stays of a document that is past its budget: its ends, its failures and its oddities."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from tinyjuice.base.text import indent_of, without_digits
from tinyjuice.compressors.json.page import Page
from tinyjuice.compressors.json.table import Table
from tinyjuice.compressors.records import columns, sampling, summary
from tinyjuice.view import failures, labels, tokens
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.ranking import Rank

# So few rows are each worth a line, however wide they are.
_MODERATE_ROWS = 100
_MIN_SUMMARISED_ROWS = 20
_SUMMARY_CHARS = 2_000
_RARE_SHARE = 0.02
_MAX_RARE_ROWS = 20
_LONG_TEXT_LINES, _TEXT_HEAD, _TEXT_TAIL = 60, 8, 3
# What the marker on a clipped row costs, and the least that is shown of the row.
_CLIP_TOKENS, _ROW_TOKENS = 16, 40
_SAMPLE_LINES = 500

_TEXT = labels.Label("lines of text", labels.HideReason.CUT, "line of text")
_NOTHING = frozenset(("", "null", "false", "0", '""', "[]", "{}"))
_ERROR_KEY = (
    r"(?:(?<![a-z])e|E)(?i:rr(?:ors?)?(?:\b|_))|stderr|(?i:exception|fail|traceback|exit_?code)"
)
_VERDICT_KEY = r"(?i)(?:\b|_)(?:ok|success|passed|healthy|valid)$"
_STATUS_KEY = r"(?i)status(?:_?code)?$"
_NAMING_KEY = (
    r"(?i)(?:\w+\.)?(?:\[key\]|id(?:entifier)?|key|kind|name|number|title|(?:file)?(?:path|name)|version|state|status"
    r"|phase|code|message)(?:$|=)"
)
_VERSION = r'"?[\^~]?\d+\.\d+\.'
_KUBERNETES_NAME = "metadata.name"


def rank_leaves(page: Page, leaves: list[tuple[int, str, str]]) -> None:
    by_label: dict[str, list[tuple[int, str]]] = {}
    for index, label, text in leaves:
        by_label.setdefault(label, []).append((index, text))
    worded = _worded_failures({text for _, _, text in leaves})
    for label, found in by_label.items():
        texts = {text for _, text in found}
        failing = _failing_values(label.removesuffix(":"), texts, texts & worded)
        for earlier, index in enumerate(index for index, text in found if text in failing):
            page.draft.ranking.promote(index, Rank.NOTABLE, earlier)


def _worded_failures(texts: Iterable[str]) -> set[str]:
    distinct = list(texts)
    return {distinct[at] for at in failures.scan(distinct)}


def _failing_values(key: str, texts: set[str], worded: set[str]) -> set[str]:
    """Of the values that a key has, those that report a failure."""
    if re.search(_ERROR_KEY, key[-80:]):
        # A package may have such a word in its name.
        return {text for text in texts - _NOTHING if not re.match(_VERSION, text)}
    if re.search(_STATUS_KEY, key[-80:]):
        return worded | {text for text in texts if len(text) == 3 and "400" <= text <= "599"}
    return worded | {"false"} if "false" in texts and re.search(_VERDICT_KEY, key) else worded


def keep_name(page: Page, member: range) -> None:
    """`member` is the `kind` or the `metadata` of a Kubernetes object."""
    draft = page.draft
    for index in member:
        is_name = draft.lines[index].lstrip().startswith(("name: ", "namespace: "))
        if index == member.start or (is_name and draft.ranking.parents[index] == member.start):
            draft.ranking.promote(index, Rank.ANSWER)


def thin_text(page: Page, lines: range, is_attached: bool) -> None:
    draft = page.draft
    draft.ranking.label_all(lines, _TEXT)
    # No line of prose or of source code is odd, but a long text may be a log.
    indent = " " * (indent_of(draft.lines[lines.start - 1]) + 2)
    indented = sum(draft.lines[index].startswith(indent) for index in lines)
    if len(lines) <= _LONG_TEXT_LINES or indented * 2 > len(lines):
        draft.ranking.mark_summarised(lines)
    if is_attached and len(lines) > _LONG_TEXT_LINES:
        page.spare(lines[_TEXT_HEAD:-_TEXT_TAIL], _TEXT)
    # Source code is full of the words of failure, and so is a discussion of a bug.
    found = failures.scan(draft.lines[lines.start : lines.stop])
    reports = [at for at, strength in found.items() if strength is failures.Strength.REPORT]
    for earlier, at in enumerate(reports):
        draft.ranking.promote(lines[at], Rank.NOTABLE, earlier)


def thin_values(page: Page, top: int | None, lines: list[int], texts: list[str]) -> None:
    """A long list or map of plain values. `lines` has the line of each, and `top` counts them."""
    draft = page.draft
    draft.ranking.mark_summarised(lines)
    page.plain_values.update(lines)
    # The end, such as the latest version, says as much as the start.
    for row, standing in sampling.telling_rows([texts], len(texts), (0, 1)).items():
        draft.ranking.promote(lines[row], *standing)
    if top is not None:
        page.rewrite(top, f"{draft.lines[top][:-1]}: {summary.describe(texts, _spelled)}]")


def thin_table(page: Page, table: Table, top: int, starts: list[int], job: Job) -> None:
    """`top` is the line that counts the rows, and `starts` the first of each and the next after."""
    draft, count = page.draft, table.size
    draft.ranking.label_all(starts[:-1], sampling.ROWS)
    size = _tokens(draft.lines[top : starts[-1]])
    standings = _standings(page, table, starts, is_large=size > job.budget // 2)
    named = [name for name, one in table.columns.items() if columns.are_names(one)]
    named = [_KUBERNETES_NAME] if _KUBERNETES_NAME in table.columns else named
    is_bulk = count > _MODERATE_ROWS and size > (
        job.budget * REPORT_BUDGET_FACTOR if named else job.budget // 2
    )
    share = (starts[-1] - top) / len(draft.lines)
    said = []
    if count >= _MIN_SUMMARISED_ROWS and (is_bulk or size > job.budget * REPORT_BUDGET_FACTOR):
        said.append(_summary(table, job))
    if is_bulk and named:
        said.append(summary.every_name(named[0], table.columns[named[0]], job, share, _spelled))
        is_bulk = bool(said[-1])
    if said := list(filter(None, said)):
        indent = " " * indent_of(draft.lines[starts[0]])
        page.rewrite(top, f"\n{indent}".join([draft.lines[top], *said]))
        draft.ranking.mark_summarised(starts[:-1])
    for row, (start, end) in enumerate(pairwise(starts)):
        if row in standings:
            draft.ranking.promote(start, *standings[row])
        elif is_bulk:
            page.spare(range(start, end), draft.ranking.default_label)
    _thin_columns(page, table, starts, job.budget)


def _spelled(text: str) -> str:
    return {"": "(absent)", "↓": "(long value)"}.get(text) or summary.quoted(text)


def _summary(table: Table, job: Job) -> str:
    """Of a very wide table, the fields that are said most briefly."""
    parts = [summary.by_field([field], _spelled) for field in table.columns.items()]
    room = min(_SUMMARY_CHARS, (job.max_chars or _SUMMARY_CHARS * 4) // 4)
    order = sorted(parts, key=len)
    fitting = set(order[: sum(total <= room for total in accumulate(map(len, order)))])
    text = "; ".join(part for part in parts if part in fitting)
    return text and f"[in all rows, shown or not: {text}]"


def _tokens(lines: list[str]) -> int:
    some = "\n".join(lines[:: len(lines) // _SAMPLE_LINES + 1])
    return (sum(map(len, lines)) + len(lines)) * tokens.estimate(some) // (len(some) + 1)


def _standings(
    page: Page, table: Table, starts: list[int], is_large: bool
) -> dict[int, sampling.Standing]:
    count, ranks = table.size, page.draft.ranking.ranks
    found: dict[int, sampling.Standing] = {}
    if is_large:
        found = sampling.telling_rows(list(table.columns.values()), count, sampling.TABLE_ENDS)
    notable = [
        row
        for cells in table.bulky.values()
        if len(cells) <= min(count * _RARE_SHARE, _MAX_RARE_ROWS)
        for row in cells
    ]
    # What is written under a row may have failures of its own.
    pairs = enumerate(pairwise(starts)) if table.bulky else ()
    notable += [row for row, (at, end) in pairs if max(ranks[at:end]) >= Rank.OUTLIER]
    for row, rank in (*dict.fromkeys(notable, Rank.NOTABLE).items(), *_failing(table).items()):
        if row not in found or rank > found[row][0]:
            found[row] = rank, 0
    return found


def _thin_columns(page: Page, table: Table, starts: list[int], budget: int) -> None:
    """Rows too wide to be shown all are clipped, once the columns that name them are in front."""
    draft = page.draft
    visible = [
        row for row, at in enumerate(starts[:-1]) if draft.ranking.ranks[at] is not Rank.SPARE
    ]
    costs = {name: _tokens([one[row] for row in visible]) for name, one in table.shown.items()}
    if sum(costs.values()) <= budget * REPORT_BUDGET_FACTOR:
        return
    order = sorted(costs, key=lambda header: (not re.match(_NAMING_KEY, header), costs[header]))
    marks = _CLIP_TOKENS * len(visible) * (2 if table.bulky else 1)
    room = max(budget * REPORT_BUDGET_FACTOR * 3 // 4 - marks, _ROW_TOKENS * len(visible))
    fitting = max(sum(spent <= room for spent in accumulate(map(costs.__getitem__, order))), 1)
    if sum(costs[header] for header in order[fitting:]) < 2 * marks:
        return
    indent = " " * indent_of(draft.lines[starts[0] - 1])
    page.rewrite(starts[0] - 1, indent + "|".join(order))
    rows = zip(pairwise(starts), table.rows(order), table.rows(order[:fitting]), strict=True)
    for (index, end), row, front in rows:
        page.rewrite(index, indent + row)
        if not draft.ranking.is_vital(index):
            draft.clip(index, ((0, len(indent + front) + 1),))
        if max(draft.ranking.ranks[index + 1 : end], default=Rank.SPARE) < Rank.OUTLIER:
            page.spare(range(index + 1, end), draft.ranking.default_label)


def _failing(table: Table) -> dict[int, Rank]:
    found: dict[int, list[str]] = {}
    for name, column in table.columns.items():
        texts = set(column)
        worded = _worded_failures(text for text in texts if not text[:1].isdigit() or " " in text)
        failing = _failing_values(name, texts, worded)
        for row, text in enumerate(column if failing else ()):
            if text in failing:
                # Messages that differ in a number are one failure, but status codes are not.
                kind = without_digits(text) if len(text) > len("404") else text
                found.setdefault(row, []).append(kind)
    seen: set[tuple[str, ...]] = set()
    ranks: dict[int, Rank] = {}
    # Where most rows fail, as in a linter's report, failing is no reason to overrun the budget.
    is_usual = len(found) * 2 > table.size
    for row in sorted(found):
        if tuple(found[row]) in seen:
            ranks[row] = Rank.CONTEXT if is_usual else Rank.REPEATED_FAILURE
        else:
            ranks[row] = Rank.NOTABLE if is_usual else Rank.FAILURE
        seen.add(tuple(found[row]))
    return ranks
