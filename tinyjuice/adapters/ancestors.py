"""The host's command line, which no payload has. It is read from the processes above ours."""

import os

# How far up to look: the shell that starts the hook, the host, and two helpers or wrappers.
_ANCESTORS = 4


def command_words() -> list[str] | None:
    """The command lines of the processes above this one, or None if they cannot be seen."""
    found = _processes()
    return None if found is None else [word for words in found.values() for word in words]


def is_interactive(program: str, headless_flags: tuple[str, ...]) -> bool:
    """Whether `program` is seen to run above this process, with a user at its terminal."""
    for process, words in (_processes() or {}).items():
        # A bare word may be the host's name in our own hook's line.
        paths = words[:1] + [word for word in words if "/" in word]
        if any(os.path.basename(path).startswith(program) for path in paths):
            is_headless = any(word.startswith(headless_flags) for word in words)
            return not is_headless and _reads_keys(process)
    return False


def _reads_keys(process: int) -> bool:
    """False if the process's input is known to be a pipe or a file. Only Linux tells."""
    source = f"/proc/{process}/fd/0"
    return not os.path.islink(source) or os.readlink(source).startswith(("/dev/pts", "/dev/tty"))


def _processes() -> dict[int, list[str]] | None:
    found, process = {}, os.getppid()
    try:
        for _ in range(_ANCESTORS):
            if process > 0:
                parent, line = _parent_and_command(process)
                found[process], process = line.split(), parent
    except (OSError, ValueError):
        return None
    return found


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
