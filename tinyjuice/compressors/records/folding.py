"""Records without loss: what they share is said once, and each row keeps its own values."""

import re
from collections.abc import Iterator
from itertools import groupby

from tinyjuice.compressors.records import tables
from tinyjuice.compressors.records.blocks import Blocks
from tinyjuice.compressors.records.columns import Column
from tinyjuice.compressors.records.tables import Table
from tinyjuice.compressors.records.templates import Template
from tinyjuice.view import markers, tokens
from tinyjuice.view.draft import Draft

MIN_RUN = 8
# The share of tokens that a fold must save. A template's bare values are harder to read than a
# table without padding, so they must save more.
_MIN_TABLE_SAVING, _MIN_TEMPLATE_SAVING = 0.12, 0.25
_MIN_SAVED_TOKENS = 60
_SAMPLE_ROWS = 200
# A reader cannot match more values than this to their numbered places.
_MAX_PLACES = 6
_QUOTATION = r"""(?<![\w'"])(?:"[^"]*"|'[^']*')(?![\w'"])"""


class Run:
    """Lines of one template that follow each other, and how they would be written."""

    def __init__(self, template: Template) -> None:
        self.lines = template.lines
        self._heading = markers.values_for(template.with_places())
        self._rows = list(map(" ".join, zip(*template.columns, strict=True)))
        self._is_readable = len(template.columns) <= _MAX_PLACES and not any(
            " " in value for column in template.columns[:-1] for value in column
        )

    def saving(self, texts: list[str]) -> int:
        """The tokens that folding this run saves, or 0 if that is too few to justify it."""
        old = [texts[index] for index in self.lines]
        if not self._rows:
            return _saving(old, old[:1], _MIN_TEMPLATE_SAVING)
        if not (self._is_readable and _keeps_quotations(old, self._rows)):
            return 0
        return _saving(old, [self._heading, *self._rows, ""], _MIN_TEMPLATE_SAVING)

    def write(self, draft: Draft) -> None:
        first, *others = self.lines
        if not self._rows:
            draft.restate(first, f"{draft.shown[first]} [{len(self.lines)} times in a row]")
            for index in others:
                draft.fold(index, first)
        for index, row in zip(self.lines, self._rows, strict=False):
            draft.restate(index, row)
            draft.head([index], self._heading)


def runs(draft: Draft, texts: list[str], lines: list[int]) -> Iterator[Run]:
    """Runs of adjacent lines with equal spacing. A failure or another indent ends a run."""
    plain = [at for at in lines if not draft.ranking.is_vital(at)]
    for _, pairs in groupby(enumerate(plain), lambda pair: pair[1] - pair[0]):
        adjacent = [index for _, index in pairs]
        if len(adjacent) >= MIN_RUN:
            for _, alike in groupby(adjacent, lambda at: re.sub(r"\S+", "x", texts[at])):
                if len(run := list(alike)) >= MIN_RUN:
                    yield Run(Template(texts, run))


def fold_table(draft: Draft, texts: list[str], table: Table) -> bool:
    """Whether the columns that never vary were moved to a legend, along with the padding."""
    if table.header is None or tables.has_tree(texts, table):
        return False
    legend, header, rows = _written(table.names, table.columns, table.delimiter)
    borders = tables.borders(texts, table)
    old = texts[table.rows.start : table.rows.stop]
    step = len(rows) // _SAMPLE_ROWS + 1
    before = [*old[::step], *(texts[at] for at in (table.header, *borders))]
    is_worth_it = _saving(
        before,
        [legend, header, *rows[::step]],
        _MIN_TABLE_SAVING,
        min(len(rows), _MIN_SAVED_TOKENS),
    )
    if not (is_worth_it and _keeps_quotations([texts[table.header], *old], [header, *rows])):
        return False
    draft.restate(table.header, header)
    for index, row in zip(table.rows, rows, strict=True):
        draft.restate(index, row)
    for index in borders:
        if texts[index].strip("-=+|: ─━═│┌┬┐├┼┤└┴┘╭╮╰╯"):
            continue
        draft.drop(index)
    if legend:
        draft.preface(table.header, legend)
    return True


def fold_blocks(draft: Draft, texts: list[str], blocks: Blocks) -> None:
    """Blocks of one kind that follow each other become the rows of a table."""
    if not blocks.is_flat or 0 not in blocks.offsets:
        return
    spans, start = blocks.spans, 0
    for stop, span in enumerate(spans, 1):
        has_failure = any(map(draft.ranking.is_vital, span))
        if has_failure or stop == len(spans) or any(draft.lines[span.stop : spans[stop].start]):
            part = slice(start, stop - has_failure)
            if len(spans[part]) >= MIN_RUN:
                fields = [column[part] for column in blocks.columns]
                _fold_spans(draft, texts, spans[part], _written(blocks.names, fields, "|"))
            start = stop


def _fold_spans(
    draft: Draft, texts: list[str], spans: list[range], written: tuple[str, str, list[str]]
) -> None:
    legend, header, rows = written
    heading = "\n".join(filter(None, ["[a row for each block of keys]", legend, header]))
    old = ["\n".join(texts[span.start : span.stop]) for span in spans]
    if not (_saving(old, [heading, *rows], _MIN_TEMPLATE_SAVING) and _keeps_quotations(old, rows)):
        return
    for index in range(spans[0].start, spans[-1].stop):
        if not draft.lines[index]:
            draft.drop(index)
    for span, row in zip(spans, rows, strict=True):
        draft.restate(span.start, row)
        draft.head([span.start], heading)
        for index in span[1:]:
            draft.fold(index, span.start)


def _written(names: list[str], fields: list[Column], delimiter: str) -> tuple[str, str, list[str]]:
    """The legend of the constant columns, the header, and the rows."""
    # The first column says what a row is, so it stays.
    constant = [at for at, column in enumerate(fields) if at and _is_constant(names[at], column)]
    legend = "; ".join(f"{names[at]}: {fields[at][0] or '(empty)'}" for at in constant)
    kept = [at for at in range(len(fields)) if at not in constant]
    separator = _separator([names[at] for at in kept], [fields[at] for at in kept], delimiter)
    header = separator.join(names[at] for at in kept)
    rows = list(map(separator.join, zip(*(fields[at] for at in kept), strict=True)))
    return legend and f"[all {len(rows)} rows have {legend}]", header, rows


def _is_constant(name: str, column: Column) -> bool:
    is_long = len(column) >= MIN_RUN
    return (
        bool(name) and is_long and column.count(column[0]) == len(column) and "; " not in column[0]
    )


def _separator(names: list[str], columns: list[Column], delimiter: str) -> str:
    """The cheapest separator that occurs within no cell."""
    if delimiter and delimiter in ",;\t":
        return delimiter
    fields = [[name, *column] for name, column in zip(names, columns, strict=True)]
    inner = ["\n".join(column) for column in fields[:-1]]
    if not delimiter and all(map(all, fields[:-1])):
        return "\t" if any(" " in text for text in inner) else " "
    return "\t" if any("|" in text for text in (*inner, *fields[-1])) else "|"


def _saving(
    old: list[str], new: list[str], least_share: float, least: int = _MIN_SAVED_TOKENS
) -> int:
    before = _tokens(old)
    saved = before - _tokens(new)
    return saved if saved >= max(before * least_share, least) else 0


def _tokens(lines: list[str]) -> int:
    text = "\n".join(lines)
    return tokens.estimate(text) + tokens.padding(text)


def _keeps_quotations(old: list[str], new: list[str]) -> bool:
    """Whether every quoted run of spaces is unchanged. It may be what the agent is debugging."""
    for before, after in zip(old, new, strict=True):
        if ('"' in before or "'" in before) and ("  " in before or "\t" in before):
            for quotation in re.findall(_QUOTATION, before):
                if ("  " in quotation or "\t" in quotation) and quotation not in after:
                    return False
    return True
