"""Objects of one shape as rows, with whatever the rows share said once."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache

from tinyjuice.compressors.json import places
from tinyjuice.compressors.json.places import Place
from tinyjuice.compressors.json.values import Object, Span, Value, bare, children, inline, key_text

_MIN_ROWS = 2
_MIN_KEYED_ROWS = 4
_MAX_COLUMNS = 150
_FLATTENED_LEVELS = 3
# In a wide table, a key that fewer rows than this share have is written under those rows.
_MIN_COLUMN_SHARE = 0.3
_WIDE_COLUMNS = 10
# Below this share of filled cells, the objects are not of one shape.
_MIN_DENSITY = 0.35
_CELL_CHARS = 240
_NESTED_CELL_CHARS = 160
_MIN_PREFIX_SAVING = 120
_MIN_LOOKUP_SAVING = 300
_MAX_LOOKUP_ROWS = 40
_MAX_LOOKUP_KEYS = 8
# Equal cells are spelled once and share their memory, up to this many different ones.
_SHARED_CELLS = 10_000

# Stands in a column for a row that lacks its key.
_ABSENT = Object((), ())
# The way from a row to a cell: each key, and how many times its object had that key before.
_Route = tuple[tuple[str, int], ...]
_Cells = dict[_Route, list[Value]]


class Table:
    def __init__(self, cells: _Cells, objects: list[Object], holder: Object | None) -> None:
        """`holder` is the object whose members the rows are, unless they are items of an array."""
        self.objects = objects
        self.size = len(objects)
        self._holder = holder
        self._members = holder.members() if holder else []
        self._has_unique_keys = len({key for _, key, _ in self._members}) == len(self._members)
        # The text of the cells that fit in a row; empty for a missing key.
        self.columns: dict[str, list[str]] = {}
        # The rows whose cell is written under them.
        self.bulky: dict[str, set[int]] = {}
        self.constants: list[str] = []
        self.lookup: list[str] = []
        self._routes = {_name(route): route for route in cells}
        if holder:
            self.columns["[key]"] = [bare(key) for _, key, _ in self._members]
        common = _common(cells, len(objects))
        for name, route in self._routes.items():
            column = cells.pop(route)
            if route in common:
                self._add(name, column)
            else:
                self.bulky[name] = {row for row, one in enumerate(column) if one is not _ABSENT}
        shown = self._without_lookup(self._without_copies(self.columns))
        # The columns as they are written, by their headers.
        self.shown = dict(_without_prefix(name, texts) for name, texts in shown.items())

    def rows(self, headers: Iterable[str]) -> list[str]:
        rows = zip(*(self.shown[header] for header in headers), strict=True)
        return ["|".join(row) or "-" for row in rows] or ["-"] * self.size

    def place(self, own: Place, row: int) -> Place:
        if self._holder is None:
            return places.item(own, row)
        return places.member(own, self._holder, self._members[row][0], self._has_unique_keys)

    def under(self, row: int, own: Place) -> list[tuple[str, Value, Span, Place]]:
        """The cells that are written under a row, in the order of its keys."""
        found = []
        for name in (name for name, rows in self.bulky.items() if row in rows):
            value: Value = self.objects[row]
            place, span = own, None
            for key, earlier in self._routes[name]:
                assert isinstance(value, Object)
                position = [at for at, one in enumerate(value.keys) if one == key][earlier]
                place = places.member(place, value, position, is_unique=False)
                span, value = value.member_span(position), value.values[position]
            found.append((name, value, span, place))
        return sorted(found, key=lambda cell: cell[-1])

    def _add(self, name: str, column: list[Value]) -> None:
        spell: Callable[..., str] = _cell
        if {list, Object}.isdisjoint(map(type, column)):
            spell = lru_cache(_SHARED_CELLS)(_cell)
        texts = list(map(spell, column))
        if bulky := {row for row, text in enumerate(texts) if text == "↓"}:
            self.bulky[name] = bulky
        if not bulky and texts.count(texts[0]) == len(texts):
            self.constants.append(f"{name}: {texts[0]}")
        elif len(bulky) < len(texts) - texts.count(""):
            self.columns[name] = texts

    def _without_copies(self, columns: dict[str, list[str]]) -> dict[str, list[str]]:
        first_with: dict[tuple[str, ...], str] = {}
        kept = {}
        for name, texts in columns.items():
            first = name if name in self.bulky else first_with.setdefault(tuple(texts), name)
            if first != name and sum(map(len, texts)) > _MIN_PREFIX_SAVING:
                self.constants.append(f"{name}: [same as {first}]")
            else:
                kept[name] = texts
        return kept

    def _without_lookup(self, columns: dict[str, list[str]]) -> dict[str, list[str]]:
        """Move columns that follow from another, as a message does from its code, to a lookup."""
        most = min(_MAX_LOOKUP_ROWS, self.size // 2)
        counts = {name: len(set(texts)) for name, texts in columns.items()}
        few = [name for name in columns if counts[name] <= most and name not in self.bulky]
        width = {name: sum(map(len, columns[name])) + self.size for name in few}
        best, key, followers = float(_MIN_LOOKUP_SAVING), "", []
        # That columns follow from a number, such as a line's, is chance.
        worded = [
            name for name in few if all(text[:1] not in "-0123456789" for text in columns[name])
        ]
        for name in sorted(worded, key=lambda name: -counts[name])[:_MAX_LOOKUP_KEYS]:
            follow = [
                other
                for other in few
                if other != name
                and counts[other] <= counts[name]
                and len(set(zip(columns[name], columns[other], strict=True))) == counts[name]
            ]
            share = counts[name] / self.size
            saving = sum(width[other] for other in follow) * (1 - share) - width[name] * share
            # A lookup is harder to read than a row, so it must shorten the rows by a good deal.
            if saving > max(best, 12 * self.size):
                best, key, followers = saving, name, follow
        if not followers:
            return columns
        names = [key, *followers]
        rows = list(dict.fromkeys(zip(*(columns[name] for name in names), strict=True)))
        lookup = dict(
            _without_prefix(name, [row[position] for row in rows])
            for position, name in enumerate(names)
        )
        self.lookup = [f"[by {key}] {'|'.join(lookup)}"]
        self.lookup += [f" {'|'.join(row)}" for row in zip(*lookup.values(), strict=True)]
        return {name: texts for name, texts in columns.items() if name not in followers}


def tabulate(value: Value) -> Table | None:
    """For an array of objects, or an object of objects, whose keys become the first column."""
    holder = value if isinstance(value, Object) else None
    items = [inner for _, _, inner in holder.members()] if holder else children(value)
    rows = [item for item in items if isinstance(item, Object)]
    if len(rows) < max(len(items), _MIN_KEYED_ROWS if holder else _MIN_ROWS):
        return None
    for levels in (_FLATTENED_LEVELS, 0):
        cells: _Cells = {}
        if _flatten(rows, (), levels, cells):
            counts = {route: len(rows) - column.count(_ABSENT) for route, column in cells.items()}
            common = _common(cells, len(rows))
            filled = sum(counts[route] for route in common)
            is_dense = filled > len(common) * max(len(rows) * _MIN_DENSITY, 1.4)
            if is_dense and filled * 2 > sum(counts.values()):
                return Table(cells, rows, holder)
    return None


def _common(cells: _Cells, rows: int) -> set[_Route]:
    least = rows * _MIN_COLUMN_SHARE if len(cells) > _WIDE_COLUMNS else 0
    return {route for route, column in cells.items() if rows - column.count(_ABSENT) >= least}


def _flatten(rows: list[Object], above: _Route, levels: int, cells: _Cells) -> bool:
    """Add a column for each key, and for each key of an object within. False if too many."""
    by_shape: dict[tuple[str | None, ...], list[int]] = {}
    for row, found in enumerate(rows):
        by_shape.setdefault(found.keys, []).append(row)
    own: _Cells = {}
    for keys, members in by_shape.items():
        for position, key in enumerate(keys):
            if key is None:
                continue
            if (route := (*above, (key, keys[:position].count(key)))) not in own:
                if len(own) + len(cells) >= _MAX_COLUMNS:
                    return False
                own[route] = [_ABSENT] * len(rows)
            column = own[route]
            for row in members:
                column[row] = rows[row].values[position]
    for route, column in own.items():
        if Object not in set(map(type, column)):
            cells[route] = column
            continue
        inner = [one if isinstance(one, Object) and any(one.keys) else _ABSENT for one in column]
        if levels and inner.count(_ABSENT) < len(rows):
            if not _flatten(inner, route, levels - 1, cells):
                return False
            column = [
                _ABSENT if one is flat else one for one, flat in zip(column, inner, strict=True)
            ]
        if column.count(_ABSENT) < len(rows):
            cells[route] = column
    return True


def _name(route: _Route) -> str:
    return ".".join(key_text(key, ".:=[") + " [again]" * earlier for key, earlier in route)


def _cell(value: Value) -> str:
    if isinstance(value, bytes):
        return value.decode()
    room = _CELL_CHARS if isinstance(value, str) else _NESTED_CELL_CHARS
    return "" if value is _ABSENT else inline(value, room) or "↓"


def _without_prefix(name: str, texts: list[str]) -> tuple[str, list[str]]:
    """Move the folder or address that all cells start with to the header: `path=/srv/app/*`."""
    shared = os.path.commonprefix(texts)  # noqa: RUF071 - cut back to a slash below
    prefix = shared[: shared.rfind("/") + 1]
    saving = len(prefix) * (len(texts) - 1)
    if len(prefix) < 12 or saving < _MIN_PREFIX_SAVING or prefix[0] in '"[{':
        return name, texts
    return f"{name}={prefix}*", [_rest(text[len(prefix) :]) for text in texts]


def _rest(text: str) -> str:
    """What follows a prefix is a string even if it is spelled as a number, so needs no quotes."""
    return text if text[:1].isdigit() else bare(text)
