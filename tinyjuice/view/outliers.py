"""Finds the outliers among look-alike lines or rows. It knows no tool and no language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice
from operator import ne
from typing import AnyStr

# With fewer look-alikes than this, nothing is steady enough to depart from.
MIN_ALIKE = 10
# A surprise of N means that about one line in N is like this one. From this value up, the line is
# shown even amid noise.
STRIKING = 10.0
# Below this, an example of every variant would only scatter the view.
_WORTH_AN_EXAMPLE = 0.3
# The surprise of a line whose shape stands alone amid bulk.
_LONE = STRIKING / 2
_MAX_AMID_BULK = 20
# Past this many look-alikes, more of them make an exception no more surprising.
_CONVINCING = 50
# A field with more values than this is a name or a measure, not a state.
_MAX_STATES = 24
_STEADY_SHARE = 0.8
_RARE_SHARE = 0.05
# A number is far out if it is this many times the median, and `_LEAP` times the next one down.
_FAR, _LEAP = 20, 5
_MAX_SPIKES = 5
# A piece of a path, a name or a time says much less than a value that stands alone.
_PIECE_SHARE = 0.1
_LONG_NUMBER = rb"(?<![\w.,])\d++(?:(?:,\d{3})++(?:\.\d++)?|\.\d++)(?![.,]?\d)"
_MAX_LONG_NUMBERS = 4
# Numbers in these units are compared in the smallest of their kind.
_UNITS = {"s": (1e3, "ms"), "min": (6e4, "ms")} | {
    prefix + suffix: (1e3**power, "B")
    for power, prefixes in enumerate(("kK", "M", "G", "T"), 1)
    for prefix in prefixes
    for suffix in ("B", "iB")
}
_MAX_REMARK_WORDS = 4
_LEADING_WORDS = 4
# Chinese, Japanese and Korean put no space between a word and the number or name beside it.
# Spelled as UTF-8, from U+3000 on, because a class of so many characters is slow to compile.
_UNSPACED = rb"(?:[\xe3-\xef][\x80-\xbf]{2})+"
# Lines whose shapes stand alone are outliers while they are no more than this share of all.
_LONE_SHARE = 0.15
# Lines are compared with this many neighbours at a time, which bounds the memory.
_WINDOW_LINES = 4_000
_SEEN_CHARS = 20_000

_WORD_BYTES = bytes(byte for byte in range(256) if byte >= 0x80 or chr(byte).isalnum())
# No UTF-8 has this byte, so it parts lines that are translated together.
_BETWEEN = b"\xff"
_NOT_PUNCTUATION = _WORD_BYTES.replace(_BETWEEN, b"") + b" \t"
_DIGITS = b"0123456789"
_TO_ZEROS_AND_POINTS = bytes.maketrans(_DIGITS + b",", b"0000000000.")
_TO_SPACES = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_BEFORE_A_VALUE, _AFTER_A_VALUE = b' \t|=",([', b' \t|",;)]}%'

# The shape of a line: its punctuation, and its number of words.
_Shape = tuple[bytes, int]


class Survey:
    def __init__(self) -> None:
        # For each outlier, its surprise and the text that makes it one, if that is only a part.
        self.outliers: dict[int, tuple[float, str]] = {}
        # Groups of look-alike lines.
        self.alike: list[list[int]] = []
        self._seen: dict[object, int] = {}

    def note(self, index: int, surprise: float, value: bytes, kind: object) -> None:
        """Each further line that stands out in the same way is less of a surprise."""
        self._seen[kind] = times = self._seen.get(kind, 0) + 1
        surprise /= times
        if surprise >= _WORTH_AN_EXAMPLE and surprise > self.outliers.get(index, (0.0, ""))[0]:
            self.outliers[index] = surprise, value.decode("utf-8", "replace")


def distance(surprise: float) -> int:
    """Where an outlier stands within its rank: the most surprising first."""
    return round(1000 / surprise)


def survey(lines: list[str], among: Sequence[int]) -> Survey:
    found = Survey()
    size = len(among) // (len(among) // _WINDOW_LINES + 1) + 1
    for start in range(0, len(among), size):
        # Windows overlap, so that a change between two of them is seen.
        window = among[max(start - _CONVINCING, 0) : start + size]
        texts = {
            at: text
            for at in window
            if (line := lines[at][:_SEEN_CHARS])
            and (text := line.encode() if line.isascii() else _spaced(line)).strip()
        }
        _survey_window(found, texts)
    return found


def _spaced(line: str) -> bytes:
    return re.sub(_UNSPACED, lambda run: b" %s " % run[0], line.encode("utf-8", "replace"))


def amid_bulk(lines: list[str], among: Sequence[int]) -> list[int]:
    """The few lines that stand out, if nearly all the others are look-alikes. Otherwise none."""
    found = survey(lines, among)
    apart = sorted(at for at, (surprise, _) in found.outliers.items() if surprise >= _LONE)
    alike = len({at for group in found.alike for at in group})
    is_bulk = alike >= sum(bool(lines[at].strip()) for at in among) * (1 - _LONE_SHARE)
    return apart if is_bulk and len(apart) <= _MAX_AMID_BULK else []


def in_column(column: Sequence[AnyStr], least: float = 0) -> Iterator[tuple[int, float]]:
    """The rows at which one field stands out, each with its surprise. A row may come twice.

    Rare values that are less surprising than `least` are not looked for.
    """
    size = len(column)
    if size < MIN_ALIKE or (column[0] == column[-1] and column.count(column[0]) == size):
        return
    values = set(column)
    has_states = len(values) <= min(_MAX_STATES, size // 4)
    if has_states or len(values) <= size * (1 - _STEADY_SHARE):
        counts = Counter(column)
        if has_states or max(counts.values()) >= size * _STEADY_SHARE:
            if (surprise := min(size, _CONVINCING) / (len(counts) - 1) ** 2) >= least:
                yield from _rare_values(column, counts, surprise)
            yield from _changes(column, len(values))
    yield from _spikes(column, values)


def _rare_values(
    column: Sequence[AnyStr], counts: Counter[AnyStr], surprise: float
) -> Iterator[tuple[int, float]]:
    size = len(column)
    for value, times in counts.items():
        row = -1
        if times <= max(size * _RARE_SHARE, 1):
            for _ in range(min(times, _CONVINCING)):
                row = column.index(value, row + 1)
                yield row, surprise
        else:
            # No outlier, but one example of each state says more than a second of another.
            yield column.index(value), min(surprise, 1)


def _changes(column: Sequence[AnyStr], states: int) -> Iterator[tuple[int, float]]:
    """The first row after a steady field takes another value."""
    most = max(len(column) // _CONVINCING, 2)
    rows = list(islice(compress(count(1), map(ne, column, column[1:])), most + 1))
    if len(rows) <= most:
        for row in rows:
            yield row, min(len(column), _CONVINCING) / len(rows) / (states - 1)


def _spikes(column: Sequence[AnyStr], values: set[AnyStr]) -> Iterator[tuple[int, float]]:
    if not column[0][:1].isdigit() or _number(column[0])[1] != _number(column[-1])[1]:
        return
    # In most columns no number has many more digits than the others, unless zeros pad them.
    by_length = sorted(column, key=len)
    shortest, usual, longest = (by_length[at] for at in (0, len(column) // 2, -1))
    is_padded = len(usual) > 3 and usual[:1] in ("0", b"0") and usual.isdigit()
    is_even = len(usual) == len(longest) and column[0][:0].join(values).isdigit()
    has_units = not column[0].isdigit()
    if not (is_padded or has_units) and (is_even or len(longest) < len(shortest) + 2):
        return
    numbers = {value: _number(value) for value in values}
    if len({unit for _, unit in numbers.values()}) > 1:
        return
    median = sorted([numbers[value][0] for value in column[:: len(column) // 100 + 1]])
    far = _FAR * max(median[len(median) // 2], 1e-9)
    top = sorted(values, key=numbers.__getitem__)[: -_MAX_SPIKES - 2 : -1]
    for place in range(len(top) - 1, 0, -1):
        high, low = numbers[top[place - 1]][0], numbers[top[place]][0]
        if high >= far and high >= low * _LEAP > 0:
            for value in top[:place]:
                yield column.index(value), min(numbers[value][0] / low, _CONVINCING)
            return


def _number(value: str | bytes) -> tuple[float, str]:
    """`30ms` as (30, "ms"). Whatever is no number is all unit."""
    text = value if isinstance(value, str) else value.decode("utf-8", "replace")
    unit = text.lstrip("0123456789.")
    try:
        scale, smallest = _UNITS.get(unit, (1, unit))
        return float(text[: len(text) - len(unit)]) * scale, smallest
    except ValueError:
        return 0, text


def _survey_window(found: Survey, texts: dict[int, bytes]) -> None:
    if not texts:
        return
    joined = _BETWEEN.join(texts.values())
    spaced = joined.translate(_TO_SPACES).split(_BETWEEN)
    words = dict(zip(texts, map(bytes.split, spaced), strict=True))
    signs = joined.translate(None, _NOT_PUNCTUATION).split(_BETWEEN)
    groups: dict[_Shape, list[int]] = defaultdict(list)
    for at, shape in zip(texts, zip(signs, map(len, words.values()), strict=True), strict=True):
        groups[shape].append(at)
    has_bulk = any(len(group) >= MIN_ALIKE for group in groups.values())
    if has_bulk:
        _join_long_numbers(texts, words, groups)
    openings: set[tuple[_Shape, bytes]] = set()
    for shape, group in groups.items():
        if len(group) >= MIN_ALIKE:
            # Several messages may share one shape. Their first words tell them apart.
            by_word = defaultdict(list)
            for at in group:
                by_word[_first_word(words[at])].append(at)
            parts = {word: part for word, part in by_word.items() if len(part) >= MIN_ALIKE}
            openings.update((shape, word) for word in parts)
            for members in (group, *parts.values()) if len(by_word) > 1 else (group,):
                _compare(found, texts, members, [words[at] for at in members])
            # A state on a line of its own has the shape of the names and numbers around it.
            has_plain = any(_lacks_digits(texts[at]) for at in group[:_CONVINCING])
            plain = [at for at in group if _lacks_digits(texts[at])] if has_plain else []
            if MIN_ALIKE <= len(plain) <= len(group) * _STEADY_SHARE:
                _compare(found, texts, plain, [words[at] for at in plain])
            is_one_table = sum(map(len, parts.values())) * 2 < len(group)
            found.alike += [group] if is_one_table else parts.values()
    lone = {shape: group for shape, group in groups.items() if len(group) < MIN_ALIKE}
    lone_count = sum(map(len, lone.values()))
    for shape, group in lone.items():
        for at in group:
            if remark := has_bulk and _remark(texts[at], groups, openings):
                found.note(at, remark[0] / len(group), remark[1], (shape, remark[1]))
            elif lone_count <= len(texts) * _LONE_SHARE:
                found.note(at, _LONE, b"", (shape, _first_word(words[at])))
    if lone_count > len(texts) * _LONE_SHARE:
        _compare_by_columns(found, texts)
        _compare_ends(found, texts)


def _join_long_numbers(
    texts: dict[int, bytes], words: dict[int, list[bytes]], groups: dict[_Shape, list[int]]
) -> None:
    """Move a line with `812.4` or `1,204` into the group whose lines have a plain number there."""
    for own in [group for group in groups.values() if len(group) < MIN_ALIKE]:
        for at in own.copy():
            text = texts[at]
            if b"0.0" not in text.translate(_TO_ZEROS_AND_POINTS):
                continue
            for number in islice(re.finditer(_LONG_NUMBER, text), _MAX_LONG_NUMBERS):
                whole = number[0].partition(b".")[0].replace(b",", b"")
                plain = text[: number.start()] + whole + text[number.end() :]
                cells = plain.translate(_TO_SPACES).split()
                group = groups.get((plain.translate(None, _NOT_PUNCTUATION), len(cells)), [])
                if len(group) >= MIN_ALIKE:
                    own.remove(at)
                    group.append(at)
                    texts[at], words[at] = plain, cells
                    break
    for group in groups.values():
        group.sort()


def _lacks_digits(text: bytes) -> bool:
    return len(text.translate(None, _DIGITS)) == len(text)


def _first_word(words: list[bytes]) -> bytes:
    if words and words[0].isalpha():
        return words[0]
    return next(filter(bytes.isalpha, words), b"")


def _compare_by_columns(found: Survey, texts: dict[int, bytes]) -> None:
    """Rows whose names are punctuated in many ways still line up at their spaces."""
    tables: dict[int, dict[int, list[bytes]]] = {}
    for at, text in texts.items():
        cells = text.split()
        tables.setdefault(len(cells), {})[at] = cells
    for rows in tables.values():
        if len(rows) >= max(len(texts) // 4, MIN_ALIKE):
            _compare(found, texts, list(rows), list(rows.values()))


def _compare_ends(found: Survey, texts: dict[int, bytes]) -> None:
    """Free text has no shape, but may have a level among its first words or a verdict last."""
    rows = {at: cells for at, text in texts.items() if len(cells := text.split()) > 1}
    group = list(rows)
    for position in (*range(_LEADING_WORDS), -1):
        column = [cells[position] if position < len(cells) else b"" for cells in rows.values()]
        for row, surprise in in_column(column):
            if surprise >= STRIKING and column[row] and not column[row][:1].isdigit():
                found.note(group[row], surprise, column[row], (position, column[row]))


def _compare(
    found: Survey, texts: dict[int, bytes], group: list[int], rows: list[list[bytes]]
) -> None:
    for position, column in enumerate(zip(*rows, strict=True)):
        for row, surprise in dict(sorted(in_column(column, _WORTH_AN_EXAMPLE))).items():
            value = column[row]
            if not _stands_alone(value, texts[group[row]], rows[row][:position].count(value)):
                surprise *= _PIECE_SHARE
            found.note(group[row], surprise, value, (len(rows[0]), position, value, surprise))


def _stands_alone(value: bytes, text: bytes, earlier_copies: int) -> bool:
    spaced, at = b" " + text.translate(_TO_SPACES) + b" ", -1
    for _ in range(earlier_copies + 1):
        at = spaced.find(b" " + value + b" ", at + 1)
    if at < 0:  # a whole cell, punctuation and all
        return True
    before, after = text[:at][-2:], text[at + len(value) :][:2]
    if before[-1:] == b":" and after[:1] in b":" and _has_colon_fields(text):
        return True
    is_keyed = before[-1:] == b":" and not before[:1].isdigit()
    is_decimal = value.isdigit() and after[:1] == b"." and after[1:].isdigit()
    is_whole_part = is_decimal and text[at + len(value) + 1 :].lstrip(b"0123456789")[:1] != b"."
    is_open = is_keyed or before[-1:] in _BEFORE_A_VALUE
    return is_open and (is_whole_part or after[:1] in _AFTER_A_VALUE)


def _has_colon_fields(text: bytes) -> bool:
    """As the rows of /etc/passwd have. A time has fewer colons, and an address no words."""
    opening = text.split()[0]
    return opening.count(b":") > 3 and bool(opening.translate(None, b":.%/0123456789abcdefABCDEF"))


def _remark(
    text: bytes, groups: dict[_Shape, list[int]], openings: set[tuple[_Shape, bytes]]
) -> tuple[float, bytes] | None:
    """If a line is like many others but for a few words at its end: the surprise, and those."""
    start = text
    for _ in range(_MAX_REMARK_WORDS):
        start = start.rstrip().rpartition(b" ")[0]
        words = start.translate(_TO_SPACES).split()
        shape = start.translate(None, _NOT_PUNCTUATION), len(words)
        if len(words) > 1 and len(groups.get(shape, ())) >= MIN_ALIKE:
            surprise = min(len(groups[shape]), _CONVINCING)
            is_same_message = (shape, _first_word(words)) in openings
            return surprise if is_same_message else surprise / 4, text[len(start) :].strip()
    return None
