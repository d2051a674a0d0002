"""The project policies and rule folders that the user has trusted, by the digest of their content.

Trust follows content, so a worktree or a second clone with the same files has it too.

Format 1 is the folder `trust/v1`, in which each file holds one trusted digest. Its name starts with
a key for the place where trust was given, so that revoking there also ends earlier versions' trust.
The rest of the name, if there is any, is a dot and the digest, which spares a hook from reading it.
"""

import contextlib
import os

from tinyjuice.storage import files, paths


def is_granted(digest: str, place: str | None = None) -> bool:
    """With `place`, only trust that was given there counts."""
    key = _key(place) if place else ""
    return any(name.startswith(key) and _holds(name, digest) for name in files.names_in(_folder()))


def grant(place: str, digest: str) -> None:
    files.write_atomic(os.path.join(_folder(), f"{_key(place)}.{digest}"), digest.encode())


def revoke(place: str, digest: str) -> bool:
    """End all trust given at `place`, and any in `digest`. Returns whether there was some."""
    names = files.names_in(_folder())
    ended = [name for name in names if name.startswith(_key(place)) or _holds(name, digest)]
    for name in ended:
        files.remove(os.path.join(_folder(), name))
    return bool(ended)


def _folder() -> str:
    return os.path.join(paths.state_dir(), "trust", "v1")


def _key(place: str) -> str:
    return files.digest(os.fsencode(os.path.realpath(place)))


def _holds(name: str, digest: str) -> bool:
    if "." in name:
        return name.endswith(f".{digest}")
    with contextlib.suppress(OSError):
        return files.read(os.path.join(_folder(), name)) == digest.encode()
    return False
