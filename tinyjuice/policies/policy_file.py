"""Reads one policy file. Validating is slow to import, so its result is cached."""

import hashlib
import json
import os
from typing import Any

from tinyjuice.base.version import VERSION
from tinyjuice.storage import files, paths

_MAX_BYTES = 256 * 1024
_CACHE_FORMAT = 2
_PRIME = 2**64 - 59


def load(path: str, is_users: bool) -> "tuple[dict[str, Any], list[str]]":
    """The keys that the file sets, or else what is wrong with it."""
    if not os.path.isfile(path):  # opening a pipe would block
        return {}, ["is not a regular file, or is a link to nothing; remove it"]
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        return {}, [f"cannot be read ({error.strerror}); fix its permissions or remove it"]
    if len(data) > _MAX_BYTES:
        return {}, [f"is larger than {_MAX_BYTES // 1024} KiB; shorten it"]

    # One entry a path, stamped with the content: an edit shows at once and leaves no litter.
    # Two paths that share a name only replace each other's entry.
    is_link = not is_users and any(map(os.path.islink, (path, os.path.dirname(path))))
    name = int.from_bytes(os.fsencode(path)) % _PRIME
    entry = os.path.join(paths.cache_dir(), "policies", f"{name:x}.json")
    stamp = [_CACHE_FORMAT, VERSION, is_users, is_link, hashlib.sha256(data).hexdigest()]
    try:
        with open(entry, "rb") as file:
            cached = json.load(file)
        if cached["stamp"] == stamp:
            return cached["table"], cached["problems"]
    except (OSError, ValueError, TypeError, KeyError):
        pass

    import contextlib

    from tinyjuice.policies import validation

    table, problems = validation.check(data, is_users)
    # A repository's link may lead to any of the user's files, and messages quote what they find.
    if problems and is_link:
        problems = ["is a symbolic link to no valid policy; put the file itself here to learn why"]
    with contextlib.suppress(OSError):
        cached = {"stamp": stamp, "table": table, "problems": problems}
        files.write_atomic(entry, json.dumps(cached).encode())
    return table, problems


def digest(table: "dict[str, Any]") -> str:
    """Names what a policy says, whatever its comments and layout."""
    return hashlib.sha256(json.dumps(table, sort_keys=True).encode()).hexdigest()
