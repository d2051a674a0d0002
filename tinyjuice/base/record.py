"""Immutable value objects. Importing `dataclasses` would cost a hook more than starting Python."""

from typing import Any, ClassVar, Self, dataclass_transform


class _Signature:
    """Gives `help()` and `inspect.signature` a class's fields, and costs nothing until asked."""

    def __get__(self, instance: object, owner: "type[Record]") -> object:
        from inspect import Parameter, Signature

        return Signature(
            [
                Parameter(
                    name,
                    Parameter.POSITIONAL_OR_KEYWORD,
                    default=getattr(owner, name, Parameter.empty),
                    annotation=owner.__annotations__[name],
                )
                for name in owner._fields
            ]
        )


@dataclass_transform(frozen_default=True)
class Record:
    """Subclasses declare fields and defaults as a frozen dataclass does."""

    # Each field with its default, and those that have none.
    _fields: ClassVar[dict[str, object]] = {}
    _required: ClassVar[list[str]] = []
    __signature__ = _Signature()

    def __init_subclass__(cls) -> None:
        names, defaults = cls.__annotations__, vars(cls)
        cls._fields = cls._fields | {name: defaults.get(name) for name in names}
        cls._required = [name for name in (*cls._required, *names) if name not in defaults]

    def __init__(self, *positional: Any, **named: Any) -> None:
        kind = type(self)
        if len(positional) > len(kind._fields):
            raise TypeError(f"{kind.__name__} takes at most {len(kind._fields)} arguments")
        given = dict(zip(kind._fields, positional, strict=False)) if positional else {}
        for name in named:
            if name not in kind._fields or name in given:
                raise TypeError(f"{kind.__name__} got an unknown or repeated field {name!r}")
        given |= named
        for name in kind._required:
            if name not in given:
                raise TypeError(f"{kind.__name__} needs the field {name!r}")
        object.__setattr__(self, "__dict__", kind._fields | given)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**(vars(self) | changes))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable: use .replace({name}=...)")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"
