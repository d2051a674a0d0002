"""A file on disk, read in order to find its lines in a tool's output."""

import os


def read(path: str, most_bytes: int) -> bytes | None:
    """None unless it is a regular file of at most this size, which did not change meanwhile."""
    try:
        # Opening a pipe would block, and a file under /proc has content but no size.
        if not os.path.isfile(path) or (size := os.path.getsize(path)) > most_bytes:
            return None
        with open(path, "rb") as file:
            data = file.read(size + 1)
    except OSError:
        return None
    return data if len(data) == size else None


def bare(line: str) -> str:
    """The line without what a host may drop: a byte order mark and trailing white space."""
    return line.removeprefix("\ufeff").rstrip()
