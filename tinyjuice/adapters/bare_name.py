"""When a footer may say `tinyjuice` in place of this installation's path."""

import os
import shlex
import sys
from collections.abc import Callable

from tinyjuice.adapters.command import Flags

# The permission rules allow the bare name too, so the footer may use it.
BY_NAME = "--by-name"
BARE_NAME = "tinyjuice"


def program(flags: Flags, shell_finds: Callable[[str], bool] = lambda script: True) -> str:
    """The bare name if the host's PATH leads to this installation.

    `shell_finds` is for a host whose shell may have another PATH.
    """
    if not flags.has(BY_NAME) or not flags.program.endswith(f"/{BARE_NAME}"):
        return flags.program
    try:
        [script] = shlex.split(flags.program)
        is_found = finds(os.environ.get("PATH", ""), script) and shell_finds(script)
    except (OSError, ValueError):
        is_found = False
    return BARE_NAME if is_found else flags.program


def finds(search_path: str, script: str) -> bool:
    suffix = ".exe" if sys.platform == "win32" else ""
    for folder in search_path.split(os.pathsep):
        if os.path.isfile(found := os.path.join(folder, BARE_NAME + suffix)):
            return os.path.isabs(folder) and os.path.samefile(found, script + suffix)
    return False
