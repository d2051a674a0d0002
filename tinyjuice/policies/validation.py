"""From a policy file's bytes to its keys, or to messages that each name the key and the fix."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tinyjuice.base.version import VERSION
from tinyjuice.policies import keys, schema, unknown_keys
from tinyjuice.policies.keys import Choice, plain

Table = dict[str, Any]


def check(data: bytes, is_users: bool) -> tuple[Table, list[str], list[str]]:
    """The keys that the file sets, its errors, and a note for each key that was skipped.

    With any error, it sets no keys.
    """
    try:
        table = _tidy(tomllib.loads(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        return {}, ["is not UTF-8 text; save it as UTF-8"], []
    except tomllib.TOMLDecodeError as error:
        hint = 'write key = "text", key = 3000 or key = true, one a line and each key once'
        return {}, [f"is not valid TOML: {error}{_line_of(error, data)}; {hint}"], []
    except RecursionError:
        return {}, ["is nested too deeply; a policy holds only keys and [[override]] tables"], []
    except ValueError as error:
        return {}, [str(error)], []
    # First and alone, since whatever else looks wrong may be right for that release.
    if needed := _newer_release_needed(table):
        return {}, [f"needs tinyjuice {needed} or later, and this is {VERSION}; upgrade it"], []

    found = unknown_keys.Found()
    found.take_from(table)
    try:
        valid = schema.Policy.model_validate(table).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        messages = (_message(each, table) for each in error.errors())
        return {}, found.errors + list(dict.fromkeys(messages)), found.skipped
    if errors := found.errors or list(_beyond_the_schema(valid, is_users, found.in_overrides)):
        return {}, errors, found.skipped
    for index in found.in_overrides:
        valid["override"][index] = unknown_keys.cautious(valid["override"][index])
    # It is no setting, so raising it does not end the trust in the file.
    valid.pop("min_version", None)
    return valid, [], found.skipped


def _line_of(error: Exception, data: bytes) -> str:
    """The line that a parser's error names, with escapes so that a no-break space can be seen."""
    if not (found := re.search(r"at line (\d+)", str(error))):
        return ""
    line = data.decode("utf-8-sig").split("\n")[int(found[1]) - 1]
    return f", in {line.rstrip()[:60]!a}"


def _tidy(table: Table) -> Table:
    """The table with each key and each choice in its usual spelling."""
    tidied: Table = {}
    for typed, value in table.items():
        name = plain(typed)
        if name in tidied:
            raise ValueError(f"`{name}` is given twice, once as `{typed}`; remove one")
        if isinstance(key := schema.KEYS.get(name), Choice) and isinstance(value, str):
            with contextlib.suppress(ValueError):  # the model reports it
                value = key.parse(value)
        elif name == "override" and isinstance(value, list):
            value = [_tidy(each) if isinstance(each, dict) else each for each in value]
        tidied[name] = value
    return tidied


def _newer_release_needed(table: Table) -> str | None:
    given, pattern = table.get("min_version"), schema.KEYS["min_version"].constraints["pattern"]
    if not isinstance(given, str) or not re.match(pattern, given):
        return None
    needed, ours = (re.findall(r"\d+", each)[:3] for each in (given, VERSION))
    return ".".join(needed) if list(map(int, needed)) > list(map(int, ours)) else None


def _message(error: ErrorDetails, table: Table) -> str:
    place = error["loc"]
    is_in_override = place[0] == "override" and len(place) > 2
    name = str(place[2 if is_in_override else 0])
    prefix = f"override {int(place[1]) + 1}: " if is_in_override else ""
    value = table["override"][place[1]][name] if is_in_override else table[name]
    fix = schema.KEYS[name].fix
    if name == "version" and (value == 1 or not isinstance(value, int)):
        fix = "write `version = 1`, without quotes"
        if str(value).strip() not in ("1", "1.0"):
            fix += "; it is the file's format, and `min_version` asks for a release"
    return f"{prefix}`{name}` cannot be {value!r:.60}; {fix}"


def _beyond_the_schema(table: Table, is_users: bool, incomplete: set[int]) -> Iterator[str]:
    """`incomplete` has the overrides that lost a key, which may have been their only matcher."""
    move = f"move it to {keys.user_file()}"
    if "ml_callback" in table and not is_users:
        yield f"`ml_callback` names code to run, which a repository's policy cannot; {move}"
    for index, override in enumerate(table.get("override", ())):
        prefix = f"override {index + 1}:"
        if override.keys().isdisjoint(schema.MATCHERS) and index not in incomplete:
            yield f"{prefix} it matches nothing; add `command`, `tool` or `path`"
        if override.keys().isdisjoint(keys.EFFECTS) and index not in incomplete:
            yield f"{prefix} it changes nothing; add `raw`, `budget`, `kind` or `store`"
        if override.get("store") and not is_users:
            yield f"{prefix} `store = true` could put the user's secrets on disk; {move}"
