"""What a shell command really runs, once set-up steps and wrappers are looked through."""

from functools import lru_cache

from tinyjuice import limits
from tinyjuice.record import Record
from tinyjuice.shell.lexer import Pipeline, ShellSyntaxError, Simple, parse

SHELLS = frozenset(("bash", "sh", "zsh", "fish", "dash", "ksh", "mksh", "ash", "csh", "tcsh"))
# Steps that prepare for a command and print next to nothing.
_SET_UP = frozenset(
    ("cd", "pushd", "popd", "pwd", "set", "source", ".", "export", "unset", "trap", "true", ":")
) | {"exit", "return", "umask", "ulimit"}

_UV_VALUES = "--with -w --python -p --project --directory --package --extra --group --env-file"
_CONDA_VALUES = "-n --name -p --prefix --cwd"
# Each wrapper's words, with the options that take a value and how many operands it takes itself.
_WRAPPERS: dict[tuple[str, ...], tuple[str, int]] = {
    ("env",): ("-u --unset -C --chdir", 0),
    ("timeout",): ("-s --signal -k --kill-after", 1),
    ("gtimeout",): ("-s --signal -k --kill-after", 1),
    ("sudo",): ("-u --user -g --group -h -p -C -D", 0),
    ("time",): ("-f -o", 0),
    ("nice",): ("-n", 0),
    ("nohup",): ("", 0),
    ("command",): ("", 0),
    ("builtin",): ("", 0),
    ("exec",): ("-a", 0),
    ("stdbuf",): ("-i -o -e", 0),
    ("busybox",): ("", 0),
    ("doas",): ("-u", 0),
    ("setsid",): ("", 0),
    ("ionice",): ("-c -n", 0),
    ("caffeinate",): ("-t -w", 0),
    ("unbuffer",): ("", 0),
    ("xvfb-run",): ("-n -s -e -f", 0),
    ("conda", "run"): (_CONDA_VALUES, 0),
    ("mamba", "run"): (_CONDA_VALUES, 0),
    ("micromamba", "run"): (_CONDA_VALUES, 0),
    ("direnv", "exec"): ("", 1),
    ("uv", "run"): (_UV_VALUES, 0),
    ("uv", "tool", "run"): (f"{_UV_VALUES} --from", 0),
    ("uvx",): (f"{_UV_VALUES} --from", 0),
    ("poetry", "run"): ("", 0),
    ("pipenv", "run"): ("", 0),
    ("pdm", "run"): ("", 0),
    ("pipx", "run"): ("--spec", 0),
    ("bundle", "exec"): ("", 0),
    ("npx",): ("-p --package", 0),
    ("bunx",): ("-p --package", 0),
    ("pnpm", "exec"): ("", 0),
    ("npm", "exec"): ("-p --package -w --workspace", 0),
    ("yarn", "exec"): ("", 0),
}
_MAX_SHELL_NESTING = 5


class Reading(Record):
    # The real commands in order, unwrapped. Empty when the command was not understood.
    pipelines: tuple[Pipeline, ...] = ()
    # What runs inside substitutions, unwrapped.
    substituted: tuple[Pipeline, ...] = ()
    has_loop: bool = False
    # Why the command was not understood, if it was not.
    problem: str | None = None
    # Every command as it was typed, set-up steps and wrappers included, outside substitutions.
    typed: tuple[Simple, ...] = ()
    # Files given to no one command: `done < FILE`, `$(< FILE)`, `sh -c SCRIPT < FILE`.
    inputs: tuple[str, ...] = ()

    @property
    def is_sequence(self) -> bool:
        """Whether the output may come from several real commands."""
        return len(self.pipelines) > 1 or self.has_loop

    @property
    def commands(self) -> list[Simple]:
        """Every stage of every pipeline."""
        return [stage for pipeline in self.pipelines for stage in pipeline]


@lru_cache(maxsize=16)
def read(command: str) -> Reading:
    if len(command) > limits.MAX_COMMAND_CHARS:
        return Reading(problem=f"longer than {limits.MAX_COMMAND_CHARS} characters")
    try:
        return _read(command, 0)
    except ShellSyntaxError as error:
        return Reading(problem=str(error))


def _read(command: str, depth: int) -> Reading:
    if depth > _MAX_SHELL_NESTING:
        raise ShellSyntaxError("shells nested too deeply")
    script = parse(command)
    inner: list[Reading] = []
    inputs = list(script.inputs)

    def real(pipelines: tuple[Pipeline, ...], depth: int) -> list[Pipeline]:
        found: list[Pipeline] = []
        for pipeline in pipelines:
            first, *rest = (unwrap(stage) for stage in pipeline)
            if (body := shell_body(first)) is not None:
                inner.append(_read(body, depth))
                inputs.extend(file for operator, file in first.redirects if operator == "<")
                *earlier, last = inner[-1].pipelines or ((),)
                found += filter(None, [*earlier, (*last, *rest)])
            elif rest or (first.argv and first.typed_name not in _SET_UP):
                found.append((first, *rest))
        return found

    pipelines = real(script.pipelines, depth + 1)
    typed = [stage for pipeline in script.pipelines for stage in pipeline]
    typed += [stage for reading in inner for stage in reading.typed]
    # A script's word still spells the substitutions that ran before it, so each level of
    # `sh -c "$(sh -c "$(...)")"` would be read twice over; counting them as deeper bounds that.
    substituted = real(script.substituted, depth + 3)
    substituted += [pipeline for reading in inner for pipeline in reading.substituted]
    inputs += [file for reading in inner for file in reading.inputs]
    has_loop = script.has_loop or any(reading.has_loop for reading in inner)
    return Reading(
        tuple(pipelines), tuple(substituted), has_loop, typed=tuple(typed), inputs=tuple(inputs)
    )


def shell_body(command: Simple) -> str | None:
    """The script that `bash -lc SCRIPT` or `bash <<EOF` runs."""
    if command.program not in SHELLS:
        return None
    argv = command.argv
    dashed = tuple(f"-{word[1:]}" if word[:1] == "+" else word for word in argv)
    at = _after_options(dashed, 1, ["-o", "-O", "--rcfile"])
    switches = "".join(word[1:] for word in argv[1:at] if word[:1] == "-" and word[1:].isalpha())
    if "c" in switches:
        return argv[at] if at < len(argv) else None
    if at >= len(argv) or "s" in switches:
        return next((body for op, body in command.redirects if op.startswith("<<")), None)
    return None


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def unwrap(command: Simple) -> Simple:
    """Drop leading variables and wrappers: `X=1 timeout 9 uv run pytest -q` is `pytest -q`."""
    start = layers(command.argv)[-1]
    return command.replace(argv=command.argv[start:]) if start else command


def layers(argv: tuple[str, ...]) -> list[int]:
    """Where each wrapper starts in `argv`, outermost first, and last the program itself."""
    starts = [_after_assignments(argv, 0)]
    while (inner := _wrapped_start(argv, starts[-1])) is not None:
        if (start := _after_assignments(argv, inner)) >= len(argv):
            break
        starts.append(start)
    return starts


def _after_assignments(argv: tuple[str, ...], at: int) -> int:
    while at < len(argv) and is_assignment(argv[at]):
        at += 1
    return at


def _wrapped_start(argv: tuple[str, ...], start: int) -> int | None:
    if start >= len(argv):
        return None
    program, following = argv[start].rpartition("/")[2], argv[start + 1 : start + 2]
    if program.rstrip("0123456789.") in ("python", "pypy", "py"):
        at = _after_options(argv, start + 1, ["-W", "-X"], stop=("-m", "-c", "-"))
        return at + 1 if argv[at : at + 1] == ("-m",) else None
    if (program, *following) in (("command", "-v"), ("command", "-V"), ("env", "-S")):
        return None
    if program in ("mise", "rtx") and following in (("exec",), ("x",)):
        return next((at + 1 for at in range(start, len(argv)) if argv[at] == "--"), None)
    for words in ((program, *argv[start + 1 : start + 3]), (program, *following), (program,)):
        if words in _WRAPPERS:
            with_values, operands = _WRAPPERS[words]
            return _after_options(argv, start + len(words), with_values.split()) + operands
    return None


def _after_options(
    argv: tuple[str, ...], at: int, with_values: list[str], stop: tuple[str, ...] = ()
) -> int:
    while at < len(argv) and argv[at].startswith("-") and argv[at] not in stop:
        if argv[at] == "--":
            return at + 1
        # In a cluster such as `-Eu NAME`, the last letter may take the value.
        word = argv[at]
        options = [f"-{letter}" for letter in word[1:]] if word[1:].isalpha() else [word]
        at += 2 if options[-1] in with_values and set(options[:-1]).isdisjoint(with_values) else 1
    return at


_GIT_VALUES = "-C -c --git-dir --work-tree --namespace --exec-path --super-prefix --config-env"


def git_arguments(command: Simple) -> tuple[str, ...]:
    """git's subcommand and its words, after global options. Empty for any other program."""
    if command.program != "git":
        return ()
    return command.argv[_after_options(command.argv, 1, _GIT_VALUES.split()) :]
