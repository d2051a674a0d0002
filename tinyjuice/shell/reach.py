"""Every pipeline whose output may reach the model, also those that another program runs."""

from functools import lru_cache

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.shell import signs
from tinyjuice.shell.programs import Role, Runs, name_of
from tinyjuice.shell.stage import FIND_RUNS, Pipeline, Stage

# Stands for the files that `xargs` and its kin add to a command.
ANY_FILE = "{}"

# Where the inner command starts is not known, so each of this many words is tried as its start.
_MAX_RUNNER_WORDS = 40
_MAX_SCRIPTS = 64


class Reach(Record):
    pipelines: tuple[Pipeline, ...]
    # Files that the shell itself may print.
    inputs: tuple[str, ...]
    # Every command as typed, set-up steps included.
    typed: tuple[Stage, ...]
    # False if some of it is not shell that we can parse, or its program is in a variable.
    is_understood: bool
    # Whether exit status 0 leaves open that a program failed: `make | tail`, `ssh web 'make; ls'`.
    hides_status: bool

    @property
    def stages(self) -> list[Stage]:
        return [stage for pipeline in self.pipelines for stage in pipeline]


@lru_cache(maxsize=4)
def of(command: str) -> Reach:
    pipelines: list[Pipeline] = []
    inputs: list[str] = []
    typed: list[Stage] = []
    scripts, is_understood, hides_status = [command], True, False
    for script in scripts:  # the list grows as runners turn up
        parsed = shell.read(script)
        found, prints = list(parsed.pipelines), any(map(_prints_expansion, parsed.commands))
        if prints:
            found += parsed.substituted
        # `export X=$(make)` shows make's errors, and drops its status.
        if prints or not parsed.pipelines:
            hides_status |= any(stage.does_work for one in parsed.substituted for stage in one)
        hides_status |= parsed.hides_status
        if prints or not found or not parsed.has_loop:
            inputs += [file for file in parsed.inputs if file != "/dev/null"]
        typed += parsed.typed
        for pipeline in found:
            pipelines.append(pipeline)
            for at, stage in enumerate(pipeline):
                if is_runner(stage) and not pipeline[-1].is_silenced:
                    inner = _inner_commands(stage)
                    pipelines += [(each,) for each in inner]
                    # `find -exec` ignores the status of what it runs.
                    hides_status |= stage.name == "find" and any(one.does_work for one in inner)
                    scripts += _scripts(stage, inner, pipeline[at - 1] if at else None)
        if parsed.problem or len(scripts) > _MAX_SCRIPTS:
            is_understood, hides_status = False, True
            break
    is_computed = any(_is_computed(stage) for pipeline in pipelines for stage in pipeline)
    stages = (*typed, *(stage for pipeline in pipelines for stage in pipeline))
    hides_status |= any(stage.forgives_failure for stage in stages)
    is_understood &= not (is_computed or signs.may_read_through_dotnet(command))
    return Reach(tuple(pipelines), tuple(inputs), tuple(typed), is_understood, hides_status)


def _is_computed(stage: Stage) -> bool:
    """`$PAGER FILE` could be any program, while `$PYTHON -m NAME` is plain enough."""
    is_expansion = "$" in stage.program or stage.typed_name.endswith((")", "`"))
    return is_expansion and stage.argv[1:2] not in ((), ("-m",))


def is_runner(stage: Stage) -> bool:
    facts = stage.facts
    if facts.runs_with:
        return any(word in stage.argv for word in facts.runs_with.split())
    return facts.runs is not Runs.NOTHING or facts.role is Role.SHELL


def _prints_expansion(stage: Stage) -> bool:
    """Whether it prints a variable or a substitution. `$?` cannot hold a file."""
    if stage.is_silenced:
        return False
    words = stage.argv[1:] if stage.role is Role.ECHO else ()
    here = [text for operator, text in stage.redirects if operator == "<<<"]
    return any("`" in word or "$" in word.replace("$?", "") for word in (*words, *here))


def _inner_commands(runner: Stage) -> list[Stage]:
    """The commands that the runner's later words may spell."""
    program, argv = runner.name, runner.argv
    if runner.role is Role.SHELL:
        return []
    starts = [at for at in range(1, len(argv)) if not argv[at].startswith("-")]
    if program == "find":
        starts = [at for at in starts if argv[at - 1] in FIND_RUNS]
    elif program == "fd":
        starts = [at for at in starts if is_fd_run(argv[at - 1])]
    elif "--" in argv:
        starts = [at for at in starts if at > argv.index("--")]
    added = (ANY_FILE,) if runner.facts.runs is Runs.WORDS_AND_FILES else ()
    return [
        shell.unwrap(Stage((*argv[at:], *added), runner.redirects))
        for at in starts[:_MAX_RUNNER_WORDS]
        if "$" not in name_of(argv[at])
    ]


def is_fd_run(word: str) -> bool:
    is_cluster = word.startswith("-") and word[1:].isalpha()
    return word.startswith("--exec") or (is_cluster and "x" in word.lower())


def _scripts(runner: Stage, inner: list[Stage], fed_by: Stage | None) -> list[str]:
    """Shell source that the runner is given."""
    found = [body for stage in (runner, *inner) if (body := shell.shell_body(stage))]
    if runner.facts.runs is Runs.SCRIPT or runner.name == "parallel":
        # `--command='cat FILE'`
        words = (word.partition("=")[2] if word[:2] == "--" else word for word in runner.argv[1:])
        found += [word for word in words if " " in word]
        found += runner.heredocs
    if fed_by and (runner.role is Role.SHELL or runner.name == "ssh"):
        found += fed_by.heredocs
        if fed_by.name == "echo":
            found.append(" ".join(fed_by.argv[1:]))
    return list(dict.fromkeys(found))
