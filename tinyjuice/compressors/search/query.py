"""What the call says about a search's output: who printed it, in what shape, and for what words."""

import re
from typing import NamedTuple

from tinyjuice.shell import reach
from tinyjuice.shell.stage import Stage
from tinyjuice.view.job import Job

_NUMBERS = ("-n", "--line-number", "--vimgrep", "--column", "--pretty")
_COLUMNS = ("--vimgrep", "--column")
_MANY_FILES = ("-r", "-R", "-H", "-d", "--recursive", "--dereference-recursive", "--with-filename")
_MAX_TERMS = 40
# What is not plain text in a pattern: a class, an escape, a quantified character, a group's edge.
_SYNTAX = r"\[(?:\[:\w+:\]|\\.|[^\]])*\]|\\[A-Za-z0-9<>|]|\(\?[\w:]*|\{[\d,]+\}|\w?[*?]|[.+^$()|]"


class Shape(NamedTuple):
    """What may stand before a line's text."""

    paths: bool
    numbers: bool
    columns: bool = False
    # Whether a command's options say so. Otherwise the text has to bear it out.
    is_certain: bool = False


UNKNOWN = Shape(paths=True, numbers=True)


def searchers(job: Job) -> list[tuple[Stage, bool]]:
    """Each search that prints lines, and whether it only filters another program's output."""
    pipelines = reach.of(job.command).pipelines if job.command else ()
    return [
        (stage, at > 0 and not stage.files and stage.name != "git")
        for pipeline in pipelines
        for at, stage in enumerate(pipeline)
        if stage.prints_matches
    ]


def shape(job: Job) -> Shape | None:
    """None if a command printed the text, and no search had a part in it."""
    if job.command is None or job.hint.explicit is not None:
        return UNKNOWN
    found = searchers(job)
    if not found:
        return None
    return Shape(
        paths=any(not is_filter and _names_files(stage) for stage, is_filter in found),
        numbers=any(_numbers_lines(stage) for stage, _ in found),
        columns=any(stage.options.has(*_COLUMNS) for stage, _ in found),
        is_certain=len(found) == 1 and not job.reading.is_sequence,
    )


def _numbers_lines(stage: Stage) -> bool:
    is_default = stage.facts.numbers_lines or (stage.runs("rg") and stage.options.has("-p"))
    return is_default or stage.options.has(*_NUMBERS)


def _names_files(stage: Stage) -> bool:
    if stage.options.has("--no-filename", "-I" if stage.runs("rg") else "-h"):
        return False
    if stage.facts.walks_folders or stage.options.has(*_MANY_FILES):
        return True
    return len(stage.files) > 1 or any(sign in "".join(stage.files) for sign in "*?[{$`")


def has_variable(job: Job) -> bool:
    """Whether the shell filled in a part of a pattern, so that what was sought is not known."""
    patterns = (pattern for stage, _ in searchers(job) for pattern in stage.scripts)
    return any(re.search(r"(?<!\\)\$\{?[A-Za-z_]", pattern) for pattern in patterns)


def terms(job: Job) -> list[str]:
    """The stretches of plain text in the patterns, longest first."""
    found: set[str] = set()
    looking = [stage for stage, _ in searchers(job) if not stage.is_inverted]
    for stage in looking:
        if stage.runs("fgrep") or stage.options.has("-F", "--fixed-strings"):
            found.update(stage.scripts)
    patterns = [job.hint.query] if job.hint.query else [p for one in looking for p in one.scripts]
    for pattern in patterns:
        # Split so that an escaped sign, such as `\.`, is passed over and not taken for syntax.
        pieces = re.sub(rf"\\([^\w|<>])|{_SYNTAX}", lambda sign: sign[1] or "\n", pattern)
        found.update(pieces.split("\n"))
    worded = [term for term in found if len(term.strip()) > 1]
    return sorted(worded, key=lambda term: (-len(term), term))[:_MAX_TERMS]
