"""JSON and JSON Lines as an outline, with arrays of objects as tables."""

import re
from itertools import islice

from tinyjuice.base import limits
from tinyjuice.base.text import strip_colour
from tinyjuice.base.types import ContentKind
from tinyjuice.compressors.json import bookkeeping, thinning, values
from tinyjuice.compressors.json.outline import Outline, Spot
from tinyjuice.compressors.json.page import Page
from tinyjuice.compressors.json.values import Object, Value
from tinyjuice.view import failures, finish, tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.ranking import Rank

ORDER = 40
KINDS = (ContentKind.JSON,)

_LEVEL_KEYS = frozenset(("level", "levelname", "lvl", "severity", "log.level", "@level", "@l"))
_MESSAGE_KEYS = frozenset(("message", "msg", "event", "@message", "@m", "@mt"))
_SAMPLE_ROWS = 50
# Warnings, response headers and notices may come before or after the JSON, up to this many lines.
_MAX_OTHER_LINES = 40
_OPENING = r'(?m)\A\s*+([\[{])|^(?:\[\s*+)?\{\s*+"'
_OPENINGS_TRIED = 3
_MOST_CHARS_PER_TOKEN = 6


def compress(job: Job) -> Draft | None:
    if max(map(len, job.lines), default=0) > limits.MAX_DOCUMENT_LINE_CHARS:
        raise limits.LimitError(f"a JSON line of over {limits.MAX_DOCUMENT_LINE_CHARS} characters")
    text = strip_colour(job.text).removeprefix("\ufeff")
    found = _find(text)
    if found is None or _is_log(found[0]):
        return None
    documents, start, end = found
    root = documents[0] if len(documents) == 1 else documents
    left_out = bookkeeping.leave_out(root, job)
    outline = Outline(job)
    page, draft = outline.page, outline.page.draft
    if before := text[:start].rstrip():
        _add_other_lines(page, before, 1)
    last = text.count("\n", 0, end) + 1
    span = (text.count("\n", 0, start) + 1, last) if last > 1 else None
    outline.value("", root, Spot(0, None, span, ()))
    del found, documents, root
    if after := text[end:].rstrip():
        _add_other_lines(page, after, last)
    for name in left_out:
        draft.leave_out(name)
    draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    chars, size = finish.measure(draft)
    if size > job.budget or chars > (job.max_chars or chars):
        _thin_out(outline, job)
    return draft


def _thin_out(outline: Outline, job: Job) -> None:
    page, draft = outline.page, outline.page.draft
    thinning.rank_leaves(page, outline.leaves)
    for thinner in page.thinners:
        thinner()
    # They hold the whole document, which is no longer needed.
    page.thinners.clear()
    page.share_out(job.budget * REPORT_BUDGET_FACTOR * _MOST_CHARS_PER_TOKEN)
    # Bulk goes at the budget. What is left is all distinct, so cutting that waits longer.
    rest = (line for line, rank in zip(draft.lines, draft.ranking.ranks, strict=True) if rank)
    if tokens.estimate("\n".join(islice(rest, job.budget))) <= job.budget:
        draft.ranking.budget = job.budget


def _find(text: str) -> tuple[list[Value], int, int] | None:
    """The documents that make up most of `text`, with where they start and end."""
    for opening in islice(re.finditer(_OPENING, text), _OPENINGS_TRIED):
        start = max(opening.start(), opening.start(1))
        documents, end = values.parse(text, start)
        others = text.count("\n", 0, start) + text.count("\n", end)
        # What goes on like this was only a part of some larger document.
        is_part = text[end:].lstrip().startswith((",", "]", "}"))
        if (end - start) * 2 > len(text) and others <= _MAX_OTHER_LINES and not is_part:
            return documents, start, end
    return None


def _add_other_lines(page: Page, text: str, first: int) -> None:
    for number, line in enumerate(text.split("\n"), first):
        index = page.add(line.rstrip(), 0, None, (number, number), None)
        page.draft.ranking.promote(
            index, Rank.FAILURE if failures.is_failure(line) else Rank.NOTABLE
        )


def _is_log(documents: list[Value]) -> bool:
    sample = documents[:_SAMPLE_ROWS]
    rows = [{key.lower() for key in row.keys if key} for row in sample if isinstance(row, Object)]
    records = sum(1 for keys in rows if keys & _LEVEL_KEYS and keys & _MESSAGE_KEYS)
    return len(sample) > 1 and records * 2 > len(sample)
