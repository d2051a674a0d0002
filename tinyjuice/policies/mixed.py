"""Which lines must stay as they are when a call reads or lists, and also runs something else."""

import glob
import os
import re
from itertools import islice

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import visible_lines
from tinyjuice.policies import inventory, reads
from tinyjuice.shell import reach, readers
from tinyjuice.shell.lexer import parse
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Pipeline, Stage

_MAX_FILES = 50
_MAX_BYTES = 2 * 1024 * 1024
# What `cat -n`, `nl` and `grep -n` put before a line. Each of them may have run.
_GUTTER = r" *\d+(?:\t|[:-]|$)"
# Readers that print whole lines as they are, and the options under which they do.
_VERBATIM = {
    "cat": "-n -b -s -u --number",
    "tac": "",
    "nl": "-b -w -v",
    "head": "-n -q -v --lines",
    "tail": "-n -q -v --lines",
    "grep": "-n -v -i -E -F -w -e -A -B -C -m",
}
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
    reading, reached = shell.read(command), reach.of(command)
    if not any(map(_may_report, reading.pipelines)) or len(reading.pipelines) < 2:
        return None
    if reached.inputs or not reads.is_understood(command):
        return None
    if any(map(readers.may_show_blob, reading.commands)):
        return None
    shown = [pipeline for pipeline in reached.pipelines if reads.files_shown(pipeline)]
    if not shown:
        return frozenset()
    if call.cwd is None or reading.has_loop:
        return None
    try:
        return _lines_from(_contents(_paths(command, call.cwd, shown)), visible_lines(call.output))
    except (_UncheckedError, OSError, ValueError):
        return None


def _may_report(pipeline: Pipeline) -> bool:
    first = pipeline[0]
    is_inspection = first.is_listing or first.role in (Role.ECHO, Role.SEARCHER)
    return not (is_inspection or first.is_silenced or reads.files_shown(pipeline))


def _paths(command: str, folder: str, shown: list[Pipeline]) -> list[str]:
    """The files that the pipelines in `shown` print, each of which must be a plain step."""
    script = parse(command)
    first = script.pipelines[0][0]
    if script.pipelines == ((first,),) and first.role is Role.SHELL:
        return _paths(shell.shell_body(first) or "true", folder, shown)
    paths: list[str] = []
    left = list(shown)
    for pipeline in script.pipelines:
        if pipeline[0].typed_name in ("cd", "pushd", "popd"):
            # A group or a condition may undo it or skip it.
            if script.has_branches or len(pipeline[0].argv) != 2 or "-" in pipeline[0].argv:
                raise _UncheckedError
            folder = _resolved(pipeline[0].argv[1], folder)
        elif pipeline in left:
            left.remove(pipeline)
            if not all(map(_is_verbatim, pipeline)):
                raise _UncheckedError
            for name in reads.files_shown(pipeline):
                paths += _expanded(name, folder)
        elif any(_may_change(stage, paths, folder) for stage in pipeline):
            raise _UncheckedError
    if left or len(paths) > _MAX_FILES:
        raise _UncheckedError
    return paths


def _resolved(name: str, folder: str) -> str:
    if "$" in name or "`" in name:
        raise _UncheckedError
    return os.path.normpath(os.path.join(folder, os.path.expanduser(name)))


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


def _is_verbatim(stage: Stage) -> bool:
    if stage.name == "sed":
        return stage.options.names <= {"-n", "-e", "-E"} and inventory.sed_only_selects(stage)
    # With several files, or a pattern for them, grep puts a path before each line.
    names_paths = stage.is_search and (len(stage.files) > 1 or glob.has_magic("".join(stage.files)))
    named = {name for name in stage.options.names if not name[1:].isdecimal()}
    is_known = stage.name in _VERBATIM and named <= set(_VERBATIM[stage.name].split())
    return is_known and not names_paths and not stage.heredocs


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
        # Opening a pipe would block, and files under /proc, which change, have no size.
        if not os.path.isfile(path) or (size := os.path.getsize(path)) > room:
            raise _UncheckedError
        with open(path, "rb") as file:
            data = file.read(size + 1)
        if len(data) != size:
            raise _UncheckedError
        room -= size
        # Hosts spell other bytes in ways of their own, so an error here leaves all raw.
        texts.append(data.decode("utf-8"))
    return texts


def _lines_from(texts: list[str], lines: list[str]) -> frozenset[int]:
    files = [{_bare(line) for line in visible_lines(text)} - {""} for text in texts]
    known = set().union(*files)
    # What is printed next goes on from a last line that has no line feed.
    open_ends = tuple(filter(None, (_bare(text.rpartition("\n")[2]) for text in texts)))
    gutter = re.compile(_GUTTER)
    exact: set[int] = set()
    blank: list[int] = []
    seen: set[str] = set()
    for index, line in enumerate(lines):
        spellings = [_bare(line)]
        if index == 0:  # a host may have trimmed the output's start
            spellings += [each for each in known if each.lstrip() == line.strip()]
        while (found := gutter.match(line)) and len(spellings) < 4:
            line = line[found.end() :]
            spellings.append(_bare(line))
        hits = known.intersection(spellings)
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
    # A file of which no line shows is not the one that was read.
    if any(file and seen.isdisjoint(file) for file in files):
        raise _UncheckedError
    return frozenset(exact)


def _bare(line: str) -> str:
    return line.removeprefix("\ufeff").rstrip()
