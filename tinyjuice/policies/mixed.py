"""Which lines must stay as they are when a call reads or lists, and also runs something else."""

import glob
import os
from itertools import islice

from tinyjuice import shell
from tinyjuice.base import file_text, gutters
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import visible_lines
from tinyjuice.shell import folders, passing, reach, readers
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Pipeline, Stage

_MAX_FILES = 50
_MAX_BYTES = 2 * 1024 * 1024
_CHANGES_FILES = (
    *("rm", "mv", "cp", "patch", "truncate", "git apply", "git checkout", "git restore"),
    *("git stash", "git reset", "git switch", "git pull", "git merge", "git rebase"),
)


class _UncheckedError(Exception):
    """What the call printed cannot be told from the files as they are now."""


def exact_lines(call: ToolCall) -> frozenset[int] | None:
    """The lines of the output, counted from 0, that a read may have printed.

    None if all of the output must stay: the call does nothing else, or its reads cannot be checked.
    """
    command = call.command or ""
    parsed, reached = shell.read(command), reach.of(command)
    if not any(map(_may_report, parsed.pipelines)) or len(parsed.pipelines) < 2:
        return None
    if reached.inputs or not reached.is_understood:
        return None
    if any(map(readers.may_show_blob, parsed.commands)):
        return None
    shown = [pipeline for pipeline in reached.pipelines if readers.files_shown(pipeline)]
    if not shown:
        return frozenset()
    if call.cwd is None or parsed.has_loop:
        return None
    try:
        return _lines_from(_contents(_paths(command, call.cwd, shown)), visible_lines(call.output))
    except (_UncheckedError, OSError, ValueError):
        return None


def _may_report(pipeline: Pipeline) -> bool:
    first = pipeline[0]
    is_inspection = first.is_listing or first.role in (Role.ECHO, Role.SEARCHER)
    return not (is_inspection or first.is_silenced or readers.files_shown(pipeline))


def _paths(command: str, cwd: str, shown: list[Pipeline]) -> list[str]:
    """The files that the pipelines in `shown` print, each of which must be a plain step."""
    paths: list[str] = []
    left, cwd = list(shown), os.path.abspath(cwd)
    for pipeline, step in folders.of_steps(command, cwd):
        # A group or a condition may undo a `cd` or skip it.
        may_be_elsewhere = step.folder != cwd and shell.read(command).has_branches
        if pipeline in left:
            left.remove(pipeline)
            if may_be_elsewhere or not step.is_folder_known:
                raise _UncheckedError
            if not all(map(passing.keeps_lines, pipeline)):
                raise _UncheckedError
            for name in readers.files_shown(pipeline):
                paths += _expanded(name, step.folder)
        elif any(_may_change(stage, paths, step.folder) for stage in pipeline):
            raise _UncheckedError
    if left or len(paths) > _MAX_FILES:
        raise _UncheckedError
    return paths


def _resolved(name: str, folder: str) -> str:
    if folders.has_expansion(name):
        raise _UncheckedError
    return folders.absolute(name, folder)


def _expanded(name: str, folder: str) -> list[str]:
    path = _resolved(name, folder)
    if os.path.lexists(path):
        return [path]
    # A wildcard among the folders could walk much of the disk.
    parent, pattern = os.path.split(path)
    found = list(islice(glob.iglob(pattern, root_dir=parent), _MAX_FILES + 1))
    if not found:
        raise _UncheckedError
    return [os.path.join(parent, each) for each in found]


def _may_change(stage: Stage, paths: list[str], folder: str) -> bool:
    """Whether a step after a read may have left other text in the files than was printed."""
    stage = shell.unwrap(stage)
    if not paths:
        return False
    written = [file for operator, file in stage.redirects if ">" in operator]
    written += stage.files if stage.name == "tee" else ()
    in_place = stage.runs("sed", "perl", "ruby") and stage.options.has("-i", "--in-place")
    is_inline_code = stage.role in (Role.INTERPRETER, Role.SHELL) and (
        bool(stage.heredocs) or stage.options.has("-c", "-e")
    )
    fixes = stage.options.has("--fix", "--write") or stage.subcommand in ("fmt", "format")
    return (
        in_place
        or is_inline_code
        or fixes
        or stage.runs(*_CHANGES_FILES)
        or any(_resolved(file, folder) in paths for file in written)
    )


def _contents(paths: list[str]) -> list[str]:
    texts, room = [], _MAX_BYTES
    for path in dict.fromkeys(paths):
        if (data := file_text.read(path, room)) is None:
            raise _UncheckedError
        room -= len(data)
        # Each host has its own spelling of invalid UTF-8, so such a file's lines cannot be found.
        texts.append(data.decode("utf-8"))
    return texts


def _lines_from(texts: list[str], lines: list[str]) -> frozenset[int]:
    files = [{file_text.bare(line) for line in visible_lines(text)} - {""} for text in texts]
    known = set().union(*files)
    # If a file does not end in a line feed, the next output continues its last line.
    open_ends = tuple(filter(None, (file_text.bare(text.rpartition("\n")[2]) for text in texts)))
    exact: set[int] = set()
    blank: list[int] = []
    seen: set[str] = set()
    for index, line in enumerate(lines):
        spellings = list(map(file_text.bare, gutters.peeled(line)))
        hits = known.intersection(spellings)
        if index == 0:  # a host may have trimmed the output's start
            hits.update(each for each in known if each.lstrip() == line.strip())
        hits.update(
            end
            for end in open_ends
            if spellings[-1].startswith(end) or spellings[0].startswith(end)
        )
        if hits or spellings[0].startswith("==> "):
            exact.update(blank, [index])
            seen |= hits
            blank = []
        elif spellings[-1] in ("", "--"):
            # Most files have a blank line, so only those that touch a file's other lines count.
            if index - 1 in exact:
                exact.add(index)
            else:
                blank.append(index)
        else:
            blank = []
    # If none of a file's lines is in the output, we have opened a different file than the call did.
    if any(file and seen.isdisjoint(file) for file in files):
        raise _UncheckedError
    return frozenset(exact)
