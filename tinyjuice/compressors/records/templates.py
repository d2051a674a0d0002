"""Lines that are one sentence with other values each time, as those of a log are."""

import os
from collections.abc import Iterable, Iterator
from operator import itemgetter

from tinyjuice.base.text import zeroed
from tinyjuice.compressors.records import columns, summary
from tinyjuice.compressors.records.columns import Column
from tinyjuice.view.structure import TITLE_STARTS

_MAX_LINE_CHARS = 2_000
_MAX_WORDS = 80
# A place that takes this many different words holds a name, such as a user's.
_MIN_NAMES = 12
_VALUE = "*"
# Lines that differ only in numbers and ids have one form, which is worked out once.
_HEX_TO_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_REMEMBERED_SHAPES = 20_000
# Such lines are titles, or pieces of a diff, of code or of markup.
_NO_RECORD_STARTS = (*TITLE_STARTS, "+", "}", ")", "<")
_BEFORE_A_VALUE, _AFTER_A_VALUE = "=\"'([", "\"',;:)]}"

# A line's words, with `_VALUE` for those that are surely values.
_Form = tuple[str, ...]
# A form, and the lines that have it.
_Alike = tuple[_Form, list[int]]


class Template:
    """Some lines as the text that they share, and a column for each word that varies."""

    def __init__(self, texts: list[str], lines: list[int]) -> None:
        self.lines = lines
        self.columns: list[Column] = []
        # One more than there are columns: what stands before, between and after the values.
        self._between = [""]
        for column in _columns(list(map(texts.__getitem__, lines))):
            if not columns.varies(column):
                self._between[-1] += f"{column[0]} "
                continue
            before, after = _shared_ends(column)
            if before or after:
                inner = {one: one[len(before) : len(one) - len(after)] for one in set(column)}
                column = list(map(inner.__getitem__, column))
            self.columns.append(column)
            self._between[-1] += before
            self._between.append(f"{after} ")

    def with_places(self) -> str:
        """`took <1> ms for id=<2>`"""
        return self._filled(f"<{place + 1}>" for place in range(len(self.columns)))

    def with_summaries(self) -> str:
        """`took <5 to 59> ms status=<200 ×1998, 502 ×1>`"""
        return self._filled(f"<{summary.describe(column)}>" for column in self.columns)

    def _filled(self, values: Iterable[str]) -> str:
        pairs = zip(self._between, (*values, ""), strict=True)
        return "".join(text + value for text, value in pairs).rstrip()


def groups(texts: list[str], least: int) -> list[list[int]]:
    """The lines of each template that has at least `least` of them, the commonest first."""
    by_form: dict[_Form, list[int]] = {}
    by_shape: dict[bytes, list[int]] = {}
    masks: dict[str, str] = {}
    for index, text in enumerate(texts):
        if not 0 < len(text) <= _MAX_LINE_CHARS:
            continue
        rough = text.encode("utf-8", "surrogatepass").translate(_HEX_TO_ZEROS)
        if (lines := by_shape.get(rough)) is None:
            shape = zeroed(text)
            if len(by_shape) > _REMEMBERED_SHAPES:
                by_shape.clear()
                masks.clear()
            form = tuple([masks.get(word) or _mask(word, masks) for word in _words(shape)])
            is_record = len(form) <= _MAX_WORDS and not shape.lstrip().startswith(_NO_RECORD_STARTS)
            lines = by_shape[rough] = by_form.setdefault(form if is_record else (), [])
        lines.append(index)
    by_length: dict[int, list[_Alike]] = {}
    for form, lines in by_form.items():
        if form:
            by_length.setdefault(len(form), []).append((form, lines))
    found = [lines for forms in by_length.values() for lines in _split(forms, least)]
    return sorted(found, key=len, reverse=True)


def _columns(texts: list[str]) -> list[Column]:
    is_plain = "{" not in map(itemgetter(0), texts) and '"' not in map(itemgetter(-1), texts)
    return columns.transposed(map(str.split if is_plain else _words, texts))


def _words(text: str) -> list[str]:
    if text[0] == "{":
        return text.replace(',"', ', "').split()
    if text[-1] == '"':
        # An access log ends with the browser's name, which has any number of words.
        start, gap, browser = text.rpartition('" "')
        if gap:
            return [*f'{start}"'.split(), f'"{browser}']
    return text.split()


def _mask(word: str, masks: dict[str, str]) -> str:
    key, sign, value = word.partition("=" if "=" in word else '":')
    if "0" in key or "/" in key or "\\" in key:
        masks[word] = _VALUE
    else:
        masks[word] = f"{key}{sign}{_VALUE}" if value else word
    return masks[word]


def _split(forms: list[_Alike], least: int) -> Iterator[list[int]]:
    """Split forms of equal length by their differing words, until each group is one message."""
    size = _size(forms)
    if size < least:
        return
    places = [set(words) for words in zip(*map(itemgetter(0), forms), strict=True)]
    varying = [at for at, words in enumerate(places) if len(words) > 1]
    # Keys differ between messages, never within one.
    keyed = [at for at in varying if any(one[-1] in ":*" and one[1:] for one in places[at])]
    worded = [at for at in varying if len(places[at] - {_VALUE}) > 1]
    shared = sum(1 if _VALUE not in words else 0.5 for words in places if len(words) == 1)
    is_one = not varying or (not keyed and shared >= max(len(worded) * 2, len(varying), 1) - 1)
    has_only_names = not keyed and all(len(places[at]) >= _MIN_NAMES for at in worded)
    is_one = is_one or (has_only_names and shared * 3 >= len(places))
    is_one = is_one and (not worded or shared >= 1)
    parts: dict[str, list[_Alike]] = {}
    for at in sorted(varying, key=lambda at: len(places[at])):
        if is_one and len(places[at]) < _MIN_NAMES:
            continue
        parts = {}
        for alike in forms:
            parts.setdefault(alike[0][at], []).append(alike)
        sizes = (_size(part) for word, part in parts.items() if word != _VALUE)
        # If one word fills most of a place, the rare words there mark other messages.
        if not is_one or max(sizes) * 2 > size:
            for part in parts.values():
                yield from _split(part, least)
            return
    yield sorted(index for _, lines in forms for index in lines)


def _size(forms: list[_Alike]) -> int:
    return sum(map(len, map(itemgetter(1), forms)))


def _shared_ends(column: Column) -> tuple[str, str]:
    """The key or the bracket that all values start with, and the punctuation that ends them."""
    some = column[0]
    if not any(map(some.__contains__, _BEFORE_A_VALUE)) and some[-1] not in _AFTER_A_VALUE:
        return "", ""
    values = set(column)
    start = os.path.commonprefix([*values])  # noqa: RUF071 - cut back to a sign below
    cut = max(map(start.rfind, _BEFORE_A_VALUE)) + 1
    cut += start[cut - 1 : cut + 1] == '":'
    after = some[max(len(some.rstrip(_AFTER_A_VALUE)), cut) :]
    while after and not all(one.endswith(after, cut) for one in values):
        after = after[1:]
    if min(map(len, values)) == cut + len(after):
        return "", ""
    return start[:cut], after
