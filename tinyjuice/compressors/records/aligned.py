"""The cells of a table that is aligned with spaces, as those of ps, kubectl and netstat are."""

import re
import unicodedata
from itertools import pairwise

from tinyjuice.compressors.records import columns
from tinyjuice.compressors.records.columns import Column

# Pads a double-width character, so that string indexes equal screen columns.
_SECOND_HALF = "\0"
COMMANDS = ("COMMAND", "CMD")
# Columns that run into each other are read as one, but most must stand apart.
_MIN_PARTED_SHARE = 0.66
_MAX_WIDTH = 2_000
_SAMPLE_ROWS = 200
_TO_MARKS = bytes(byte != 32 for byte in range(256))


def is_header(text: str) -> bool:
    is_padded = "  " in text.strip()
    if not (is_padded or text.isupper()):
        return False
    words = text.split()
    if len(words) < (2 if is_padded and text.isupper() else 3):
        return False
    capitals = sum(not word[0].islower() and any(map(str.isalpha, word)) for word in words)
    return capitals * 3 > len(words) * 2 and not any(word[-1] in ":,=" for word in words)


def starts_another(text: str, header: str) -> bool:
    """Whether a line is another table's header. A row in capitals would align with `header`."""
    if text == header or not is_header(text):
        return text == header
    starts = {found.start() for found in re.finditer(r"\S+", header)}
    return any(found.start() not in starts for found in re.finditer(r"\S+(?: \S+)*", text))


def between(text: str, bars: list[int], bar: str) -> list[str]:
    """The cells between bars at these positions, or none if the line has no bars there."""
    line = _on_screen(text)
    if any(line[at : at + 1] != bar for at in bars):
        return []
    edges = pairwise((-1, *bars, len(line)))
    return [line[start + 1 : stop].strip(" ").replace(_SECOND_HALF, "") for start, stop in edges]


def read(header: str, rule: str, rows: list[str]) -> tuple[list[str], list[Column]] | None:
    """The names and the columns, or None if they are in doubt. `rule` is the header's underline."""
    step = len(rows) // _SAMPLE_ROWS + 1
    counted, placed = _by_count(header, rows), _by_position(header, rule, rows[::step])
    if counted and placed:
        # A row with one empty cell and one two-word cell has the right number of words, so the
        # count is checked against the columns' positions.
        if len(placed[0]) < len(counted[0]):
            return counted if all(map(any, placed[1])) else None
        if placed[1] != [column[::step] for column in counted[1]]:
            counted = None
    if counted:
        return counted
    placed = _by_position(header, rule, rows) if step > 1 else placed
    least = max(len(_phrases(header)) * _MIN_PARTED_SHARE, 2)
    return placed if placed and len(placed[0]) >= least else None


def _by_count(header: str, rows: list[str]) -> tuple[list[str], list[Column]] | None:
    """For rows with a word or a phrase for each name, even if a wide value pushes others aside."""
    words, phrases = header.split(), _phrases(header)
    fewest, most = min(counts := [len(row.split()) for row in rows]), max(counts)
    if fewest == most == len(words):
        return words, columns.transposed(map(str.split, rows))
    # A command in the last column may have spaces. With `ps -o lstart` an earlier one has too.
    if fewest >= len(words) and words[-1] in COMMANDS and "STARTED" not in words:
        cells = (row.rstrip().split(maxsplit=len(words) - 1) for row in rows)
        return words, columns.transposed(cells)
    if len(phrases) > 1 and all(len(_phrases(row)) == len(phrases) for row in rows):
        return phrases, columns.transposed(map(_phrases, rows))
    return None


def _phrases(text: str) -> list[str]:
    return re.split("  +", text.strip())


def _by_position(header: str, rule: str, rows: list[str]) -> tuple[list[str], list[Column]] | None:
    """Split the columns at the positions that are blank in every line."""
    header, *rows = lines = [_on_screen(line) for line in (header, *rows)]
    width = max(map(len, lines))
    if width > _MAX_WIDTH or any("\t" in line for line in lines):
        return None
    used = 0
    for line in (*lines, rule[:width] if " " in rule.strip() else ""):
        used |= int.from_bytes(line.encode("ascii", "replace").translate(_TO_MARKS), "little")
    spans = [found.span() for found in re.finditer(b"\1+", used.to_bytes(width, "little"))]
    starts: list[int] = []
    was_filled = False
    for place, (start, stop) in enumerate(spans):
        is_filled = any(row[start:stop].strip() for row in rows)
        # One word of `Local Address` may have nothing under it. An underline leaves no such doubt.
        is_second_word = header[max(start - 2, 0) : start].strip() and not (
            (is_filled and was_filled) or " " in rule.strip()
        )
        if header[start:stop].strip() and not is_second_word:
            starts.append(_left_edge(header, spans, place) if starts else 0)
            was_filled = False
        was_filled |= is_filled
    slices = list(map(slice, starts, [*starts[1:], width]))

    def cells(line: str) -> list[str]:
        found = [line[part].strip() for part in slices]
        return found if line.isascii() else [cell.replace(_SECOND_HALF, "") for cell in found]

    return [" ".join(name.split()) for name in cells(header)], columns.transposed(map(cells, rows))


def _left_edge(header: str, spans: list[tuple[int, int]], place: int) -> int:
    """A cell that is aligned right, as `12.5 MiB` may be, can start before its column's name."""
    if place > 1:
        (_, before), (start, stop), (own, _) = spans[place - 2 : place + 1]
        if own - stop == 1 < start - before and not header[start:stop].strip():
            return start
    return spans[place][0]


def _on_screen(line: str) -> str:
    if line.isascii():
        return line
    wide = (unicodedata.east_asian_width(char) in "WF" for char in line)
    return "".join(char + _SECOND_HALF * is_wide for char, is_wide in zip(line, wide, strict=True))
