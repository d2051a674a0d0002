"""Originals for text that leaves a conversation after it was shown, as ageing needs them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from tinyjuice import policies
from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.base.text import to_bytes
from tinyjuice.engine import publish
from tinyjuice.engine.reads import seen
from tinyjuice.policies import secrecy, settings
from tinyjuice.storage import memory, store
from tinyjuice.view import markers

PLACEHOLDER = publish.keep_nothing("")
# A sweep leaves a tenth of the store free, and hooks need some of the rest.
_SHARE_OF_STORE = 0.8


class Original(Record):
    """What a view was made from."""

    token: str
    lines: int
    # False if the result holds other text too, so that it must itself be stored.
    has_all: bool


class Allowance:
    """Which outputs of one conversation may be stored whole, and then be taken away."""

    def __init__(self, kept: Iterable[str]) -> None:
        """Renews the originals of `kept`, and leaves them their room in the store."""
        used, cap = sum(map(store.renew, kept)), store.max_bytes()
        self._room = cap * _SHARE_OF_STORE - used if cap else float("inf")
        self._settings_in = cache(settings.load)

    def admits(self, call: ToolCall, files: Sequence[str]) -> bool:
        """`files` are those that the call touched. A patch names them only in its text."""
        unnamed = () if call.path or call.command else files
        calls = (call, *(call.replace(path=file, output="") for file in unnamed))
        size = len(to_bytes(call.output))
        if size > self._room or not all(map(self._may_store, calls)):
            return False
        self._room -= size
        return True

    def _may_store(self, call: ToolCall) -> bool:
        in_force = self._settings_in(call.cwd)
        if call.command or in_force.overrides:
            # The output is searched for secrets once, below.
            in_force = policies.settings_for(call.replace(output=""))
        values, is_on = in_force.values, not in_force.problems and not in_force.turned_off_by
        is_allowed = is_on and values.ccr_enabled and values.store and not values.raw
        return is_allowed and not secrecy.keeps_off_disk(call)


def behind(text: str) -> Original | None:
    """The original of a view, if `text` is one and the store still has it."""
    if not (footer := markers.last_footer(text)):
        return None
    try:
        original = store.get(footer[0])
    except (ValueError, LookupError):
        return None
    # Our own words are in brackets or on the footer's line.
    body = "\n".join(line for line in text.split("\n") if not markers.last_footer(line))
    words = set(re.findall(r"\w{3,}", re.sub(r"\[[^\[\]\n]*\]", " ", body) + footer[1]))
    lines = original.rstrip("\n").count("\n") + 1
    return Original(footer[0], lines, all(word in original for word in words))


def renew(tokens: Iterable[str]) -> None:
    for token in tokens:
        store.renew(token)


def keep_all(texts: Sequence[str], kept: Iterable[str], session: str | None) -> list[str]:
    """Store each text, and forget that the model has seen anything. Returns the tokens.

    An `Allowance` has checked that they fit. Raises OSError if one could not be stored, or
    pushed out an original of `kept`.
    """
    tokens = store.put_all(texts)
    if not all(map(store.holds, kept)):
        raise OSError("the store is too small to hold them all")
    if session is None:
        memory.forget_all()
    else:
        memory.forget(session)
        seen.forget(session)
    return tokens


def names_referred_to(text: str) -> list[str]:
    """The names of the results that `text` refers to. See `repeats.could_name`."""
    return re.findall(r"same as earlier in `([^`\n]*)`", text)
