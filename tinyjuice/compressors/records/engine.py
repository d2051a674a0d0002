"""Finds the records among a draft's lines, and folds or thins them."""

from collections.abc import Iterable, Sequence
from itertools import compress, filterfalse

from tinyjuice.compressors.records import blocks, columns, counters, folding, tables, templates
from tinyjuice.compressors.records.blocks import Blocks
from tinyjuice.compressors.records.columns import Column
from tinyjuice.compressors.records.tables import Table
from tinyjuice.compressors.records.templates import Template
from tinyjuice.compressors.records.thinning import MIN_BULK, Thinning
from tinyjuice.view import finish
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

# A draft that is this many times its budget is summarised without trying to fold it first.
_HOPELESS = 8
_HUNDREDS = 200
# So many blocks with the same keys are better summarised than compared.
_MANY_BLOCKS = 100
_PADDING = " " * 8


def run(draft: Draft, job: Job, indexes: Iterable[int]) -> int:
    """Returns how many lines are records."""
    texts = _texts(draft, job, indexes)
    rest = texts.copy()
    found_tables = list(tables.find(texts))
    is_long = _excess(draft, job) > 1
    folded = [folding.fold_table(draft, texts, table) for table in found_tables]
    for table in found_tables:
        _take(rest, range(table.top, table.rows.stop))
    found_blocks = list(blocks.find(rest))
    if _fold_variants(draft, job, rest, found_blocks):
        found_blocks = []
    for kind in found_blocks:
        for span in kind.spans:
            _take(rest, span)
    groups = templates.groups(rest, folding.MIN_RUN)
    for lines in groups:
        for index in lines:
            rest[index] = ""
    if not job.reading.picks_lines:
        groups = [counters.hide_runs(draft, texts, lines) for lines in groups]
    others = list(compress(range(len(rest)), rest))
    count = len(texts) - texts.count("") - len(others)
    if (
        is_long
        and draft.ranking.budget
        and _is_mostly_bulk(draft, job, texts, found_tables, groups)
    ):
        draft.ranking.budget = min(draft.ranking.budget, job.budget)

    excess = _excess(draft, job)
    if excess <= _HOPELESS:
        roll_back = draft.checkpoint()
        for kind in found_blocks:
            folding.fold_blocks(draft, texts, kind)
        for lines in groups:
            for run in folding.runs(draft, texts, lines):
                if run.saving(texts):
                    run.write(draft)
        if _excess(draft, job) <= 1:
            return count
        # Folding was not enough. Undo it: the few rows that survive the cut read better whole.
        roll_back()

    thinning = Thinning(draft, job, texts, others)
    for table, is_folded in zip(found_tables, folded, strict=True):
        thinning.table(table, is_folded)
    for kind in sorted(found_blocks, key=lambda kind: -len(kind.spans)):
        thinning.blocks(kind)
    for lines in groups:
        if len(lines) >= MIN_BULK:
            thinning.template(lines)
    return count


def _fold_variants(draft: Draft, job: Job, rest: list[str], found: list[Blocks]) -> bool:
    """Fold long records that would not make the rows of one table, and take them from `rest`."""
    is_table = any(
        (kind.is_flat or len(kind.spans) >= _MANY_BLOCKS)
        and len(kind.spans) * len(kind.spans[0]) * 2 > len(rest)
        for kind in found
    )
    if is_table or job.reading.asks_for_order or not finish.may_be_cut(job, job.budget):
        return False
    from tinyjuice.compressors.records import variants

    spans = variants.find(rest, draft.lines)
    room = min(draft.ranking.budget or job.budget, (job.max_chars or len(job.text)) // 3)
    if not (spans and variants.fold(draft, rest, spans, room)):
        return False
    _take(rest, range(spans[0].start, len(rest)))
    return True


def _texts(draft: Draft, job: Job, indexes: Iterable[int]) -> list[str]:
    """The text of each line that is free to be a record, and "" for every other."""
    texts = [""] * len(draft.lines)
    taken = {
        *draft.folded_into.values(),
        *draft.hidden,
        *draft.clips,
        *draft.headings,
        *job.literal,
    }
    for index in filterfalse(taken.__contains__, indexes):
        text = draft.shown[index]
        if text and "\n" not in text and not text.isspace():
            # PowerShell pads each line to the console's width.
            if text[-1] == " " and text.endswith(_PADDING):
                draft.restate(index, text.rstrip())
            texts[index] = text
    return texts


def _is_mostly_bulk(
    draft: Draft, job: Job, texts: list[str], found: list[Table], groups: list[list[int]]
) -> bool:
    """Whether the output is hundreds of unnamed records. These get one budget, not two."""
    kinds: list[tuple[Sequence[int], list[Column]]] = [(one.rows, one.columns) for one in found]
    for lines in (lines for lines in groups if len(lines) >= _HUNDREDS):
        kinds.append((lines, Template(texts, lines[:: len(lines) // _HUNDREDS]).columns))
    in_bulk = sum(
        sum(map(len, filter(None, map(draft.shown.__getitem__, rows))))
        for rows, fields in kinds
        if len(rows) >= _HUNDREDS
        and not (any(map(columns.are_names, fields)) or any(map(columns.are_subjects, fields[:1])))
    )
    return in_bulk > 0 and sum(map(len, filter(None, draft.shown))) - in_bulk <= job.budget


def _take(texts: list[str], span: range) -> None:
    texts[span.start : span.stop] = [""] * len(span)


def _excess(draft: Draft, job: Job) -> float:
    """The draft's size as a multiple of the size at which it will be cut."""
    chars, size = finish.measure(draft)
    over_budget = size / draft.ranking.budget if draft.ranking.budget else 0
    if over_budget > 1 and not finish.may_cut(draft, job):
        over_budget = 0
    return max(over_budget, chars / job.max_chars if job.max_chars else 0)
