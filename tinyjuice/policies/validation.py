"""From a policy file's bytes to its keys, or to messages that each name the key and the fix."""

import difflib
import tomllib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tinyjuice.base.types import ContentKind
from tinyjuice.policies import keys, schema

_MATCHES = ("command", "tool", "path")
_EFFECTS = ("raw", "budget", "kind", "store")
_CHOICES = {**keys.CHOICES, "kind": tuple(kind.value for kind in ContentKind)}
_FIXES = {
    "version": "this tinyjuice reads only `version = 1`; upgrade it, or remove the key",
    "override": "start each override with the line [[override]]",
    "ml_callback": 'use "module:function"',
    **dict.fromkeys(_MATCHES, "use a glob of 1 to 500 characters in quotes, or a list of them"),
    **{key: f"use one of {', '.join(choices)}" for key, choices in _CHOICES.items()},
    **{
        key: f"use a whole number from {least}, without quotes"
        for key, least in keys.MINIMUMS.items()
    },
}
_STORE_MOVERS = ("ccr_dir", "store_dir", "cache_dir")


def check(data: bytes, is_users: bool) -> tuple[dict[str, Any], list[str]]:
    try:
        table = _tidy(tomllib.loads(data.decode("utf-8-sig")))
        policy = schema.Policy.model_validate(table)
    except UnicodeDecodeError:
        return {}, ["is not UTF-8 text; save it as UTF-8"]
    except ValidationError as error:
        return {}, list(dict.fromkeys(_message(each, table) for each in error.errors()))
    except tomllib.TOMLDecodeError as error:
        hint = 'write key = "text", key = 3000 or key = true, one a line and each key once'
        return {}, [f"is not valid TOML: {error}; {hint}"]
    except RecursionError:
        return {}, ["is nested too deeply; a policy holds only keys and [[override]] tables"]
    except ValueError as error:
        return {}, [str(error)]
    problems = list(_beyond_the_schema(policy, is_users))
    return {} if problems else policy.model_dump(mode="json", exclude_unset=True), problems


def _tidy(table: dict[str, Any]) -> dict[str, Any]:
    """Letter case, and `-` for `_`, make no difference to keys and named choices."""
    tidied: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.strip().lower().replace("-", "_")
        if key in tidied:
            raise ValueError(f"`{key}` is given twice, once as `{typed}`; remove one")
        if key in _CHOICES and isinstance(value, str):
            spellings = {choice.replace("-", "_"): choice for choice in _CHOICES[key]}
            value = spellings.get(value.strip().lower().replace("-", "_"), value)
        elif key == "override" and isinstance(value, list):
            value = [_tidy(each) if isinstance(each, dict) else each for each in value]
        tidied[key] = value
    return tidied


def _message(error: ErrorDetails, table: dict[str, Any]) -> str:
    place = error["loc"]
    is_in_override = place[0] == "override" and len(place) > 2
    key = str(place[2 if is_in_override else 0])
    prefix = f"override {int(place[1]) + 1}: " if is_in_override else ""
    if error["type"] == "extra_forbidden":
        return f"{prefix}unknown key `{key}`; {_fix_for_unknown(key, table, is_in_override)}"
    value = table["override"][place[1]][key] if is_in_override else table[key]
    fix = _FIXES.get(key, "use true or false, without quotes")
    return f"{prefix}`{key}` cannot be {value!r:.60}; {fix}"


def _fix_for_unknown(key: str, table: dict[str, Any], is_in_override: bool) -> str:
    top_level, in_override = schema.Policy.model_fields, schema.Override.model_fields
    if is_in_override and key in top_level:
        return "move it above the first [[override]]"
    if not is_in_override and key in in_override:
        return "put it under a line [[override]]"
    if key in _STORE_MOVERS:
        return "a policy cannot move the store: remove it and set TINYJUICE_CCR_DIR"
    if key == "lossy_without_ccr":
        return "a view is never cut unless its original is stored: remove it"
    if isinstance(section := table.get(key), dict) and section.keys() & top_level.keys():
        return f"remove the line [{key}], as these keys belong at the top of the file"
    known = in_override if is_in_override else top_level
    return f"the nearest known key is `{difflib.get_close_matches(key[:80], known, 1, 0)[0]}`"


def _beyond_the_schema(policy: schema.Policy, is_users: bool) -> Iterator[str]:
    move = f"move it to {keys.user_file()}"
    if policy.ml_callback and not is_users:
        yield f"`ml_callback` names code to run, which a repository's policy cannot; {move}"
    for number, override in enumerate(policy.override, 1):
        if override.model_fields_set.isdisjoint(_MATCHES):
            yield f"override {number}: it matches nothing; add `command`, `tool` or `path`"
        if override.model_fields_set.isdisjoint(_EFFECTS):
            yield f"override {number}: it changes nothing; add `raw`, `budget`, `kind` or `store`"
        if override.store and not is_users:
            yield f"override {number}: `store = true` could put the user's secrets on disk; {move}"
