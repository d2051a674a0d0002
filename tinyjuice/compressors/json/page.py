"""The lines of an outline as they are written, each under the line that it depends on."""

from collections.abc import Callable, Iterable, Sequence

from tinyjuice.base import limits
from tinyjuice.compressors.json import blobs, places
from tinyjuice.compressors.json.places import Place
from tinyjuice.compressors.json.values import Span
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import Label
from tinyjuice.view.ranking import Rank

# Keys take turns at the budget, each adding about this many characters. Items of a list, and the
# keys of a large map, take longer turns: some of them whole say more than the start of each.
_TURN_CHARS, _LONG_TURN_CHARS = 400, 3_000
_FEW_KEYS = 60
# One more of many plain values says less than one more key does, so it counts as this much longer.
_VALUES_WEIGHT = 4
_TOP = -1
# A line's place, or what works it out from its index. None if it is no part of the document.
_Whereabouts = Place | Callable[[int], Place] | None


class Page:
    def __init__(self) -> None:
        self._origins: list[Span] = []
        self.draft = Draft("smartcrusher", [], self._origins, self._locate)
        # What to do about each table and text if the whole is past its budget.
        self.thinners: list[Callable[[], None]] = []
        # The lines under which stand items and not keys.
        self.lists: set[int] = set()
        # Those under which stand rows, which all come before what is written under any of them.
        self.tables: set[int] = set()
        # The lines of long lists and maps of plain values.
        self.plain_values: set[int] = set()
        self._places: list[_Whereabouts] = []

    def add(
        self, text: str, depth: int, parent: int | None, span: Span, place: _Whereabouts
    ) -> int:
        draft, index = self.draft, len(self._places)
        if index >= limits.MAX_INPUT_LINES:
            raise limits.LimitError(f"more than {limits.MAX_INPUT_LINES} JSON values")
        line = " " * depth + text if text else ""
        draft.add_line(line)
        self._origins.append(span)
        self._places.append(place)
        if parent is not None:
            draft.ranking.attach(index, parent)
        if len(line) >= blobs.MIN_CHARS and (windows := blobs.around(line)):
            draft.clip(index, windows)
        return index

    def rewrite(self, index: int, text: str) -> None:
        self.draft.lines[index] = text
        self.draft.restate(index, text)
        self.draft.clip(index, None)

    def spare(self, indexes: Iterable[int], label: Label) -> None:
        for index in indexes:
            self.draft.ranking.set(index, Rank.SPARE)
            if index not in self.draft.ranking.labels:
                self.draft.ranking.label(index, label)

    def share_out(self, most_chars: int) -> None:
        """Order the ordinary lines so that no one key can take the whole budget."""
        draft, under = self.draft, dict[int, list[int]]()
        for index, rank in enumerate(draft.ranking.ranks):
            if rank is not Rank.SPARE:
                under.setdefault(draft.ranking.parents.get(index, _TOP), []).append(index)
        # For each line with others under it, those others in the order in which they get room.
        orders: dict[int, list[int]] = {}
        for parent in sorted(under, reverse=True):
            is_list = parent in self.lists or len(under[parent]) > _FEW_KEYS
            turn = _LONG_TURN_CHARS if is_list else _TURN_CHARS
            timed: list[tuple[int, int, int]] = []
            for child in under[parent]:
                spent = 0
                for index in (child, *orders.pop(child, ())):
                    is_later = index != child and parent in self.tables
                    timed.append((spent // turn + is_later, len(timed), index))
                    size = len(draft.lines[index]) + 1
                    spent += size * _VALUES_WEIGHT if index in self.plain_values else size
                    if spent > most_chars * _VALUES_WEIGHT:
                        break
            orders[parent] = [index for _, _, index in sorted(timed)]
        order = {index: distance for distance, index in enumerate(orders.get(_TOP, ()))}
        for index, rank in enumerate(draft.ranking.ranks):
            if rank is Rank.ORDINARY:
                draft.ranking.set(index, rank, order.get(index, len(order) + index))

    def _locate(self, indexes: Sequence[int]) -> str | None:
        given = ((index, self._places[index]) for index in indexes)
        found = [one(at) if callable(one) else one for at, one in given if one is not None]
        return places.flag(found) if len(found) == len(indexes) else None
