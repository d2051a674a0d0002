"""Whether a listing of paths is all that a command prints."""

from tinyjuice import shell
from tinyjuice.shell import passing, signs
from tinyjuice.shell.reach import is_fd_run
from tinyjuice.shell.stage import FIND_RUNS, Stage

_HARMLESS_REDIRECTS = (("2>", "/dev/null"), ("2>&", "1"), ("2>&", "-"), ("<", "/dev/null"))


def runs_commands(lister: Stage) -> bool:
    if lister.name == "fd":
        return any(map(is_fd_run, lister.argv))
    return lister.name == "find" and not FIND_RUNS.isdisjoint(lister.argv)


def is_only_filtered(command: str) -> bool:
    """Whether its one real pipeline starts with a listing, and goes on only to filter that."""
    parsed = shell.read(command)
    ((lister, *later),) = parsed.pipelines
    redirects = {pair for one in parsed.typed if one.typed_name != "cd" for pair in one.redirects}
    return (
        lister.is_listing
        and not signs.may_substitute(command)
        and redirects.issubset(_HARMLESS_REDIRECTS)
        and all(map(passing.filters_paths, later))
    )


def scripts_around(command: str) -> list[str]:
    """The command and each `sh -c` body in it. Empty if one does more than set up and list."""
    parsed = shell.read(command)
    if not parsed.steps or parsed.has_branches:
        return []
    *set_up, last = (shell.unwrap(step[0]) for step in parsed.steps)
    if not all(map(_is_silent, set_up)):
        return []
    if (body := shell.shell_body(last)) is None:
        return [command] if last.is_listing else []
    return (inner := scripts_around(body)) and [command, *inner]


def _is_silent(step: Stage) -> bool:
    """Whether it only sets a folder, a variable or an option. A bare `export` prints them all."""
    prints = step.argv[1:] in ((), ("-p",), ("-o",), ("+o",))
    return step.typed_name in ("", "cd") or (
        step.typed_name in ("export", "set", "unset") and not prints
    )
