"""Which of a project's rule folders the user has vouched for, and with what content.

Format 1 is the folder `trust/v1`, with one file per rule folder that holds its rules' digest.
"""

import os

from tinyjuice.rules import layers
from tinyjuice.storage import files, paths


def _record(folder: layers.Folder) -> str:
    return os.path.join(paths.state_dir(), "trust", "v1", layers.folder_key(folder.path))


def holds(folder: layers.Folder, digest: str) -> bool:
    if folder.layer != layers.PROJECT:
        return True
    try:
        with open(_record(folder), "rb") as file:
            return file.read() == digest.encode()
    except OSError:
        return False


def grant(folder: layers.Folder, digest: str) -> None:
    files.write_atomic(_record(folder), digest.encode())


def revoke(folder: layers.Folder) -> bool:
    """Whether there was any trust to end."""
    try:
        os.unlink(_record(folder))
    except FileNotFoundError:
        return False
    return True
