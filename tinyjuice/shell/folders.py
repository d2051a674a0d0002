"""The folder in which each part of a command runs."""

import os
from collections.abc import Iterator
from functools import lru_cache

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.shell import reach
from tinyjuice.shell.stage import Pipeline, Stage

# With these a wrapper changes the folder: `env -C DIR`, `uv run --directory DIR`.
_WRAPPER_OPTIONS = ("-C", "-D", "--chdir", "--directory", "--cwd")
_LONGEST_PATH = 4096


class Step(Record):
    # With its variables and wrappers.
    stage: Stage
    folder: str
    # False where the folder is only a guess: after `cd $DIR`, beside a subshell, inside `ssh`.
    is_folder_known: bool


@lru_cache(maxsize=4)
def walk(command: str, cwd: str) -> tuple[Step, ...]:
    """Every stage whose output may reach the model, and every `cd`. `cwd` is absolute."""
    reached, own = reach.of(command), shell.read(command).typed
    # The lexer flattens subshells and nested shells, so it cannot say where their `cd` ends.
    is_flat = "(" not in command and not any(shell.shell_body(shell.unwrap(one)) for one in own)
    steps, folder, is_known = [], cwd, True
    for at, stage in enumerate(reached.typed):
        wrappers = stage.argv[: shell.layers(stage.argv)[-1]]
        is_elsewhere = at >= len(own) or any(word.startswith(_WRAPPER_OPTIONS) for word in wrappers)
        steps.append(Step(stage, folder, is_known and not is_elsewhere))
        inner = shell.unwrap(stage)
        if inner.typed_name in ("cd", "pushd", "popd"):
            target = "".join(inner.options.operands[:1])
            is_plain = target not in ("", "-") and not has_expansion(target)
            # Of several, some may be in a branch that is not taken.
            is_known = is_known and is_flat and is_plain and folder == cwd
            folder = absolute(target, folder)[:_LONGEST_PATH]
    walked = {shell.unwrap(stage) for stage in reached.typed}
    inner_stages = (stage for pipeline in reached.pipelines for stage in pipeline)
    return (*steps, *(Step(stage, folder, False) for stage in inner_stages if stage not in walked))


def of_steps(command: str, cwd: str) -> Iterator[tuple[Pipeline, Step]]:
    """Each pipeline as typed, with its first stage's step. A lone `sh -c` is looked through."""
    steps = shell.read(command).steps
    if list(map(len, steps)) == [1] and (body := shell.shell_body(steps[0][0])):
        yield from of_steps(body, cwd)
        return
    walked, at = walk(command, cwd), 0
    for pipeline in steps:
        yield pipeline, walked[at]
        at += len(pipeline)


def absolute(word: str, folder: str) -> str:
    return os.path.normpath(os.path.join(folder, with_home(word)))


def has_expansion(word: str) -> bool:
    """Whether the shell fills in part of the word from a variable or a substitution."""
    return "$" in word or "`" in word


def with_home(path: str) -> str:
    for spelling in ("~", "$HOME", "${HOME}"):
        if path == spelling or path.startswith(f"{spelling}/"):
            return os.path.expanduser("~") + path.removeprefix(spelling)
    return path
