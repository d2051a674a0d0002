"""The command line of a hook. Users' settings hold it, so each part must keep its meaning."""

import sys

from tinyjuice.record import Record

BOOTSTRAP = "from tinyjuice.entry import main; main()"


class Flags(Record):
    # How the footer spells this program, quoted for the agent's shell.
    program: str = "tinyjuice"
    # The hook is also told when a context is reset, so it may refer to earlier output.
    repeats: bool = False
    # Set the exit trap when a session starts.
    failures: bool = False
    # The entry is a project's, and stands aside for the user's own.
    shared: bool = False
    # From the exit trap.
    session: str = ""
    exit_code: str = ""
    kept_chars: str = ""


def read_flags(words: list[str]) -> Flags:
    """Unknown words are skipped: a later version may have written them."""
    flags, rest = Flags(), iter(words)
    for word in rest:
        name = word[2:].replace("-", "_")
        if word.startswith("--") and name in Flags._fields:
            is_switch = isinstance(getattr(flags, name), bool)
            flags = flags.replace(**{name: is_switch or next(rest, getattr(flags, name))})
    return flags


def hook_argv(host: str, *flags: str) -> list[str]:
    """The cheapest way into a hook: the console script and `-m` both import more.

    `-EP` keeps the agent's PYTHONPATH and its project's modules out of the hook.
    """
    return [sys.executable, "-EP", "-c", BOOTSTRAP, "hook", host, *flags]
