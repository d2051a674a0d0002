"""Long records that are mostly alike, as those of `kubectl describe` are.

The first is shown whole. Each of the others is shown as its title and the lines that differ.
"""

import re
from collections import Counter
from itertools import compress, pairwise

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.records import columns
from tinyjuice.view import tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import FAILURES, Rank

_MIN_RECORDS, _MAX_RECORDS, _MIN_LINES = 4, 250, 6
_MAX_LINES = 20_000
_LINES_PER_KEY = 3
_STEADY_SHARE = 0.6
_MIN_KEYED_SHARE, _MIN_SAME_SHARE = 0.5, 0.3
# A record that lacks more of the first one's keys than this is of another kind, and shares no line.
_MAX_LACKED = 6
_KEY_END = r":(?:\s|$)|=|\s\s|\t"
_SERIAL = r"[0-9a-f]{24}|[0-9a-f]{8}-[0-9a-f]{4}-"
# A field of names stays as long as one that is this many times shorter.
_NAME_WORTH = 2
# The share of the room for the lines that differ. The rest is for the first record and headings.
_OWN_SHARE, _OWN_SHARE_WITH_HASHES = 0.7, 0.5
_QUOTED_CHARS = 30
_OWN = Label("more lines that differ", HideReason.DETAIL, "more line that differs")
_RECORDS = Label("lines of records", HideReason.CUT, "line of a record")

# The keys that lead to a line, each with the number of earlier lines that had it there.
_Path = tuple[tuple[str, int], ...]
_Record = dict[_Path, int]


def find(texts: list[str], lines: list[str]) -> list[range]:
    """Each record starts with the first key that recurs. "" in `texts` is taken."""
    if len(texts) > _MAX_LINES:
        return []
    some = list(filter(None, texts[:: len(texts) // 200 + 1]))
    if (
        sum(bool(re.search(_KEY_END, text.strip())) for text in some)
        <= len(some) * _MIN_KEYED_SHARE
    ):
        return []
    keys, counts = dict[int, tuple[int, str]](), Counter[tuple[int, str]]()
    most = max(min(_MAX_RECORDS, len(texts) // _MIN_LINES), _MIN_RECORDS)
    for at in compress(range(len(texts)), texts):
        keys[at] = indent_of(texts[at]), _title(texts[at])
        counts[keys[at]] += 1
        if next(iter(counts.values())) > most:
            return []  # the first key is the title, and starts too many records
    title = next((key for key in keys.values() if counts[key] >= _MIN_RECORDS), None)
    starts = [at for at, key in keys.items() if key == title]
    if not starts or len(starts) > min(_MAX_RECORDS, (len(texts) - starts[0]) // _MIN_LINES):
        return []
    # A log has the same few keys over and over.
    first = [_key(text) for text in texts[starts[0] : starts[1]] if text]
    if len(first) < _MIN_LINES or len(set(first)) * _LINES_PER_KEY < len(first):
        return []
    if any(lines[at].strip() and not texts[at] for at in range(starts[0], len(texts))):
        return []
    return [range(*pair) for pair in pairwise([*starts, len(texts)])]


def fold(draft: Draft, texts: list[str], spans: list[range], room: int) -> bool:
    """False if the records are not alike. Past `room` tokens, the longest fields give way."""
    headings = Counter(key for span in spans for key in _heading_keys(texts, span))
    model, *records = [_read(texts, span, headings, len(spans)) for span in spans]
    owns = [_own_lines(texts, record, model) for record in records]
    spare = _spare_paths(texts, model, records, owns, room)
    is_alike = sum(map(len, owns)) <= sum(map(len, records)) * (1 - _MIN_SAME_SHARE)
    shared_keys = sum(len(record.keys() & model.keys()) for record in records)
    if not (is_alike or (spare and shared_keys * 2 > sum(map(len, records)))):
        return False
    departures = _departures(texts, [model, *records])
    draft.allow_moves(range(spans[0].start, spans[-1].stop))
    said = "The first is whole. The others are the same but for the lines shown"
    draft.preface(spans[0].start, f"[{len(spans)} records. {said}]")
    for index in model.values():
        draft.ranking.promote(index, Rank.ANSWER)
    for span, record, own in zip(spans[1:], records, owns, strict=True):
        for path in record.keys() - own:
            draft.fold(record[path], into=model[path])
        for index in span:
            if not texts[index]:
                draft.drop(index)
        _write(
            draft,
            texts,
            record,
            own,
            {path for path in spare if record.get(path) not in departures},
        )
        if lacked := _lacked(record, model):
            import textwrap

            names = (re.split(_KEY_END, texts[model[path]].strip())[0] for path in lacked)
            names = (textwrap.shorten(name, _QUOTED_CHARS, placeholder=" …") for name in names)
            note = (
                "[unlike the first, so nothing is taken from it]"
                if len(lacked) > _MAX_LACKED
                else f"[lacks: {'; '.join(names)}]"
            )
            draft.restate(span.start, f"{draft.shown[span.start]}\n{note}")
    return True


def _write(
    draft: Draft, texts: list[str], record: _Record, own: list[_Path], spare: set[_Path]
) -> None:
    """A record's own lines join its title, each under its headings, so that no cut parts them."""
    ranks, title = draft.ranking.ranks, record[own[0]]
    kept = [path for path in own if path not in spare or ranks[record[path]] in FAILURES]
    written = sorted(
        {path[:depth] for path in kept for depth in range(1, len(path) + 1)}, key=record.__getitem__
    )
    lines = [" " * (len(path) - 1) + _unpadded(texts[record[path]]) for path in written]
    draft.restate(title, "\n".join(["", *lines]))
    draft.ranking.promote(title, max(Rank.NOTABLE, *(ranks[record[path]] for path in kept)))
    draft.ranking.label(title, _RECORDS)
    for path in written[1:]:
        draft.fold(record[path], into=title)
    for path in set(own).difference(written):
        # An outlier may come back from the gap alone, so it names its headings itself.
        *above, text = (_unpadded(texts[record[path[: at + 1]]]) for at in range(len(path)))
        draft.restate(record[path], f"[under {' '.join(above)}] {text}" if above else text)
        draft.ranking.attach(record[path], title)
        draft.hide([record[path]], _OWN)


def _spare_paths(
    texts: list[str], model: _Record, records: list[_Record], owns: list[list[_Path]], room: int
) -> set[_Path]:
    """The fields that give way if there is no room for all: hashes first, then the longest."""
    fields: dict[_Path, list[tuple[_Path, str]]] = {}
    for record, own in zip(records, owns, strict=True):
        for path in own[1:]:
            text = _unpadded(texts[record[path]])
            # A section that the first record lacks is one field. So is a list without keys.
            steps = (path[:depth] for depth in range(1, len(path)))
            field = path if re.search(_KEY_END, text) else (*path[:-1], ("", -1))
            field = next((step for step in steps if step not in model), field)
            fields.setdefault(field, []).append((path, text))
    costs = {
        field: tokens.estimate("\n".join(text for _, text in lines))
        for field, lines in fields.items()
    }

    def worth(field: _Path) -> tuple[bool, float]:
        values = [re.split(_KEY_END, text, maxsplit=1)[-1].strip() for _, text in fields[field]]
        is_name = columns.are_names(values) and "".join(values).count(" ") < len(values)
        chars = sum(len(text) for _, text in fields[field])
        return not re.search(_SERIAL, values[0]), -chars / (_NAME_WORTH if is_name else 1)

    spare, size = set[_Path](), sum(costs.values())
    for field in sorted(fields, key=worth):
        if size > room * (_OWN_SHARE if worth(field)[0] else _OWN_SHARE_WITH_HASHES):
            spare.update(path for path, _ in fields[field])
            size -= costs[field]
    return spare


def _departures(texts: list[str], records: list[_Record]) -> set[int]:
    """The lines with a rare value in a field on which most records agree. They always stay."""
    fields: dict[_Path, dict[int, str]] = {}
    for record in records:
        places = Counter[_Path]()
        for path, index in record.items():
            if not re.search(_KEY_END, texts[index].strip()):
                # A line without a key is known by its place in its list.
                places[path[:-1]] += 1
                path = (*path[:-1], ("", -places[path[:-1]]))
            fields.setdefault(path, {})[index] = _unpadded(texts[index])
    found = set[int]()
    for values in fields.values():
        usual, times = Counter(values.values()).most_common(1)[0]
        if times >= len(values) * _STEADY_SHARE:
            found.update(index for index, value in values.items() if value != usual)
    return found


def _own_lines(texts: list[str], record: _Record, model: _Record) -> list[_Path]:
    """The title, and each line that the first record does not have in that place."""
    title, *paths = record
    if len(_lacked(record, model)) <= _MAX_LACKED:
        paths = [
            one
            for one in paths
            if one not in model or _unpadded(texts[record[one]]) != _unpadded(texts[model[one]])
        ]
    return [title, *paths]


def _lacked(record: _Record, model: _Record) -> list[_Path]:
    """An only child that another took the place of is not lacking: that one is shown."""
    ours, theirs = (Counter(path[:-1] for path in one) for one in (record, model))
    absent = (
        path for path in model if path not in record and (path[:-1] in record or not path[1:])
    )
    return [path for path in absent if not ours[path[:-1]] == theirs[path[:-1]] == 1]


def _read(texts: list[str], span: range, headings: Counter[str], count: int) -> _Record:
    record: _Record = {}
    above: list[tuple[int, _Path]] = []
    seen = Counter[tuple[_Path, str]]()
    for index in filter(texts.__getitem__, span):
        depth, key = indent_of(texts[index]), _key(texts[index])
        while above and above[-1][0] >= depth:
            above.pop()
        parent = above[-1][1] if above else ()
        # A title, or a heading that few records have, such as a container's, is a name and no key.
        if index == span.start or (parent and 0 < headings[key] * 2 < count):
            key = ""
        record[path := (*parent, (key, seen[parent, key]))] = index
        seen[parent, key] += 1
        above.append((depth, path))
    return record


def _heading_keys(texts: list[str], span: range) -> set[str]:
    pairs = pairwise(filter(None, texts[span.start : span.stop]))
    return {_key(text) for text, below in pairs if indent_of(below) > indent_of(text)}


def _key(text: str) -> str:
    """A word with a digit in it is a name or a value."""
    return re.sub(r"(?<!\S)[^\s\d]*+\d\S*", "#", re.split(_KEY_END, text.strip(), maxsplit=1)[0])


def _title(text: str) -> str:
    key = _key(text)
    return key if key.count(" ") < 2 else key.partition(" ")[0]


def _unpadded(text: str) -> str:
    """Spaces between quotes may be the point, so they stay."""
    return (
        text.strip()
        if '"' in text or "'" in text
        else re.sub(r"\s\s+", "  ", re.sub(r":\s+", ": ", text.strip()))
    )
