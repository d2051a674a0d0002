"""Reads one policy file. Validating is slow to import, so its result is cached."""

import hashlib
import json
import os
from typing import Any

from tinyjuice.storage import stamped, trust

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_BYTES = 256 * 1024
_VALIDATOR = os.path.join(os.path.dirname(__file__), "keys.py")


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

    is_link = not is_users and _is_link(path)
    stamp = stamped.status(_VALIDATOR), is_users, is_link, data
    table, problems = stamped.cached(
        stamped.entry("policies", path), stamp, lambda: _validated(data, is_users, is_link)
    )
    return table, problems


def _validated(data: bytes, is_users: bool, is_link: bool) -> "tuple[dict[str, Any], list[str]]":
    from tinyjuice.policies import validation

    table, problems = validation.check(data, is_users)
    # A repository's link may lead to any of the user's files, and messages quote what they find.
    if problems and is_link:
        problems = ["is a symbolic link to no valid policy; put the file itself here to learn why"]
    return table, problems


def is_trusted(path: str, root: str, table: "dict[str, Any]") -> bool:
    """A link could lead to a policy that the user trusts elsewhere, so it needs its own trust."""
    return trust.is_granted(digest(table), root if _is_link(path) else None)


def _is_link(path: str) -> bool:
    return os.path.islink(path) or os.path.islink(os.path.dirname(path))


def digest(table: "dict[str, Any]") -> str:
    """Names what a policy says, whatever its comments and layout."""
    return hashlib.sha256(json.dumps(table, sort_keys=True).encode()).hexdigest()
