"""Whether a listing of paths is all that a command prints."""

import re

from tinyjuice import shell
from tinyjuice.policies.reach import is_fd_run
from tinyjuice.policies.words import FIND_RUNS, is_lister, is_script, program_of, split_options
from tinyjuice.shell.lexer import Pipeline, Simple, parse

SAFE = "safe-inventory"
UNSAFE = "unsafe-inventory-pipeline"
SEQUENTIAL = "sequential-inventory-command"

_HARMLESS_REDIRECTS = (("2>", "/dev/null"), ("2>&", "1"), ("2>&", "-"), ("<", "/dev/null"))
_HEAD = ("qvz0123456789", "quiet silent verbose zero-terminated", "nc", "lines bytes")
_GREP_SWITCHES = (
    "invert-match ignore-case smart-case case-sensitive extended-regexp fixed-strings perl-regexp"
    " word-regexp line-regexp line-buffered color colour pcre2 count"
)
# Filters that only select or order lines: short and long switches, then options with a value.
_FILTERS = {
    "head": _HEAD,
    "tail": (f"{_HEAD[0]}fFr", *_HEAD[1:]),
    "sort": (
        "bdfghiMmnRrsuVz",
        "dictionary-order general-numeric-sort human-numeric-sort ignore-case month-sort merge"
        " ignore-leading-blanks ignore-nonprinting numeric-sort random-sort reverse stable unique"
        " version-sort zero-terminated",
        "kSt",
        "key sort field-separator batch-size",
    ),
    "uniq": (
        "cdDiuz",
        "all-repeated count ignore-case repeated unique zero-terminated",
        "fsw",
        "skip-fields skip-chars check-chars",
    ),
    "wc": ("l", "lines", "", ""),
    "sed": ("nEr", "quiet silent", "e", "expression"),
    "rg": ("viFPwxSsNc", _GREP_SWITCHES, "em", "regexp max-count color"),
    **dict.fromkeys(
        ("grep", "egrep", "fgrep"), ("viEFGPwxsac", _GREP_SWITCHES, "em", "regexp max-count")
    ),
}
_SED_ADDRESS = r"(?:\d++(?:~\d++)?|\$|/(?:[^/\\]|\\.)*+/I?)"
_SED_SELECTION = rf"(?:\s*+{_SED_ADDRESS}(?:,(?:{_SED_ADDRESS}|\+\d++))?\s*+!?[pq]\s*+;?)++"


def judge(command: str) -> str:
    """SAFE, or why a command that lists paths stays raw."""
    reading = shell.read(command)
    if any(map(_runs_commands, reading.commands)):
        return UNSAFE
    if reading.is_sequence:
        return SEQUENTIAL
    (listing,) = reading.pipelines
    # By their text, because bashlex misses the one in `ls 'a'$(pwd)'b'`.
    substitutes = any(sign in command for sign in ("$(", "`", "<(", ">("))
    if substitutes or not is_lister(listing[0]) or not _only_selects(listing, reading.typed):
        return UNSAFE
    scripts = _scripts_around(command)
    if scripts is None:
        return SEQUENTIAL
    is_timed = any(stage.typed_name == "time" for stage in reading.typed)
    # Importing bashlex takes longer than the rest of a hook, and plain words need no grammar.
    if len(listing) > 1 or "${" in command or is_timed:
        from tinyjuice.policies import syntax_tree

        if not all(map(syntax_tree.is_plain, scripts)):
            return UNSAFE
    return SAFE


def _runs_commands(lister: Simple) -> bool:
    if program_of(lister) in ("fd", "fdfind"):
        return any(map(is_fd_run, lister.argv))
    return program_of(lister) == "find" and not FIND_RUNS.isdisjoint(lister.argv)


def _scripts_around(command: str) -> list[str] | None:
    """The command and each `sh -c` body in it, unless one does more than set up and list."""
    script = parse(command)
    *steps, last = script.pipelines
    if script.has_branches or not all(_is_silent(step[0]) for step in steps):
        return None
    first = shell.unwrap(last[0])
    if (body := shell.shell_body(first)) is None:
        return [command] if is_lister(first) else None
    inner = _scripts_around(body) if shell.read(body).pipelines else None
    return inner and [command, *inner]


def _is_silent(step: Simple) -> bool:
    """Whether it only sets a folder, a variable or an option. A bare `export` prints them all."""
    step = shell.unwrap(step)
    prints = step.argv[1:] in ((), ("-p",), ("-o",), ("+o",))
    return step.typed_name in ("", "cd") or (
        step.typed_name in ("export", "set", "unset") and not prints
    )


def _only_selects(listing: Pipeline, typed: tuple[Simple, ...]) -> bool:
    redirects = (pair for stage in typed if stage.typed_name != "cd" for pair in stage.redirects)
    return all(pair in _HARMLESS_REDIRECTS for pair in redirects) and all(
        map(_is_path_filter, listing[1:])
    )


def _is_path_filter(stage: Simple) -> bool:
    program = program_of(stage)
    if program not in _FILTERS or is_script(stage.typed_name):
        return False
    switches, long_switches, letters, long_names = _FILTERS[program]
    known = {f"-{letter}" for letter in switches + letters}
    known |= {f"--{name}" for name in f"{long_switches} {long_names}".split()}
    options, operands = split_options(stage.argv[1:], letters, long_names)
    names = {name for name, _ in options}
    scripts = [value for name, value in options if name in ("-e", "--regexp", "--expression")]
    if "e" in letters and not scripts:
        scripts, operands = operands[:1], operands[1:]
    if not names <= known or any(operand != "-" for operand in operands):
        return False
    if program == "sed":
        is_quiet = bool(names & {"-n", "--quiet", "--silent"})
        return is_quiet and all(re.fullmatch(_SED_SELECTION, script) for script in scripts)
    return True
