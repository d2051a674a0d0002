"""The names from `typing` that a hook's modules use. Importing it costs a third of starting Python.

Type checkers see the real ones. At run time they only fill annotations that nothing reads.
"""

__all__ = ["Any", "AnyStr", "Protocol", "Self", "TypeAlias", "TypeVar", "dataclass_transform"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, AnyStr, Protocol, Self, TypeAlias, TypeVar, dataclass_transform
else:
    Any = AnyStr = Protocol = Self = TypeAlias = object

    def TypeVar(name):
        return object

    def dataclass_transform(**options):
        return lambda kind: kind
