"""What a shell command really runs, once set-up steps and wrappers are looked through.

Ask this package about a command; never split one or test it for a substring. `read(command)` gives
a `ParsedCommand`, which answers for the whole call, and holds a `Stage` for each program:

    parsed = shell.read("cd api && git -C .. grep -vn TODO | sort")
    parsed.runs("git grep")                          # True
    parsed.stages("git grep")[0].options.has("-v")   # True
    parsed.asks_for_order                            # True
"""

from collections.abc import Iterator
from functools import lru_cache

from tinyjuice.base import limits
from tinyjuice.base.record import Record
from tinyjuice.shell import options, programs
from tinyjuice.shell.lexer import Script, parse
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Pipeline, Stage
from tinyjuice.shell.words import ShellSyntaxError

_MAX_SHELL_NESTING = 5


class ParsedCommand(Record):
    # The real commands in order, unwrapped. Empty when the command was not understood.
    pipelines: tuple[Pipeline, ...] = ()
    # What runs inside substitutions, unwrapped.
    substituted: tuple[Pipeline, ...] = ()
    has_loop: bool = False
    # Why the command was not understood, if it was not.
    problem: str | None = None
    # Every command as it was typed, set-up steps and wrappers included, outside substitutions.
    typed: tuple[Stage, ...] = ()
    # Files given to no one command: `done < FILE`, `$(< FILE)`, `sh -c SCRIPT < FILE`.
    inputs: tuple[str, ...] = ()
    # The outermost script's pipelines as they were typed. `sh -c SCRIPT` is one of them.
    steps: tuple[Pipeline, ...] = ()
    # Whether any script has a group, a keyword, `||` or `&`, so that a step may not have run.
    has_branches: bool = False
    # Whether exit status 0 leaves open that a program failed, as in `make | tail`.
    hides_status: bool = False

    @property
    def is_sequence(self) -> bool:
        """Whether the output may come from several real commands."""
        return len(self.pipelines) > 1 or self.has_loop

    @property
    def commands(self) -> list[Stage]:
        """Every stage of every pipeline."""
        return [stage for pipeline in self.pipelines for stage in pipeline]

    def stages(self, *names: str) -> list[Stage]:
        """The stages that run one of these: "pytest", "git", "git status", "go test"."""
        return [stage for stage in self.commands if stage.runs(*names)]

    def runs(self, *names: str) -> bool:
        return bool(self.stages(*names))

    def has_option(self, *names: str) -> bool:
        """Whether the first stage of any pipeline has one: `-l` is not seen in `pytest | wc -l`."""
        return any(pipeline[0].options.has(*names) for pipeline in self.pipelines)

    @property
    def searches(self) -> bool:
        return any(stage.is_search for stage in self.commands)

    @property
    def patterns(self) -> list[str]:
        """What the searches look for. An inverted one looks for nothing."""
        looking = [stage for stage in self.commands if stage.is_search and not stage.is_inverted]
        return [pattern for stage in looking for pattern in stage.scripts]

    @property
    def picks_lines(self) -> bool:
        """Whether a later stage chose lines by a pattern. `grep -v` only drops some."""
        later = (stage for pipeline in self.pipelines for stage in pipeline[1:])
        return any(stage.is_search and not stage.is_inverted for stage in later)

    @property
    def lists(self) -> bool:
        """Whether a listing of paths reaches the output."""
        shown = (pipeline for pipeline in self.pipelines if not pipeline[-1].is_silenced)
        return any(stage.is_listing for pipeline in shown for stage in pipeline)

    @property
    def asks_for_colour(self) -> bool:
        """Colour may mean something if it was asked for."""
        return self.has_option("--color", "--colour", "--color-words")

    @property
    def asks_for_order(self) -> bool:
        """Whether the order of the lines may be the answer: `ls -t`, `du | sort -n`."""
        return any(stage.asks_for_order for stage in self.commands)


@lru_cache(maxsize=16)
def read(command: str) -> ParsedCommand:
    if len(command) > limits.MAX_COMMAND_CHARS:
        return ParsedCommand(problem=f"longer than {limits.MAX_COMMAND_CHARS} characters")
    try:
        return _read(command, 0)
    except ShellSyntaxError as error:
        return ParsedCommand(problem=str(error))


def _read(command: str, depth: int) -> ParsedCommand:
    if depth > _MAX_SHELL_NESTING:
        raise ShellSyntaxError("shells nested too deeply")
    script = parse(command)
    inner: list[ParsedCommand] = []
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
            elif rest or (first.argv and programs.named(first.typed_name).role is not Role.SET_UP):
                found.append((first, *rest))
        return found

    pipelines = real(script.pipelines, depth + 1)
    typed = [stage for pipeline in script.pipelines for stage in pipeline]
    typed += [stage for body in inner for stage in body.typed]
    # In `sh -c "$(sh -c "$(...)")"` each level is met both as a script and as a substitution,
    # which doubles the work at every level. Counting a substitution as three levels bounds that.
    substituted = real(script.substituted, depth + 3)
    substituted += [pipeline for body in inner for pipeline in body.substituted]
    inputs += [file for body in inner for file in body.inputs]
    has_loop = script.has_loop or any(body.has_loop for body in inner)
    hides_status = any(unwrap(stage).does_work for stage in _unheeded(script))
    return ParsedCommand(
        tuple(pipelines),
        tuple(substituted),
        has_loop,
        typed=tuple(typed),
        inputs=tuple(inputs),
        steps=script.pipelines,
        has_branches=script.has_branches or any(body.has_branches for body in inner),
        hides_status=hides_status or any(body.hides_status for body in inner),
    )


def shell_body(command: Stage) -> str | None:
    """The script that `bash -lc SCRIPT` or `bash <<EOF` runs."""
    if command.role is not Role.SHELL:
        return None
    argv = command.argv
    dashed = tuple(f"-{word[1:]}" if word[:1] == "+" else word for word in argv)
    given = options.parse(dashed[1:], command.facts.values, leading=True)
    if given.has("-c"):
        return argv[-len(given.operands)] if given.operands else None
    if not given.operands or given.has("-s"):
        return next((body for op, body in command.redirects if op.startswith("<<")), None)
    return None


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def unwrap(command: Stage) -> Stage:
    """Drop leading variables and wrappers: `X=1 timeout 9 uv run pytest -q` is `pytest -q`."""
    start = layers(command.argv)[-1]
    return command.replace(argv=command.argv[start:]) if start else command


@lru_cache(maxsize=16)
def layers(argv: tuple[str, ...]) -> tuple[int, ...]:
    """Where each wrapper starts in `argv`, outermost first, and last the program itself."""
    starts = [_after_assignments(argv, 0)]
    while (inner := _wrapped_start(argv, starts[-1])) is not None:
        if (start := _after_assignments(argv, inner)) >= len(argv):
            break
        starts.append(start)
    return tuple(starts)


def _after_assignments(argv: tuple[str, ...], at: int) -> int:
    while at < len(argv) and is_assignment(argv[at]):
        at += 1
    return at


def _wrapped_start(argv: tuple[str, ...], start: int) -> int | None:
    if start >= len(argv):
        return None
    name, following = programs.name_of(argv[start]), argv[start + 1 : start + 2]
    if name == "python":
        at = _after_options(argv, start + 1, name, stop=("-m", "-c", "-"))
        return at + 1 if argv[at : at + 1] == ("-m",) else None
    if (name, *following) in (("command", "-v"), ("command", "-V"), ("env", "-S")):
        return None
    if name in ("mise", "rtx") and following in (("exec",), ("x",)):
        return next((at + 1 for at in range(start, len(argv)) if argv[at] == "--"), None)
    for length in (3, 2, 1):
        wrapper = " ".join((name, *argv[start + 1 : start + length]))
        if (facts := programs.named(wrapper)).role is Role.WRAPPER:
            return _after_options(argv, start + length, wrapper) + facts.own_operands
    return None


def _after_options(argv: tuple[str, ...], at: int, name: str, stop: tuple[str, ...] = ()) -> int:
    given = options.parse(argv[at:], programs.named(name).values, leading=True, stop=stop)
    return len(argv) - len(given.operands)


def git_arguments(command: Stage) -> tuple[str, ...]:
    """git's subcommand and its words, after global options. Empty for any other program."""
    return command.arguments if command.name == "git" else ()


def _unheeded(script: Script) -> Iterator[Stage]:
    """The stages, as typed, whose failure would leave the script's status 0.

    `make | tail`, `make || true` and `make; echo` all exit with 0 after a failure.
    """
    options: set[str] = set()
    last = len(script.pipelines) - 1
    for at, pipeline in enumerate(script.pipelines):
        if pipeline[0].typed_name == "set":
            options = _after_set(options, pipeline[0].argv[1:])
        joiner, rest = script.joiners[at], script.joiners[at:last]
        is_chained = all(one == "&&" for one in rest) and script.joiners[last] != "&"
        is_heeded = is_chained or (joiner == ";" and "errexit" in options)
        if script.has_conditions or not is_heeded:
            yield from pipeline
        elif "pipefail" not in options:
            yield from pipeline[:-1]


def _after_set(options: set[str], words: tuple[str, ...]) -> set[str]:
    if any(word.startswith("+") for word in words):
        return set()
    has_letter = any(word[:1] == "-" and word[1:].isalpha() and "e" in word for word in words)
    return {*options, *words, *["errexit"] * has_letter}
