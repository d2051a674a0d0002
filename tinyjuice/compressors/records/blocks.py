"""Records of several `key: value` lines each, as those of `stat` and `dmidecode` are."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tinyjuice.base.text import without_digits
from tinyjuice.compressors.records import columns
from tinyjuice.compressors.records.columns import Column

MIN_BLOCKS = 8
_MIN_LINES, _MAX_LINES = 3, 400
_SAMPLE_LINES = 2_000
_MIN_KEYED_SHARE = 0.5
# A key starts with a letter, so the time of a log's line is none.
_KEY = r"\s*+([^\W\d][^:|=\t]{0,48}?)(?::(?=\s|$)|\s*+\|(?= |$))"
_FURTHER_KEY = r"(?<!\s)(?:\t|\s\s)\s*+([^\W\d][\w ]{0,20}): "
_EXPANDED_ROW = "-[ "


class Blocks:
    """Blocks that have the same keys in the same order."""

    def __init__(self, texts: list[str], spans: list[range], keys: tuple[str, ...]) -> None:
        self.spans = spans
        self.names: list[str] = []
        self.columns: list[Column] = []
        # For each column, the line of a block that it comes from.
        self.offsets: list[int] = []
        # Lines without a key, such as a kind's title or the items of a list, are the same in all.
        self.is_flat = all(key.endswith(":") for key in keys[1:])
        match = re.compile(_KEY).match
        for offset, key in enumerate(keys):
            lines = (texts[span[offset]] for span in spans)
            if key.endswith(":"):
                values = [text[found.end() :].strip() for text in lines if (found := match(text))]
                self._add(key[:-1].strip(), values, offset)
            elif len(set(values := [text.strip(" \t-+[]") for text in lines])) > 1:
                self._add("title" if not offset else f"line {offset + 1}", values, offset)
        self.is_flat &= len({len(key) - len(key.lstrip()) for key in keys[1:]}) == 1

    def _add(self, name: str, values: Column, offset: int) -> None:
        """A line may hold several pairs: `Size: 41488   Blocks: 88`."""
        fields = [(name, values)]
        if ": " in values[0]:
            rows = list(map(re.compile(_FURTHER_KEY).split, values))
            if len({tuple(row[1::2]) for row in rows}) == 1:
                cells = columns.transposed([cell.strip() for cell in row[::2]] for row in rows)
                fields = list(zip([name, *rows[0][1::2]], cells, strict=True))
        for name, column in fields:
            self.names.append(name)
            self.columns.append(column)
            self.offsets.append(offset)


def find(texts: list[str]) -> Iterator[Blocks]:
    """`texts` has "" for each line that cannot be part of a block."""
    some = list(filter(None, texts[:: len(texts) // _SAMPLE_LINES + 1]))
    if sum(": " in text or " | " in text for text in some) <= len(some) * _MIN_KEYED_SHARE:
        return
    keys = _keys(texts)
    if sum(key.endswith(":") for key in keys) <= sum(map(bool, keys)) * _MIN_KEYED_SHARE:
        return
    kinds: dict[tuple[str, ...], list[range]] = {}
    for span in _spans(texts, keys):
        title = keys[span.start] if keys[span.start].endswith(":") else "title"
        kinds.setdefault((title, *keys[span.start + 1 : span.stop]), []).append(span)
    for kind, spans in kinds.items():
        fields = {key for key in kind if key.endswith(":")}
        # The same few keys over and over are the levels of a log.
        if len(spans) >= MIN_BLOCKS and len(fields) >= max(_MIN_LINES - 1, len(kind) // 3):
            yield Blocks(texts, spans, kind)


def _keys(texts: list[str]) -> list[str]:
    """Each line's key with its indent and a colon, or else the line without its digits."""
    match, known = re.compile(_KEY).match, dict[str, str]()
    found = (
        f"{text[: key.end(1)]}:" if (key := match(text)) else without_digits(text.rstrip())
        for text in texts
    )
    return [known.setdefault(key, key) for key in found]


def _spans(texts: list[str], keys: list[str]) -> Iterator[range]:
    """A block starts after a blank line or, where there are none, with the key that comes first."""
    starts = [at for at, text in enumerate(texts) if text.startswith(_EXPANDED_ROW)]
    if not starts:
        starts = [at for at, key in enumerate(keys) if key and not (at and keys[at - 1])]
    if len(starts) < MIN_BLOCKS:
        counts = Counter(keys)
        first = next((key for key in keys if key and counts[key] >= MIN_BLOCKS), None)
        starts = [at for at, key in enumerate(keys) if key == first]
    for start, limit in pairwise([*starts, len(keys)]):
        stop = next((at for at in range(start, limit) if not keys[at]), limit)
        if _MIN_LINES <= stop - start <= _MAX_LINES:
            yield range(start, stop)
