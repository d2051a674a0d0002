"""The one table of policy keys, the types of their values, and where policy files are.

A key's validation, JSON Schema, environment variable, need for trust and line in `explain` all
follow from its line in `Values`. After a change, run `make index` and give the key a row
in docs/policy.md.
"""

import os
from typing import Annotated, Any

from tinyjuice.base.record import Record
from tinyjuice.base.types import CompressOptions, ContentKind
from tinyjuice.storage import paths
from tinyjuice.view.job import DEFAULT_BUDGET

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


class Values(Record):
    """Each key's type, meaning and default."""

    profile: Annotated[
        str,
        Level(
            "off changes nothing, light only folds, full may cut, max may cut reads too.",
            *("off", "light", "full", "max"),
        ),
    ] = "full"
    budget: Annotated[int, Number("Tokens past which a view is cut.", least=1)] = DEFAULT_BUDGET
    inventory: Annotated[
        str,
        Level(
            "Which listings of paths may be compacted.",
            *("skip-all", "allow-safe-inventory", "skip-file-content", "compact-all"),
        ),
    ] = "allow-safe-inventory"
    exact_logs: Annotated[bool, Switch("Leave log files exact.", shows_more_when=True)] = False
    repeats: Annotated[bool, Switch("Refer back to lines that the model already has.")] = True
    repeat_reads: Annotated[bool, Switch("Refer back within exact reads too.")] = False
    ageing: Annotated[bool, Switch("Age old results unasked. The profile max implies it.")] = False
    ledger: Annotated[bool, Switch("Record each call's sizes for reports.")] = True
    router_enabled: Annotated[bool, Switch("False turns tinyjuice off.")] = True
    ccr_enabled: Annotated[bool, Switch("False: nothing is stored, and so nothing is cut.")] = True
    search_enabled: Annotated[bool, Switch("Compact search results.")] = True
    code_enabled: Annotated[bool, Switch("Outline source code that is not an exact read.")] = False
    html_enabled: Annotated[bool, Switch("Turn HTML into text.")] = True
    ml_text_enabled: Annotated[bool, Switch("Give plain text to the ML callback.")] = False
    min_bytes_to_compress: Annotated[int, Number("Smaller output is left alone.", least=0)] = 512
    ccr_min_tokens: Annotated[int, Number("Output of fewer tokens is never cut.", least=0)] = 100
    max_inline_chars: Annotated[int | None, Number("A cap on a view's length.", least=1)] = None
    ml_callback: Annotated[
        str | None,
        Key(
            "module:function. Only in the user's own file.",
            fix='use "module:function"',
            pattern=r"^[\w.]+:[\w.]+$",
        ),
    ] = None
    raw: Annotated[bool, Switch("Leave the output as it is.", shows_more_when=True)] = False
    kind: Annotated[str | None, Choice("Skip detection.", *map(str, ContentKind))] = None
    store: Annotated[bool, Switch("False: never stored, and so never cut.")] = True

    @property
    def options(self) -> CompressOptions:
        """The keys that the library has too."""
        return CompressOptions(**{name: getattr(self, name) for name in vars(CompressOptions())})


KEYS: dict[str, Key] = {name: hint.__metadata__[0] for name, hint in Values.__annotations__.items()}
# What an `[[override]]` can set. Of these, only `budget` can also stand at the top of a file.
EFFECTS = ("raw", "budget", "kind", "store")
TOP_LEVEL = tuple(name for name in KEYS if name == "budget" or name not in EFFECTS)


def off_file() -> str:
    """While it exists, `profile` is off for this user, whatever else is set."""
    return os.path.join(paths.config_dir(), "off")


def user_file() -> str:
    return os.path.join(paths.config_dir(), "policy.toml")


def project_file(folder: str) -> str:
    return os.path.join(folder, ".tinyjuice", "policy.toml")


def variable_of(key: str) -> str:
    return f"TINYJUICE_{key.upper()}"
