"""Which of a project's rule folders and policy files the user has vouched for, as they then were.

Format 1 is the folder `trust/v1`, with one file for each that holds its content's digest. A policy
is filed under the folder that it governs, so a link to a trusted policy does not borrow the trust.
"""

import os

from tinyjuice.rules import layers
from tinyjuice.storage import files, paths


def _record(path: str) -> str:
    return os.path.join(paths.state_dir(), "trust", "v1", layers.folder_key(path))


def holds(folder: layers.Folder, digest: str) -> bool:
    return folder.layer != layers.PROJECT or is_granted(folder.path, digest)


def is_granted(path: str, digest: str) -> bool:
    try:
        with open(_record(path), "rb") as file:
            return file.read() == digest.encode()
    except OSError:
        return False


def grant(path: str, digest: str) -> None:
    files.write_atomic(_record(path), digest.encode())


def revoke(path: str) -> bool:
    """Whether there was any trust to end."""
    try:
        os.unlink(_record(path))
    except FileNotFoundError:
        return False
    return True
