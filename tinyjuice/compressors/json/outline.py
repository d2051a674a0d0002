"""Writes a value as indented `key: value` lines, tables and blocks of text."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from tinyjuice.base import limits
from tinyjuice.base.json_spans import spelled
from tinyjuice.compressors.json import blobs, places, thinning, values
from tinyjuice.compressors.json.page import Page
from tinyjuice.compressors.json.places import Place
from tinyjuice.compressors.json.table import Table, tabulate
from tinyjuice.compressors.json.values import Object, Span, Value, inline, key_text
from tinyjuice.view.job import Job
from tinyjuice.view.ranking import Rank

_INLINE_CHARS = 100
# Long runs are broken into lines of about this length, which the renderer can cut between.
_LINE_CHARS = 400
_LONGEST_TEXT_LINE = 4000
# Any other long text in a row is an attachment, such as a file's source.
_PROSE_LABELS = frozenset(("body:", "text:", "message:", "comment:", "summary:", "rendered:"))
# The keys of a document say what it is, unless there are so many that it is a map.
_MAX_NAMED_KEYS = 150


class Spot:
    """Where a value is written, and where it came from."""

    __slots__ = ("depth", "parent", "place", "span")

    def __init__(self, depth: int, parent: int | None, span: Span, place: Place) -> None:
        if depth > limits.MAX_JSON_DEPTH:
            raise limits.LimitError(f"JSON nested more than {limits.MAX_JSON_DEPTH} deep")
        self.depth, self.parent, self.span, self.place = depth, parent, span, place


class Outline:
    def __init__(self, job: Job) -> None:
        self.page = Page()
        self._job = job
        self._rows_entered = 0
        # The lines that hold one value each, with its label and its text.
        self.leaves: list[tuple[int, str, str]] = []

    def value(self, label: str, value: Value, spot: Spot) -> None:
        """`label` is `key:`, `-` for an item, or empty for the document."""
        if isinstance(value, str):
            self._string(label, value, spot)
        elif (text := inline(value, _INLINE_CHARS)) is not None:
            self._leaf(label, text, spot)
        elif table := tabulate(value):
            self._table(label, table, spot)
        elif isinstance(value, Object):
            self._object(label, value, spot)
        elif isinstance(value, list):
            self._array(label, value, spot)

    def _add(self, text: str, spot: Spot) -> int:
        return self.page.add(text, spot.depth, spot.parent, spot.span, spot.place)

    def _open(self, label: str, spot: Spot, count: str = "") -> tuple[int, int | None]:
        """Write the line that others go under. Returns their depth and their parent."""
        if not (label or count):
            return spot.depth, spot.parent
        index = self._add(f"{label} {count}".strip(), spot)
        if count:
            self.page.lists.add(index)
        if not label:
            self.page.draft.ranking.promote(index, Rank.TOTALS)
        return spot.depth + bool(label), index

    def _leaf(self, label: str, text: str, spot: Spot) -> None:
        self.leaves.append((self._add(f"{label} {text}" if label else text, spot), label, text))

    def _object(self, label: str, found: Object, spot: Spot) -> None:
        depth, parent = self._open(label, spot)
        draft, is_unique = self.page.draft, len(set(found.keys)) == len(found.keys)
        first_leaf = len(self.leaves)
        for position, key, inner in found.members():
            place, index = places.member(spot.place, found, position, is_unique), len(draft.lines)
            span = found.member_span(position) or spot.span
            self.value(f"{key_text(key)}:", inner, Spot(depth, parent, span, place))
            if key in ("kind", "metadata") and _is_kubernetes(found):
                thinning.keep_name(self.page, range(index, len(draft.lines)))
            elif not label and len(found.keys) <= _MAX_NAMED_KEYS:
                draft.ranking.promote(index, Rank.CONTEXT, len(draft.lines[index]))
        if len(found.keys) > _MAX_NAMED_KEYS:
            own = [
                leaf
                for leaf in self.leaves[first_leaf:]
                if draft.ranking.parents.get(leaf[0]) == parent
            ]
            lines, texts = [index for index, _, _ in own], [text for _, _, text in own]
            if len(own) > _MAX_NAMED_KEYS:
                self.page.thinners.append(
                    partial(thinning.thin_values, self.page, None, lines, texts)
                )

    def _array(self, label: str, items: list[Value], spot: Spot) -> None:
        depth, parent = self._open(label, spot, f"[{len(items)} items]" if items[1:] else "")
        if any(isinstance(item, list | Object) or _is_long(item) for item in items):
            for position, item in enumerate(items):
                span = item.span if isinstance(item, Object) else spot.span
                self.value("-", item, Spot(depth, parent, span, places.item(spot.place, position)))
            return
        texts, span = list(map(values.scalar, items)), spot.span
        # The line of the opening bracket, if each item has a line of its own after it.
        above = span[0] if span and span[1] - span[0] == len(items) + 1 else None
        start = width = 0
        written: list[int] = []
        for stop, text in enumerate(texts, 1):
            width += len(text) + 1
            if width > _LINE_CHARS or stop == len(items):
                lines = (above + start + 1, above + stop) if above else span
                place = places.part(spot.place, start, stop)
                self._leaf("", ",".join(texts[start:stop]), Spot(depth, parent, lines, place))
                written += [self.leaves[-1][0]] * (stop - start)
                start, width = stop, 0
        if len(set(written)) > 2:
            self.page.thinners.append(
                partial(thinning.thin_values, self.page, parent, written, texts)
            )

    def _string(self, label: str, text: str, spot: Spot) -> None:
        if len(text) > _INLINE_CHARS and text.lstrip()[:1] in ("[", "{"):
            # Tool servers often send their JSON as a string inside JSON.
            documents, end = values.parse(text, locate=False)
            if documents and not text[end:].strip():
                held = documents[0] if len(documents) == 1 else documents
                self.value(f"{label} [JSON in a string]", held, spot)
                return
        pieces = list(_pieces(text)) if len(text) > _INLINE_CHARS else []
        if len(pieces) < 3:
            self._leaf(label, values.bare(text), spot)
            return
        parent = self._add(f"{label} {'|' if _is_text(text) else '>'}", spot)
        self.page.lists.add(parent)
        for line, start, stop in pieces:
            self.page.add(
                line, spot.depth + 1, parent, spot.span, places.part(spot.place, start, stop)
            )
        is_attached = self._rows_entered > 0 and label.lower() not in _PROSE_LABELS
        lines = range(parent + 1, parent + 1 + len(pieces))
        self.page.thinners.append(partial(thinning.thin_text, self.page, lines, is_attached))

    def _table(self, label: str, table: Table, spot: Spot) -> None:
        page = self.page
        depth, parent = self._open(label, spot, f"[{len(table.objects)} rows]")
        top = len(page.draft.lines) - 1
        preamble = [f"[every row] {'; '.join(table.constants)}"] if table.constants else []
        for line in (*preamble, *table.lookup, *["|".join(table.shown)][: len(table.shown)]):
            # No row can be read without these, so each is the parent of the next.
            parent = page.add(line, depth, parent, spot.span, spot.place)
            page.lists.add(parent)
        page.tables.add(len(page.draft.lines) - 1)
        starts: list[int] = []

        def place_of(index: int) -> Place:
            return table.place(spot.place, bisect_left(starts, index))

        self._rows_entered += 1
        for row, text in enumerate(table.rows(table.shown)):
            span = table.objects[row].span or spot.span
            starts.append(page.add(text, depth, parent, span, place_of))
            under = table.under(row, place_of(starts[-1])) if table.bulky else ()
            for name, value, lines, inner in under:
                index = len(page.draft.lines)
                self.value(f"{name}:", value, Spot(depth + 1, starts[-1], lines or span, inner))
                if name == "metadata" and _is_kubernetes(table.objects[row]):
                    thinning.keep_name(page, range(index, len(page.draft.lines)))
        self._rows_entered -= 1
        starts.append(len(page.draft.lines))
        # The cells are all that thinning needs, and the objects are most of the memory.
        table.objects = []
        page.thinners.append(partial(thinning.thin_table, page, table, top, starts, self._job))


def _is_kubernetes(found: Object) -> bool:
    return "apiVersion" in found.keys and "metadata" in found.keys


def _is_long(item: Value) -> bool:
    return isinstance(item, str) and len(item) > _INLINE_CHARS


def _is_text(text: str) -> bool:
    """Whether it has lines that can be written as they are. Base64 in lines is one piece."""
    is_printable = text.replace("\r\n", "").replace("\n", "").replace("\t", "").isprintable()
    in_blobs = (text[start:stop] for start, stop in blobs.spans(text))
    return text.count("\n") > 1 and is_printable and not any("\n" in blob for blob in in_blobs)


def _pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """A long string's lines, each with the characters that it stands for."""
    start = 0
    if _is_text(text):
        for line in text.split("\n"):
            # The empty line after a last line feed takes that line feed, so no slice is empty.
            yield line.removesuffix("\r"), min(start, len(text) - 1), start + len(line) + 1
            start += len(line) + 1
    elif len(text) > _LONGEST_TEXT_LINE:
        unbroken = blobs.spans(text)[::-1]
        while start < len(text):
            stop = start + _LINE_CHARS
            if stop < len(text):
                stop = text.rfind(" ", start + _LINE_CHARS // 2, stop) + 1 or _word_end(text, stop)
            while unbroken and unbroken[-1][0] <= stop:
                stop = max(stop, unbroken.pop()[1])
            yield (
                spelled(text[start:stop])[start > 0 : None if stop >= len(text) else -1],
                start,
                stop,
            )
            start = stop


def _word_end(text: str, at: int) -> int:
    while at < len(text) and text[at].isalnum():
        at += 1
    return at
