"""Writing files so that a crash or a second process never sees half of one."""

import contextlib
import os

_BINARY = getattr(os, "O_BINARY", 0)


def make_private_dir(path: str) -> None:
    """Like `os.makedirs`, but each folder that it creates is the user's alone."""
    path = os.path.abspath(path)
    if not os.path.isdir(path):
        make_private_dir(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def temporary_name(path: str) -> str:
    return f"{path}.{os.urandom(6).hex()}.tmp"


def write_atomic(path: str, data: bytes, mode: int = 0o600) -> None:
    make_private_dir(os.path.dirname(path))
    temporary = temporary_name(path)
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        with open(os.open(temporary, flags, 0o600), "wb") as file:
            file.write(data)
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def append(path: str, data: bytes) -> int:
    """Append in one write, which parallel hooks cannot interleave. Returns the new size."""
    make_private_dir(os.path.dirname(path))
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | _BINARY, 0o600)
    try:
        os.write(descriptor, data)
        return os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)
