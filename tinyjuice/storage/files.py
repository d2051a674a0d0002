"""Writing files so that a crash or a second process never sees half of one."""

import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_BINARY = getattr(os, "O_BINARY", 0)
_PAUSES = (0.001, 0.002, 0.005, 0.01, 0.02, *[0.05] * 20)
# A lock on Windows also stops readers, so appenders lock a byte that no file of ours reaches.
_LOCKED_BYTE = 2**30


def _with_retries(action: Callable[[], Result]) -> Result:
    """Retry on Windows, which refuses a file for as long as another process has it open."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def make_private_dir(path: str) -> None:
    """Like `os.makedirs`, but each folder that it creates is the user's alone."""
    path = os.path.abspath(path)
    if not os.path.isdir(path):
        if (parent := os.path.dirname(path)) != path:  # a drive may not exist
            make_private_dir(parent)
        os.makedirs(path, 0o700, exist_ok=True)


def temporary_name(path: str) -> str:
    return f"{path}.{os.urandom(6).hex()}.tmp"


def name_behind(name: str) -> str:
    """The name that `temporary_name` made `name` from, or else `name`."""
    return name[:-17] if name.endswith(".tmp") and name[-17:-16] == "." else name


def digest(data: bytes, digits: int = 32) -> str:
    """A hash that can serve as a file's name."""
    return hashlib.sha256(data).hexdigest()[:digits]


def names_in(folder: str) -> list[str]:
    """Sorted. A folder that cannot be listed has none."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def read(path: str) -> bytes:
    with _with_retries(lambda: open(path, "rb")) as file:
        return file.read()


def remove(path: str) -> None:
    _with_retries(lambda: os.unlink(path))


def write_atomic(path: str, data: bytes, mode: int = 0o600) -> None:
    """Afterwards the file holds `data` or, if this raises, what it held before."""
    make_private_dir(os.path.dirname(path))
    temporary = temporary_name(path)
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        with open(os.open(temporary, flags, 0o600), "wb") as file:
            file.write(data)
        os.chmod(temporary, mode)
        _with_retries(lambda: os.replace(temporary, path))
    except BaseException:
        with contextlib.suppress(OSError):
            os.chmod(temporary, 0o600)  # Windows deletes no read-only file
            os.unlink(temporary)
        raise


def append(path: str, data: bytes) -> int:
    """Append in one write, which parallel hooks cannot interleave. Returns the new size."""
    make_private_dir(os.path.dirname(path))
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | _BINARY
    descriptor = _with_retries(lambda: os.open(path, flags, 0o600))
    try:
        _write_at_end(descriptor, data)
        return os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)


def _write_at_end(descriptor: int, data: bytes) -> None:
    if sys.platform == "win32":
        # There an append is a seek and then a write, so two hooks could write to one place.
        import msvcrt

        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        _with_retries(lambda: msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1))
        try:
            os.write(descriptor, data)
        finally:
            os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
    else:
        os.write(descriptor, data)
