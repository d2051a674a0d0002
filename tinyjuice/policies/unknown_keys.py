"""Tells a key of a newer release, which is skipped, from a mistake, which is an error.

Skipping a mistake could do harm: `stor = false` would store.
"""

from difflib import SequenceMatcher
from typing import Any

from tinyjuice.base.version import VERSION
from tinyjuice.policies import keys, schema
from tinyjuice.policies.keys import plain

_TOP_LEVEL = list(schema.Policy.model_fields)
_IN_OVERRIDE = list(schema.Override.model_fields)
# Keys that similar tools have, and that no release will.
_REFUSED = {
    **dict.fromkeys(
        ("ccr_dir", "store_dir", "cache_dir"),
        "a policy cannot move the store: remove it and set TINYJUICE_CCR_DIR",
    ),
    "lossy_without_ccr": "a view is never cut unless its original is stored: remove it",
    **dict.fromkeys(("enabled", "disabled", "off"), 'to turn tinyjuice off, use profile = "off"'),
}


class Found:
    """The unknown keys of one file."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.skipped: list[str] = []
        # The index of each override that had any.
        self.in_overrides: set[int] = set()

    def take_from(self, table: dict[str, Any]) -> None:
        """Remove every unknown key from the file's table, and note it here."""
        self._take(table, _TOP_LEVEL, "", "")
        overrides = table.get("override")
        for index, override in enumerate(overrides if isinstance(overrides, list) else ()):
            if isinstance(override, dict) and override.keys() - _IN_OVERRIDE:
                self.in_overrides.add(index)
                effect = ", and the override can only show more or store less"
                self._take(override, _IN_OVERRIDE, f"override {index + 1}: ", effect)

    def _take(self, table: dict[str, Any], known: list[str], prefix: str, effect: str) -> None:
        for name in [name for name in table if name not in known]:
            start = f"{prefix}unknown key `{name:.80}`"
            if fix := _fix(name, table.pop(name), known):
                self.errors.append(f"{start}; {fix}")
            else:
                advice = f"upgrade tinyjuice from {VERSION}, or remove it"
                self.skipped.append(f"{start} is skipped{effect}; {advice}")


def cautious(override: dict[str, Any]) -> dict[str, Any]:
    """What is safe to do with an override that had an unknown key.

    That key may have narrowed it, so it must not show less. If it was the only effect, it may have
    kept output off the disk. If it was the only matcher, any call may have been meant.
    """
    if override.keys().isdisjoint(schema.MATCHERS):
        return {"tool": "*", "store": False} if override.get("store") is False else {}
    if override.keys().isdisjoint(keys.EFFECTS):
        return override | {"store": False}
    return override | {"had_unknown_keys": True}


def _fix(name: str, value: object, known: list[str]) -> str | None:
    """How to mend a mistake. None if the key may well be a newer release's."""
    if name in _TOP_LEVEL:
        return "move it above the first [[override]]"
    if name in _IN_OVERRIDE:
        return "put it under a line [[override]]"
    if name in _REFUSED:
        return _REFUSED[name]
    for near in (*known, "store", "raw", *_TOP_LEVEL):
        if _is_near(name, near):
            return f"the nearest known key is `{near}`"
    if "store" in name and isinstance(value, bool):
        return "the nearest known key is `store`"
    inner = _names_within(value)
    if inner.intersection(_TOP_LEVEL) and isinstance(value, dict):
        return f"remove the line [{name:.80}], as these keys belong at the top of the file"
    if inner.intersection(("store", "raw")):
        return schema.KEYS["override"].fix
    return None


def _names_within(value: object) -> set[str]:
    """The keys of a table or of a list of tables, and of the tables that those hold."""
    names, waiting = set[str](), [value]
    for each in waiting:
        if isinstance(each, dict):
            names.update(map(plain, each))
            waiting += each.values()
        elif isinstance(each, list):
            waiting += each
    return names


def _is_near(name: str, known: str) -> bool:
    """Whether they differ by one slip of the hand, or by two letters more or fewer."""
    typed, meant = _letters(name[:80]), _letters(known)
    if typed.endswith("enabled") or typed + "enabled" == meant:
        # Any two switches would look alike with this ending.
        typed, meant = typed.removesuffix("enabled"), meant.removesuffix("enabled")
    same = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    extra, missing = len(typed) - same, len(meant) - same
    return max(extra, missing) <= 1 or (extra + missing <= 2 and len(meant) >= 5)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))
