"""Which script a command runs, however it is started."""

import os
from collections.abc import Iterator

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.shell import folders, options, programs, reach
from tinyjuice.shell.folders import Step
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Stage

# Programs, other than shells and interpreters, whose first operand is a file to run.
_LAUNCHERS = """source . tsx ts-node vite-node zx rscript lua luajit julia elixir java swift dart
    pwsh powershell"""
# With one of these options it runs no file, and its operands are only data.
_RUNS_NO_FILE = {Role.SHELL: "-c -n", Role.INTERPRETER: "-e -E --eval --print"}
_NEVER_RUN_A_FILE = (Role.READER, Role.SEARCHER, Role.LISTER, Role.ECHO)
# These keep a huge command quick.
_MAX_WORDS = 200
_MAX_FOLDERS = 16


class Run(Record):
    """A file that is run."""

    # Absolute, and as the command spells it.
    path: str
    # Set if `path` is only a guess: its last parts, which are certain.
    known_end: tuple[str, ...]
    arguments: tuple[str, ...]


def started_by(stage: Stage) -> tuple[str, ...]:
    """The script and its arguments in `sh x.sh a`, `python -u x.py a` or `source x.sh a`.

    Empty if the stage, whose wrappers are already dropped, hands no file to such a program.
    """
    words = [f"-{word[1:]}" if word[:1] == "+" else word for word in stage.argv[1:]]
    if words[:1] == ["run"] and stage.name in ("deno", "bun", "go", "dart"):
        words = words[1:]
    elif stage.role not in _RUNS_NO_FILE and stage.name not in _LAUNCHERS.split():
        return ()
    given = options.parse(words, stage.facts.values, leading=True, stop=("-",))
    inline = "-c" if stage.name == "python" else _RUNS_NO_FILE.get(stage.role, "")
    if given.has(*inline.split()):
        return ()
    reads_input = given.operands[:1] == ("-",) or (stage.role is Role.SHELL and given.has("-s"))
    if given.operands and not reads_input:
        return stage.argv[-len(given.operands) :]
    return tuple(stage.input_files[:1])


def runs(command: str, cwd: str) -> Iterator[Run]:
    """Each program, wrapper and script that the command starts."""
    piped = _piped_to_an_interpreter(command)
    for step in folders.walk(command, cwd):
        argv, starts = step.stage.argv, shell.layers(step.stage.argv)
        inner = shell.unwrap(step.stage)
        if reach.is_runner(inner):
            yield from _modules_anywhere(step)
        for start in {*starts[:8], starts[-1]} - {len(argv)}:
            word, arguments = argv[start], argv[start + 1 :]
            if start and argv[start - 1] == "-m":
                yield from (_run(step, file, arguments) for file in files_of_module(word))
            elif "/" in word:
                yield _run(step, word, arguments)
            elif word != "test" and not programs.is_known(programs.name_of(word)):
                yield Run(word, (word,), arguments)  # found anywhere on the PATH
        if script := started_by(inner) or (inner.files if inner in piped else ()):
            yield _run(step, script[0], script[1:])
            if inner.name == "node":  # it adds a missing extension
                yield _run(step, f"{script[0]}.js", script[1:])


def files_of_module(name: str) -> tuple[str, str]:
    """The files that `python -m NAME` may run."""
    path = name.replace(".", "/")
    return f"{path}.py", f"{path}/__main__.py"


def _modules_anywhere(step: Step) -> Iterator[Run]:
    """The module in `docker exec web python -m NAME`, whose folder is not known."""
    argv, elsewhere = step.stage.argv[:_MAX_WORDS], step.replace(is_folder_known=False)
    for at, word in enumerate(argv[1:], 1):
        if argv[at - 1] == "-m":
            yield from (_run(elsewhere, file, argv[at + 1 :]) for file in files_of_module(word))


def folders_used(command: str, cwd: str) -> list[str]:
    """The folders that the command enters, or runs a script from."""
    entered = [step.folder for step in folders.walk(command, cwd)]
    holding = [os.path.dirname(run.path) for run in runs(command, cwd) if os.path.isabs(run.path)]
    return list(dict.fromkeys(entered + holding))[:_MAX_FOLDERS]


def possible_runs(command: str, cwd: str) -> Iterator[Run]:
    """Each word that may be a script to run: `strace ./x`, `op run -- ./x`, `X=./x; sh $X`."""
    substituted = (stage for each in shell.read(command).substituted for stage in each)
    for step in (*folders.walk(command, cwd), *(Step(stage, cwd, False) for stage in substituted)):
        inner = shell.unwrap(step.stage)
        only_looks = inner.role in _NEVER_RUN_A_FILE or inner.name == "git"
        if only_looks and not {"-exec", "-execdir", "bisect"}.intersection(inner.argv):
            continue
        if shell.shell_body(inner):  # its own stages are among the steps
            continue
        yield from _modules_anywhere(step)
        spaced = " ".join(step.stage.argv).translate(dict.fromkeys(map(ord, "=\"'[](),;"), " "))
        words = spaced.split()[:_MAX_WORDS]
        yield from (_run(step, word, tuple(words[at + 1 :])) for at, word in enumerate(words))


def runs_unnamed_script(command: str, cwd: str) -> bool:
    """Whether a script's name is filled in only as it runs: `sh $f`, `xargs sh`, `sh ./*.sh`."""
    for step in folders.walk(command, cwd):
        inner = shell.unwrap(step.stage)
        script = started_by(inner) or (inner.argv if "/" in inner.typed_name else ())
        if script and set(script[0].rpartition("/")[2]) & set("$`*?{"):
            return True
    return False


def _piped_to_an_interpreter(command: str) -> set[Stage]:
    """The `cat x.sh` of `cat x.sh | sh`."""
    return {
        first
        for first, *later in reach.of(command).pipelines
        if first.name == "cat" and later and later[0].role in _RUNS_NO_FILE
        if not later[0].options.operands and not later[0].options.has("-c", "-e")
    }


def _run(step: Step, word: str, arguments: tuple[str, ...]) -> Run:
    word = folders.with_home(word)
    if (step.is_folder_known or os.path.isabs(word)) and not folders.has_expansion(word):
        return Run(folders.absolute(word, step.folder), (), arguments)
    parts = word.split("/")
    unknown = [at for at, part in enumerate(parts) if part == ".." or folders.has_expansion(part)]
    end = [part for part in parts[max(unknown, default=-1) + 1 :] if part not in ("", ".")]
    return Run(folders.absolute(word, step.folder), tuple(end), arguments)
