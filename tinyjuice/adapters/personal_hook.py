"""Whether the user's own hook answers a call, so that a project's checked-in hook need not.

Finding the user's entry is not enough: a home that is mounted in a container, or that outlived an
installation, names a Python that is not there.
"""

import json
import os
import sys
from collections.abc import Iterator

from tinyjuice.adapters import folder_of, hook_line
from tinyjuice.adapters.command import SHARED
from tinyjuice.adapters.host_settings import blank_comments
from tinyjuice.adapters.payloads import value_at

_PROBE_SECONDS = 3


def answers_for(host: str) -> bool:
    folder = folder_of(host)
    path = os.path.join(folder.config_dir(), folder.HOOK_FILE)
    is_on = getattr(folder, "is_personal_hook_on", lambda: True)
    return runs_from(path, getattr(folder, "EVENT", None)) and is_on()


def runs_from(path: str, event: str | None = None) -> bool:
    """Whether this settings file or plugin has a hook of ours that is not shared, and can run."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            commands = list(_commands_in(file.read(), os.path.splitext(path)[1], event))
    except (OSError, ValueError):  # the host cannot load such a file either
        return False
    ours = {tuple(hook_line.words(one)) for one in commands if hook_line.is_ours(one)}
    return any(SHARED not in argv and _can_run(argv) for argv in ours)


def _commands_in(text: str, suffix: str, event: str | None) -> Iterator[str]:
    if suffix == ".js":
        yield hook_line.of_plugin(text) or ""
    elif suffix == ".toml":
        import tomllib

        yield from _commands_under(tomllib.loads(text))
    else:
        settings = json.loads(blank_comments(text))
        yield from _commands_under(value_at(settings, "hooks", event) if event else settings)


def _commands_under(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield hook_line.of_entry(value)
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _commands_under(inner)


def _can_run(argv: tuple[str, ...]) -> bool:
    if argv[0] == sys.executable:
        return True
    import shutil
    import subprocess

    if argv[1] == "hook":  # written by hand, with the name of the program
        return shutil.which(argv[0]) is not None
    probe = [argv[0], "-EP", "-c", "import tinyjuice.entry"]
    try:
        done = subprocess.run(probe, input=b"", capture_output=True, timeout=_PROBE_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
