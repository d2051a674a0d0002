"""A name for one command that is safe to keep on disk.

Any operand may be a password, whatever it looks like. So a label keeps only programs, the names of
options, known subcommands and paths, and all else becomes `…`. Two commands can share a label.
"""

import os
import re
from itertools import islice

from tinyjuice import shell
from tinyjuice.shell import family, folders, scripts
from tinyjuice.shell.programs import Passes, Role
from tinyjuice.shell.stage import Stage

_LEFT_OUT = "…"
# A label has at most this many steps, and this many words of each stage.
_STEPS, _WORDS = 12, 20
# What a program that prints files is given to choose their lines: `-40`, `1,80p`.
_RANGE = r"[-+]?\d{1,6}(?:,[\d$]{1,6})?p?"


def of(command: str, cwd: str | None) -> str:
    """`PGPASSWORD=x psql -h db -f up.sql` is `psql -h … -f up.sql`, if that file is in `cwd`."""
    steps = [
        " | ".join(_of_stage(shell.unwrap(stage), cwd and step.folder, command) for stage in stages)
        for stages, step in islice(folders.of_steps(command, os.path.abspath(cwd or "")), _STEPS)
    ]
    is_chain = command.count("&&") == len(steps) - 1
    return (" && " if is_chain else "; ").join(steps) or _LEFT_OUT


def could_stand_for(label: str, command: str) -> bool:
    """Whether `label` may be this command's, whichever paths existed when it ran."""
    return all(piece in command for piece in re.split(rf"[{_LEFT_OUT} |&;]", label))


def _of_stage(stage: Stage, folder: str | None, command: str) -> str:
    if family.of_stage(stage, command) == family.UNKNOWN:
        return _LEFT_OUT
    paths = _paths_by_position(stage)
    words = [stage.typed_name if "$" not in stage.typed_name else stage.program]
    may_be_subcommand = stage.role is not Role.ECHO
    for word in stage.argv[1:_WORDS]:
        name, equals, _ = word.partition("=")
        if stage.role is Role.ECHO:
            kept = _LEFT_OUT
        elif _is_option(name) and not _may_take_secret(words[-1]):
            kept = f"{name}={_LEFT_OUT}" if equals else name
        elif (
            word in paths
            or (may_be_subcommand and word in family.SUBCOMMANDS)
            or (stage.role is Role.READER and re.fullmatch(_RANGE, word))
        ):
            kept = word
        else:
            kept = _existing(word, folder)
        may_be_subcommand &= word in family.SUBCOMMANDS
        if kept != _LEFT_OUT or words[-1] != _LEFT_OUT:
            words.append(kept)
    return " ".join(words)


def _is_option(word: str) -> bool:
    if word.startswith("--"):
        return bool(re.fullmatch(r"--(?:[a-z]+(?:-[a-z]+)*)?", word))
    # A longer cluster may be a letter with its value, as in `-phunter2`.
    return word[:1] == "-" and len(word) <= 4 and word.isascii() and word[1:].isalpha()


def _may_take_secret(option: str) -> bool:
    """Its value may itself look like an option."""
    return option.startswith("--") and option.endswith(("password", "pass", "token", "secret"))


def _paths_by_position(stage: Stage) -> tuple[str, ...]:
    """The words that can only be paths, whether or not we can see them."""
    prints_files = stage.role is Role.READER and stage.facts.passes is not Passes.NOTHING
    if stage.typed_name == "cd" or prints_files:
        return tuple(file for file in stage.files if "(" not in file and "`" not in file)
    return scripts.started_by(stage)[:1]


def _existing(word: str, folder: str | None) -> str:
    """The path that the word is, or starts with as `tests/a.py::test_b` does."""
    name, sign, _ = word.partition("::")
    # Joined as it stands: normalising `secret/..` would find a path that is not there.
    path = os.path.join(folder, folders.with_home(name)) if folder and name else ""
    return name + (sign and f"{sign}{_LEFT_OUT}") if os.path.lexists(path) else _LEFT_OUT
