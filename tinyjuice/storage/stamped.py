"""Keeps a result that is slow to work out in a file, for as long as its inputs stay the same.

Nothing is kept in memory, so a long-lived process sees a change as soon as a fresh one does.
"""

import contextlib
import json
import os
from collections.abc import Callable
from typing import Any

from tinyjuice.base.version import VERSION
from tinyjuice.storage import files, paths


def cached(
    path: str, stamp: object, make: Callable[[], Any], loads: Callable[[bytes], Any] = json.loads
) -> Any:
    """The JSON value that `make` returns, read from `path` if it was saved with the same `stamp`.

    The file starts with a checksum of the release, the stamp and the value. If it is stale,
    damaged or cannot be written, the value is simply made again.
    """
    seed = ascii((VERSION, stamp)).encode()
    with contextlib.suppress(OSError, ValueError):
        checksum, _, body = files.read(path).partition(b"\n")
        if checksum == files.digest(seed + body).encode():
            return loads(body)
    value = make()
    body = json.dumps(value, separators=(",", ":")).encode()
    with contextlib.suppress(OSError):
        files.write_atomic(path, files.digest(seed + body).encode() + b"\n" + body)
    return value


def entry(section: str, source: str) -> str:
    """A file in the cache for what is made from the path `source`."""
    return os.path.join(paths.cache_dir(), section, files.digest(os.fsencode(source)))


def status(path: str) -> tuple[object, ...]:
    """A stamp that changes whenever the file does."""
    try:
        found = os.stat(path)
    except OSError:
        return (path,)
    return path, found.st_size, found.st_mtime_ns, found.st_ctime_ns
