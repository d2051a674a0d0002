"""The command line of a hook. Users' settings hold it, so each part must keep its meaning."""

import re
import shlex
import sys
from collections.abc import Sequence

from tinyjuice.base.record import Record

BOOTSTRAP = "from tinyjuice.entry import main; main()"
# For a hook with no shell around it to hide the errors of a broken installation.
QUIET_BOOTSTRAP = f"import os, sys; sys.excepthook = lambda *_: os._exit(0); {BOOTSTRAP}"
# The hook is also told when a context is reset, so it may refer to earlier output.
REPEATS = "--repeats"
# The entry is a project's, and stands aside for the user's own.
SHARED = "--shared"


class Flags(Record):
    """The words after the host's name. Each adapter asks for its own flags and ignores the rest,
    which a later version may have written."""

    words: Sequence[str] = ()

    def has(self, flag: str) -> bool:
        return flag in self.words

    def value(self, flag: str, default: str = "") -> str:
        return dict(zip(self.words, self.words[1:], strict=False)).get(flag, default)

    @property
    def program(self) -> str:
        """How the footer spells this program, quoted for the agent's shell."""
        return self.value("--program", "tinyjuice")


def for_powershell(program: str) -> str:
    """PowerShell takes a quoted word for a string and not a command, so it needs escapes."""
    return " ".join(re.sub(r"[^\w/:.-]", r"`\g<0>", word) for word in shlex.split(program))


def hook_argv(host: str, *flags: str, bootstrap: str = BOOTSTRAP) -> list[str]:
    """The cheapest way into a hook: the console script and `-m` both import more.

    `-EP` keeps the agent's PYTHONPATH and its project's modules out of the hook.
    """
    return [sys.executable, "-EP", "-c", bootstrap, "hook", host, *flags]
