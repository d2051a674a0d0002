"""The ways to read one command for matching, from as typed to the program that really runs."""

import shlex

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.shell import passing
from tinyjuice.shell.stage import Pipeline, Stage

_TESTS = ("test", "[", "[[")


class Reading(Record):
    # tokenjuice's name for it: "original", "shell-body" or "effective".
    via: str
    text: str
    argv: tuple[str, ...] = ()
    # Whether the lines are not the first word's own: it is `env` running something else, or a later
    # stage such as `grep` chose or rewrote them. After such a stage, `argv` is empty too.
    is_indirect: bool = False


def of(command: str) -> list[Reading]:
    """From the command as typed to the innermost. Empty unless exactly one real command prints."""
    whole = shell.read(command)
    real = [pipeline for pipeline in whole.pipelines if not _prints_nothing(pipeline)]
    if len(real) > 1 or whole.has_loop or whole.problem:
        return []
    if not real:
        return [Reading("original", command)]
    program, *later = real[0]
    is_filtered = not all(map(passing.ignores_content, later))
    found: list[Reading] = []

    def add(via: str, argv: tuple[str, ...], text: str | None = None) -> None:
        # A rule must not match words that are only in a heredoc's body.
        if text is None or "<<" in text:
            text = " | ".join(map(shlex.join, (argv or program.argv, *(s.argv for s in later))))
        is_indirect = is_filtered or argv != _without_variables(argv)
        reading = Reading(via, text, () if is_filtered else argv, is_indirect)
        if not found or (reading.argv, text) != (found[-1].argv, found[-1].text):
            found.append(reading)

    script: str | None = command
    while script is not None:
        pipelines = shell.read(script).steps
        step, body = _step_running(program, pipelines)
        argv = _without_variables(step.argv)
        is_alone = pipelines == ((step,),)
        add("shell-body" if found else "original", step.argv if is_alone else (), script)
        if not is_alone or argv != step.argv:
            add("effective", argv)
        script = body
    if (argv := (program.program, *program.argv[1:])) != found[-1].argv:
        add("effective", argv)
    return found


def of_each_part(command: str) -> list[Reading]:
    """The readings of every real command in a sequence, and of every script that it runs."""
    from tinyjuice.shell import scripts

    found = [Reading("original", command)]
    for pipeline in shell.read(command).pipelines:
        first = pipeline[0]
        for argv in (first.argv, scripts.started_by(first)):
            if argv:
                spellings = (argv, (Stage(argv).program, *argv[1:]))
                found += [Reading("effective", shlex.join(each), each) for each in spellings]
    return found + of(command)


def _prints_nothing(pipeline: Pipeline) -> bool:
    first = pipeline[0]
    if len(pipeline) > 1:
        return False
    if first.argv[:2] == ("command", "-v"):
        return any(operator in (">", "1>", "&>", ">>") for operator, _ in first.redirects)
    sets_title = first.argv[:2] in (("tt", "title"), ("tt", "sync")) or (
        first.argv[:2] == ("tmux", "select-pane") and "-T" in first.argv
    )
    return sets_title or first.program in _TESTS


def _step_running(program: Stage, pipelines: tuple[Pipeline, ...]) -> tuple[Stage, str | None]:
    """The step of a script that runs `program`, and the script that it hands to a shell."""
    for first, *_ in pipelines:
        inner = shell.unwrap(first)
        body = shell.shell_body(inner)
        if inner.argv == program.argv or (body and program in shell.read(body).commands):
            return first, body
    return program, None


def _without_variables(argv: tuple[str, ...]) -> tuple[str, ...]:
    """Past leading `NAME=value` words and `env`, unless `env` is itself the command."""
    starts = shell.layers(argv)
    start = next((at for at in starts if Stage(argv[at:]).name != "env"), len(argv))
    return argv[start:] or argv
