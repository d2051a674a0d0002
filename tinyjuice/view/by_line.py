"""A mapping from the indexes of lines, for claims that may be made about every one of them."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Self, TypeVar

_Value = TypeVar("_Value")


class ByLine(MutableMapping[int, _Value]):
    """It takes 8 bytes for each line, where a dict takes about 80. No value may be None."""

    def __init__(self) -> None:
        self._values: list[_Value | None] = []

    def __getitem__(self, index: int) -> _Value:
        if 0 <= index < len(self._values) and (value := self._values[index]) is not None:
            return value
        raise KeyError(index)

    def __contains__(self, index: object) -> bool:
        values = self._values
        return isinstance(index, int) and 0 <= index < len(values) and values[index] is not None

    def __setitem__(self, index: int, value: _Value) -> None:
        if index >= len(self._values):
            self._reach(index)
        self._values[index] = value

    def __delitem__(self, index: int) -> None:
        if index not in self:
            raise KeyError(index)
        self._values[index] = None

    def __iter__(self) -> Iterator[int]:
        return (index for index, value in enumerate(self._values) if value is not None)

    def __len__(self) -> int:
        return sum(value is not None for value in self._values)

    def __ior__(self, other: Mapping[int, _Value]) -> Self:
        for index, value in other.items():
            self[index] = value
        return self

    def fill(self, indexes: Sequence[int], value: _Value, replace: bool = True) -> None:
        """Give all these lines one value. Without `replace`, only those that have none."""
        values = self._values
        if (last := max(indexes, default=0)) >= len(values):
            self._reach(last)
        for index in indexes:
            if replace or values[index] is None:
                values[index] = value

    def as_list(self, size: int) -> list[_Value | None]:
        """The value of each of the first `size` lines, for a loop over all of them."""
        return self._values[:size] + [None] * (size - len(self._values))

    def _reach(self, index: int) -> None:
        self._values += [None] * (index + 1 + index // 8 - len(self._values))
