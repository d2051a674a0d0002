"""Reads one policy file. Validating needs pydantic, so its result is cached."""

import hashlib
import json
import os
from typing import Any

from tinyjuice.base.record import Record
from tinyjuice.policies import keys
from tinyjuice.storage import stamped, trust

_MAX_BYTES = 256 * 1024
_SEE_MORE = "put the file itself here to learn more"


class PolicyFile(Record):
    # The keys that it sets. Empty if it has problems.
    table: dict[str, Any]
    problems: list[str]
    # A note for each key that this release does not know.
    skipped: list[str]
    # Whether it is a repository's file that is reached through a symbolic link.
    is_link: bool = False

    @property
    def digest(self) -> str:
        """A hash of its settings, whatever its comments and layout."""
        return hashlib.sha256(json.dumps(self.table, sort_keys=True).encode()).hexdigest()

    def is_trusted(self, root: str) -> bool:
        """A link could lead to a policy that the user trusts elsewhere, so it needs its own."""
        return trust.is_granted(self.digest, root if self.is_link else None)


def load(path: str, is_users: bool) -> PolicyFile:
    if not os.path.isfile(path):  # opening a pipe would block
        return _broken("is not a regular file, or is a link to nothing; remove it")
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        return _broken(f"cannot be read ({error.strerror}); fix its permissions or remove it")
    if len(data) > _MAX_BYTES:
        return _broken(f"is larger than {_MAX_BYTES // 1024} KiB; shorten it")

    is_link = not is_users and any(map(os.path.islink, (path, os.path.dirname(path))))
    stamp = stamped.status(keys.__file__), is_users, is_link, data
    table, problems, skipped = stamped.cached(
        stamped.entry("policies", path), stamp, lambda: _validated(data, is_users, is_link)
    )
    return PolicyFile(table, problems, skipped, is_link)


def _broken(problem: str) -> PolicyFile:
    return PolicyFile({}, [problem], [])


def _validated(data: bytes, is_users: bool, is_link: bool) -> tuple[object, list[str], list[str]]:
    from tinyjuice.policies import validation

    table, problems, skipped = validation.check(data, is_users)
    # A repository's link may lead to any of the user's files, and messages quote what they find.
    if is_link and problems:
        problems = [f"is a symbolic link to no valid policy; {_SEE_MORE}"]
    if is_link and skipped:
        skipped = [f"is a symbolic link to a file with unknown keys; {_SEE_MORE}"]
    return table, problems, skipped
