"""The types of value that a policy key can have."""

from typing import Any

_BOOLEANS = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}


class Key:
    """A key that only a file can set, and a repository's file only once it is trusted."""

    def __init__(self, about: str, fix: str, **constraints: Any) -> None:
        self.about = about
        # What to tell someone who gave a wrong value.
        self.fix = fix
        # Arguments for pydantic's `Field`.
        self.constraints = constraints

    def parse(self, text: str) -> object:
        """The value of the key's environment variable. Raises ValueError, with the fix."""
        raise ValueError("set it in your own policy file")

    def shows_as_much(self, value: Any, than: Any) -> bool:
        """Whether `value` hides nothing that `than` would show, so that it needs no trust."""
        return False


class Switch(Key):
    def __init__(self, about: str, shows_more_when: bool = False) -> None:
        super().__init__(about, "use true or false, without quotes")
        self.shows_more_when = shows_more_when

    def parse(self, text: str) -> bool:
        if text not in _BOOLEANS:
            raise ValueError(f"use one of {', '.join(_BOOLEANS)}")
        return _BOOLEANS[text]

    def shows_as_much(self, value: bool, than: bool) -> bool:
        return value in (than, self.shows_more_when)


class Number(Key):
    """A whole number. A larger one never shows less, and None is no limit at all."""

    def __init__(self, about: str, least: int) -> None:
        super().__init__(about, f"use a whole number from {least}, without quotes", ge=least)
        self.least = least

    def parse(self, text: str) -> int:
        if not text.isdecimal() or int(text) < self.least:
            raise ValueError(f"use a whole number from {self.least}")
        return int(text)

    def shows_as_much(self, value: int, than: int | None) -> bool:
        return than is not None and value >= than


class Choice(Key):
    def __init__(self, about: str, *choices: str) -> None:
        super().__init__(about, f"use one of {', '.join(choices)}")
        self.choices = choices

    def parse(self, text: str) -> str:
        for choice in self.choices:
            if plain(choice) == plain(text):
                return choice
        raise ValueError(self.fix)


class Level(Choice):
    """Choices that are listed from the fullest view to the shortest."""

    def shows_as_much(self, value: str, than: str) -> bool:
        return self.choices.index(value) <= self.choices.index(than)


def plain(name: str) -> str:
    """Letter case, and `-` for `_`, make no difference to a key or a choice."""
    return name.strip().lower().replace("-", "_")
