"""Writes a value as indented `key: value` lines, tables and blocks of text."""

from functools import partial

from tinyjuice import limits
from tinyjuice.compressors.json import sampling, values
from tinyjuice.compressors.json.page import Page
from tinyjuice.compressors.json.table import Table, tabulate
from tinyjuice.compressors.json.values import Object, Span, Value, inline, key_text
from tinyjuice.view.draft import Rank

_INLINE_CHARS = 100
# Long runs are broken into lines of about this length, which the renderer can cut between.
_LINE_CHARS = 400
_LONGEST_TEXT_LINE = 4000
# Any other long text in a row is an attachment, such as a file's source.
_PROSE_LABELS = frozenset(("body:", "text:", "message:", "comment:", "summary:", "rendered:"))


class Outline:
    def __init__(self, budget: int) -> None:
        self.page = Page()
        self._budget = budget
        self._rows_entered = 0

    def value(self, label: str, value: Value, depth: int, span: Span) -> None:
        """`label` is `key:`, `-` for an item, or empty for the document."""
        if depth > limits.MAX_JSON_DEPTH:
            raise limits.LimitError(f"JSON nested more than {limits.MAX_JSON_DEPTH} deep")
        if isinstance(value, str):
            self._string(label, value, depth, span)
        elif (text := inline(value, _INLINE_CHARS)) is not None:
            self._leaf(label, text, depth, span)
        elif table := tabulate(value):
            self._table(label, table, depth, span)
        elif isinstance(value, Object):
            depth = self._open(label, depth, span)
            for (key, inner), lines in zip(value.members, value.member_spans(), strict=True):
                self.value(f"{key_text(key)}:", inner, depth, lines)
        elif isinstance(value, list):
            self._array(label, value, depth, span)

    def _open(self, label: str, depth: int, span: Span, count: str = "") -> int:
        """Write the line that others go under, and return their depth."""
        if label:
            self.page.add(f"{label} {count}".rstrip(), depth, span and (span[0], span[0]))
        elif count:
            self.page.keep(self.page.add(count, depth, None), Rank.TOTALS)
        return depth + bool(label)

    def _leaf(self, label: str, text: str, depth: int, span: Span) -> None:
        index = self.page.add(f"{label} {text}".lstrip(), depth, span)
        self.page.thinners.append(partial(sampling.rank_leaf, self.page, index, label, text))

    def _array(self, label: str, items: list[Value], depth: int, span: Span) -> None:
        depth = self._open(label, depth, span, f"[{len(items)} items]" if items[1:] else "")
        if any(isinstance(item, list | Object) or _is_long(item) for item in items):
            for item in items:
                self.value("-", item, depth, item.span if isinstance(item, Object) else None)
            return
        run: list[str] = []
        width = 0
        # The line of the opening bracket, if each item has a line of its own after it.
        above = span[0] if span and span[1] - span[0] == len(items) + 1 else None
        for position, item in enumerate(items, 1):
            run.append(values.scalar(item))
            width += len(run[-1]) + 1
            if width > _LINE_CHARS or position == len(items):
                lines = (above + position - len(run) + 1, above + position) if above else None
                self._leaf("", ",".join(run), depth, lines)
                run, width = [], 0

    def _string(self, label: str, text: str, depth: int, span: Span) -> None:
        if len(text) > _INLINE_CHARS and text[0] in "[{" and text.rstrip()[-1] in "]}":
            # Tool servers often send their JSON as a string inside JSON.
            documents, end = values.parse(text, locate=False)
            if len(documents) == 1 and not text[end:].strip():
                self.value(f"{label} [JSON in a string]", documents[0], depth, span)
                return
        lines = text.replace("\r\n", "\n").split("\n")
        is_text = "".join(lines).replace("\t", "").isprintable()
        if len(text) > _LONGEST_TEXT_LINE and (len(lines) == 1 or not is_text):
            sign, lines = ">", _wrapped(values.quote(text))
        elif len(text) > _INLINE_CHARS and len(lines) > 2 and is_text:
            sign = "|"
        else:
            self._leaf(label, values.bare(text), depth, span)
            return
        self.page.add(f"{label} {sign}", depth, span)
        indexes = [self.page.add(line, depth + 1, span) for line in lines]
        is_attached = self._rows_entered > 0 and label.lower() not in _PROSE_LABELS
        self.page.thinners.append(partial(sampling.thin_text, self.page, indexes, is_attached))

    def _table(self, label: str, table: Table, depth: int, span: Span) -> None:
        page = self.page
        depth = self._open(label, depth, span, f"[{len(table.spans)} rows]")
        start = len(page.lines)
        if table.constants:
            page.add(f"[every row] {'; '.join(table.constants)}", depth, None)
        for line in table.lookup:
            page.add(line, depth, None)
        if table.shown:
            page.add("|".join(table.shown), depth, None)
        preamble = range(start, len(page.lines))
        indexes = []
        self._rows_entered += 1
        for position, row in enumerate(table.rows(table.shown)):
            indexes.append(page.add(row, depth, whole := table.spans[position]))
            for name, lines in table.places[position] if table.bulky else ():
                if position in table.bulky.get(name, ()):
                    self.value(f"{name}:", table.bulky[name][position], depth + 1, lines)
            # A gap that starts with this row must reach its end, whichever key came last.
            page.origins[-1] = whole and ((page.origins[-1] or whole)[0], whole[1])
        self._rows_entered -= 1
        indexes.append(len(page.lines))

        def thin() -> None:
            sampling.thin_rows(page, table, indexes, self._budget)
            sampling.thin_columns(page, table, indexes, self._budget)
            # No row can be read without these.
            top = max(Rank.CONTEXT, *page.ranks[start : indexes[-1]])
            for index in preamble:
                page.keep(index, top)

        page.thinners.append(thin)


def _is_long(item: Value) -> bool:
    return isinstance(item, str) and len(item) > _INLINE_CHARS


def _wrapped(text: str) -> list[str]:
    lines, start = [], 0
    while start < len(text):
        end = start + _LINE_CHARS
        if end < len(text):
            end = text.rfind(" ", start + _LINE_CHARS // 2, end) + 1 or end
        lines.append(text[start:end])
        start = end
    return lines
