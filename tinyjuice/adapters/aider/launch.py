"""`tinyjuice aider`: finds Aider's own interpreter and starts aider_patch.py in it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

from tinyjuice.adapters.command import hook_argv
from tinyjuice.base.text import from_bytes

_NO_INTERPRETER = "cannot tell which Python runs {}"
_CHECK_SECONDS = 60


def find_aider() -> str | None:
    return shutil.which("aider") or shutil.which("aider", path=sysconfig.get_path("scripts"))


def _interpreter(aider: str) -> list[str] | None:
    with open(aider, "rb") as file:
        first, second = (from_bytes(file.readline(4096)).strip() for _ in range(2))
    words = first[2:].split() if first.startswith("#!") else []
    if second.startswith("'''exec' ") and "$(" not in second:  # for a long path, or one with spaces
        words = shlex.split(second)[1:-2]
    if any(Path(word).name.startswith("python") for word in words):
        return words
    # A version manager's shim, a relocatable environment and Windows have a Python beside it.
    beside = shutil.which("python", path=Path(aider).resolve().parent)
    return [beside] if beside else None


def _patched(aider: str) -> list[str] | None:
    python, script = _interpreter(aider), Path(__file__).with_name("aider_patch.py")
    return python and [*python, str(script), json.dumps(hook_argv("aider"))]


def launch(arguments: list[str]) -> NoReturn:
    """Run Aider with compact command, test and lint output. All arguments go to Aider."""
    if (aider := find_aider()) is None:
        raise FileNotFoundError("`aider` is not on PATH; install aider-chat first")
    if (patched := _patched(aider)) is None:
        print(f"tinyjuice: {_NO_INTERPRETER.format(aider)}; running it unchanged", file=sys.stderr)
    argv = [*(patched or []), aider, *arguments]
    if sys.platform == "win32":  # there, exec gives the console back before Aider has ended
        sys.exit(subprocess.call(argv))
    os.execv(argv[0], argv)


def problem(aider: str) -> str | None:
    """Why the launcher would run this Aider unchanged, if it would."""
    try:
        if (patched := _patched(aider)) is None:
            return _NO_INTERPRETER.format(aider)
        done = subprocess.run(patched, capture_output=True, timeout=_CHECK_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"cannot start the Python of {aider}: {error}"
    return from_bytes(done.stderr).strip().rpartition("\n")[2] if done.returncode else None
