"""Which version of a host is on PATH."""

import re
import shutil
import subprocess

from tinyjuice.install.host import Finding, Status

_SECONDS = 10


def on_path(program: str) -> tuple[int, ...] | None:
    """None if the program is missing or does not say."""
    if (found := shutil.which(program)) is None:
        return None
    try:
        done = subprocess.run(
            [found, "--version"], capture_output=True, stdin=subprocess.DEVNULL, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(rb"(\d+)\.(\d+)\.(\d+)", done.stdout)
    return tuple(map(int, version.groups())) if version else None


def spelled(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def older_than(tested: tuple[int, ...], program: str) -> list[Finding]:
    """For a host whose first version that works with us is not known."""
    if (version := on_path(program)) is None or version >= tested:
        return []
    message = f"{spelled(version)} is older than the tested {spelled(tested)}, and may get no views"
    return [Finding(program, Status.WARNING, message, "update it if `tinyjuice stats` shows none")]
