"""Which names an agent took from a tool result, and whether a view would have hidden them."""

import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache

from tinyjuice.base.text import strip_colour

NEXT_CALLS = 3
_SHORTEST, _LONGEST = 6, 100
_WORD = re.compile(r"\w+")
_FILE = re.compile(r"(?<![\w-])[\w-]{1,80}+\.[a-z]{1,5}\b")
# What sets `load_disk`, `AppConfig` and `6f61ee7` apart from words that anyone might type.
_UNLIKE_PROSE = re.compile(r"[_\d]|[a-z][A-Z]")


@lru_cache(maxsize=4)  # each text is followed under several profiles
def found_in(text: str) -> frozenset[str]:
    plain = strip_colour(text)
    words = filter(_UNLIKE_PROSE.search, set(_WORD.findall(plain)))
    found = (*words, *_FILE.findall(plain))
    return frozenset(name for name in found if _SHORTEST <= len(name) <= _LONGEST)


@dataclass
class _Watched:
    """A result that became a view, for as long as a call may draw on it."""

    family: str
    tokens: int
    # The names that the agent first met in it.
    fresh: set[str]
    # The number of the last call that counts as drawing on it.
    last_call: int
    key: str


@dataclass(frozen=True)
class Use:
    """A call typed `name`, which the agent had first met in a recent result."""

    name: str
    family: str
    hidden: bool
    # The size of the whole result if this is its first hidden name, and otherwise 0.
    tokens_to_retrieve: int
    # The `key` that `Tracker.watch` was given with that result.
    key: str = ""


class Tracker:
    """Follows one model context."""

    def __init__(self) -> None:
        # What the model would have met, had it been given the views.
        self._known: set[str] = set()
        self._watched: deque[_Watched] = deque()
        self._calls = 0

    def hear(self, text: str) -> None:
        """Text that the model gets with or without us."""
        self._known |= found_in(text)

    def watch(self, shown: str, view: str, family: str, tokens: int, key: str = "") -> None:
        """The agent was given `shown`, and would have been given `view` in its place."""
        fresh, visible = set(found_in(shown) - self._known), found_in(view)
        for result in self._watched:  # a name is charged to the latest result that held it
            result.fresh -= fresh
        self._known |= visible
        last_call = self._calls + NEXT_CALLS
        self._watched.append(_Watched(family, tokens, fresh, last_call, key))

    def call(self, typed: str) -> list[Use]:
        self._calls += 1
        while self._watched and self._watched[0].last_call < self._calls:
            self._watched.popleft()
        names, uses = found_in(typed), []
        for result in self._watched:
            for name in sorted(names & result.fresh):
                hidden = name not in self._known
                cost = result.tokens if hidden else 0
                uses.append(Use(name, result.family, hidden, cost, result.key))
                if hidden:
                    result.tokens = 0
            result.fresh -= names
        self._known |= names
        return uses
