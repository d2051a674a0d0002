"""The flags that a host was started with, which no payload tells."""

import os

# How far up to look: the host, the shell that it starts the hook with, and two wrappers.
_ANCESTORS = 4


def command_words() -> list[str] | None:
    """The command lines of the processes above this one, or None if they cannot be seen."""
    words, process = [], os.getppid()
    try:
        for _ in range(_ANCESTORS):
            if process > 0:
                process, line = _parent_and_command(process)
                words += line.split()
    except (OSError, ValueError):
        return None
    return words


def _parent_and_command(process: int) -> tuple[int, str]:
    if os.path.isdir("/proc/self"):
        with open(f"/proc/{process}/stat", "rb") as stat:
            parent = stat.read().rpartition(b")")[2].split()[1]
        with open(f"/proc/{process}/cmdline", "rb") as file:
            return int(parent), os.fsdecode(file.read()).replace("\0", " ")
    import subprocess

    argv = ["/bin/ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)]
    parent, line = subprocess.run(argv, capture_output=True).stdout.split(None, 1)
    return int(parent), os.fsdecode(line)
