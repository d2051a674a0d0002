"""The file that the host's shell has as its standard output, as the exit trap's hook sees it."""

import contextlib
import fcntl
import glob
import os
import re
import stat
import time
from collections.abc import Iterator

from tinyjuice.adapters.claude_code.config import is_task_output

_PROC_LINK = "/proc/self/fd/1"
_LOCK_TRIES, _LOCK_PAUSE_SECONDS = 10, 0.01


def find(session: str) -> str | None:
    """The file's path, if the host made it. After `exec >build.log` it is a file of the user's."""
    status = os.fstat(1)
    if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1:
        return None
    # After `/clear` the folder keeps the name of the first session.
    own_folder = rf"/(claude-\d+/[^/]+/[\w-]+|{re.escape(session)})/tasks$"
    for path in _candidates(session):
        with contextlib.suppress(OSError):
            if os.path.samestat(os.lstat(path), status):
                is_own = is_task_output(path) and re.search(own_folder, os.path.dirname(path))
                return path if is_own else None
    return None


def _candidates(session: str) -> Iterator[str]:
    if os.path.islink(_PROC_LINK):
        yield os.readlink(_PROC_LINK)
        return
    roots = (os.environ.get("CLAUDE_CODE_TMPDIR"), os.environ.get("TMPDIR"), "/tmp")
    for name in (glob.escape(session), "*"):
        for root in filter(None, roots):
            yield from glob.iglob(f"{glob.escape(root)}/claude-*/*/{name}/tasks/*.output")


def has_other_writer(path: str) -> bool:
    """Whether a child that the command left running still has the file as its output."""
    return _is_in_proc(path) if os.path.islink(_PROC_LINK) else _outlives_our_copy(path)


def open_for_writing(path: str) -> int:
    """The sandbox lets a command write only through the descriptor that it was given."""
    is_still_ours = os.path.samestat(os.fstat(1), os.stat(path))
    return os.dup(1) if is_still_ours else os.open(path, os.O_WRONLY)


def rewrite(descriptor: int, data: bytes) -> None:
    """Writes over the old text before truncating, so that a full disk cannot empty the file."""
    mode = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, mode & ~os.O_APPEND)
    with open(descriptor, "wb", closefd=False) as file:
        file.seek(0)
        file.write(data)
        file.truncate()


def _is_in_proc(path: str) -> bool:
    ours = _ancestors()
    for process in os.listdir("/proc"):
        if process.isdecimal() and process not in ours:
            with contextlib.suppress(OSError):  # it has ended, or is another user's
                if any(os.readlink(f"/proc/{process}/fd/{n}") == path for n in (1, 2)):
                    return True
    return False


def _ancestors() -> list[str]:
    """This process and those that wait for it. A sandbox adds some that hold the file too."""
    found = [os.readlink("/proc/self")]
    with contextlib.suppress(OSError):
        while found[-1] != "0":
            with open(f"/proc/{found[-1]}/stat", "rb") as file:
                found.append(file.read().rpartition(b")")[2].split()[1].decode())
    return found


def _outlives_our_copy(path: str) -> bool:
    """Whether another process has a copy of our standard output, found without /proc.

    A lock lasts until the last copy of its descriptor is closed. We lock ours and close it, and the
    trap closes the shell's. If the file is still locked, another copy is open.
    """
    fcntl.flock(1, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with open(path, "rb") as file:
        for _ in range(_LOCK_TRIES):
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return False
            time.sleep(_LOCK_PAUSE_SECONDS)
    return True
