"""Whether a listing of paths is all that a command prints."""

import re

from tinyjuice import shell
from tinyjuice.base.reasons import Reason
from tinyjuice.shell import signs
from tinyjuice.shell.lexer import parse
from tinyjuice.shell.reach import is_fd_run
from tinyjuice.shell.stage import FIND_RUNS, Pipeline, Stage

_HARMLESS_REDIRECTS = (("2>", "/dev/null"), ("2>&", "1"), ("2>&", "-"), ("<", "/dev/null"))
_HEAD = ("qvznc", "quiet silent verbose zero-terminated lines bytes")
_GREP = (
    "invert-match ignore-case smart-case case-sensitive extended-regexp fixed-strings perl-regexp"
    " word-regexp line-regexp line-buffered color colour pcre2 count regexp max-count"
)
# The short and the long options under which a filter only selects or orders lines.
_FILTERS = {
    "head": _HEAD,
    "tail": (f"{_HEAD[0]}fFr", _HEAD[1]),
    "sort": (
        "bdfghiMmnRrsuVzkSt",
        "dictionary-order general-numeric-sort human-numeric-sort ignore-case month-sort merge"
        " ignore-leading-blanks ignore-nonprinting numeric-sort random-sort reverse stable unique"
        " version-sort zero-terminated key sort field-separator batch-size",
    ),
    "uniq": (
        "cdDiuzfsw",
        "all-repeated count ignore-case repeated unique zero-terminated skip-fields skip-chars"
        " check-chars",
    ),
    "wc": ("l", "lines"),
    "sed": ("nEre", "quiet silent expression"),
    "rg": ("viFPwxSsNcem", _GREP),
    **dict.fromkeys(("grep", "egrep", "fgrep"), ("viEFGPwxsacem", _GREP)),
}
_SED_ADDRESS = r"(?:\d++(?:~\d++)?|\$|/(?:[^/\\]|\\.)*+/I?)"
_SED_SELECTION = rf"(?:\s*+{_SED_ADDRESS}(?:,(?:{_SED_ADDRESS}|\+\d++))?\s*+!?[pq]\s*+;?)++"


def judge(command: str) -> Reason:
    """That a command which lists paths is safe, or why it stays raw."""
    reading = shell.read(command)
    if any(map(_runs_commands, reading.commands)):
        return Reason.UNSAFE_INVENTORY
    if reading.is_sequence:
        return Reason.SEQUENTIAL_INVENTORY
    (listing,) = reading.pipelines
    substitutes = signs.may_substitute(command)
    if substitutes or not listing[0].is_listing or not _only_selects(listing, reading.typed):
        return Reason.UNSAFE_INVENTORY
    scripts = _scripts_around(command)
    if scripts is None:
        return Reason.SEQUENTIAL_INVENTORY
    is_timed = any(stage.typed_name == "time" for stage in reading.typed)
    # Importing bashlex takes longer than the rest of a hook, and plain words need no grammar.
    if len(listing) > 1 or signs.may_expand_in_braces(command) or is_timed:
        from tinyjuice.policies import syntax_tree

        if not all(map(syntax_tree.is_plain, scripts)):
            return Reason.UNSAFE_INVENTORY
    return Reason.SAFE_INVENTORY


def _runs_commands(lister: Stage) -> bool:
    if lister.name == "fd":
        return any(map(is_fd_run, lister.argv))
    return lister.name == "find" and not FIND_RUNS.isdisjoint(lister.argv)


def _scripts_around(command: str) -> list[str] | None:
    """The command and each `sh -c` body in it, unless one does more than set up and list."""
    script = parse(command)
    *steps, last = script.pipelines
    if script.has_branches or not all(_is_silent(step[0]) for step in steps):
        return None
    first = shell.unwrap(last[0])
    if (body := shell.shell_body(first)) is None:
        return [command] if first.is_listing else None
    inner = _scripts_around(body) if shell.read(body).pipelines else None
    return inner and [command, *inner]


def _is_silent(step: Stage) -> bool:
    """Whether it only sets a folder, a variable or an option. A bare `export` prints them all."""
    step = shell.unwrap(step)
    prints = step.argv[1:] in ((), ("-p",), ("-o",), ("+o",))
    return step.typed_name in ("", "cd") or (
        step.typed_name in ("export", "set", "unset") and not prints
    )


def _only_selects(listing: Pipeline, typed: tuple[Stage, ...]) -> bool:
    redirects = (pair for stage in typed if stage.typed_name != "cd" for pair in stage.redirects)
    return all(pair in _HARMLESS_REDIRECTS for pair in redirects) and all(
        map(_is_path_filter, listing[1:])
    )


def _is_path_filter(stage: Stage) -> bool:
    if stage.name not in _FILTERS or stage.is_script:
        return False
    letters, long_names = _FILTERS[stage.name]
    known = {f"-{letter}" for letter in letters} | {f"--{name}" for name in long_names.split()}
    if stage.runs("head", "tail"):
        known |= {name for name in stage.options.names if name[1:].isdecimal()}
    if not stage.options.names <= known or any(file != "-" for file in stage.files):
        return False
    return stage.name != "sed" or sed_only_selects(stage)


def sed_only_selects(sed: Stage) -> bool:
    """Whether it prints chosen lines and changes none, as `sed -n '1,80p'` does."""
    is_quiet = sed.options.has("-n", "--quiet", "--silent")
    return is_quiet and all(re.fullmatch(_SED_SELECTION, script) for script in sed.scripts)
