"""Which version of a host is on PATH."""

import re
import shutil
import subprocess

from tinyjuice.install.host import Finding, Status
from tinyjuice.install.installer import Installer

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
    version = re.search(rb"(\d+)\.(\d+)\.(\d+)", done.stdout or done.stderr)
    return tuple(map(int, version.groups())) if version else None


def spelled(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def untested(host: Installer) -> list[Finding]:
    """A warning if the host on PATH is older than the tested one, or has another major version."""
    if not host.tested_versions or (version := on_path(host.program)) is None:
        return []
    tested = [tuple(map(int, one.split("."))) for one in host.tested_versions]
    same_major = [one for one in tested if one[0] == version[0]]
    if same_major and version >= same_major[0]:
        return []
    is_newer = version > max(tested)
    age = "a newer major version than" if is_newer else "older than"
    nearest = spelled(max(tested) if is_newer else (same_major or [min(tested)])[0])
    message = f"{spelled(version)} is {age} the tested {nearest}, and may get no views"
    fix = f"if `tinyjuice stats` shows none, update {'tinyjuice' if is_newer else host.title}"
    return [Finding(host.name, Status.WARNING, message, fix)]
