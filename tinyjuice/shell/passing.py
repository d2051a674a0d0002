"""Whether a program passes lines on as they are, by `Program.passes` and the options given."""

import re

from tinyjuice.shell.programs import Passes
from tinyjuice.shell.stage import Stage

_SED_ADDRESS = r"(?:\d++(?:~\d++)?|\$|/(?:[^/\\]|\\.)*+/I?)"
_SED_SELECTION = rf"(?:\s*+{_SED_ADDRESS}(?:,(?:{_SED_ADDRESS}|\+\d++))?\s*+!?[pq]\s*+;?)++"


def ignores_content(stage: Stage) -> bool:
    """Whether it passes lines on without choosing among them by what they say."""
    return stage.facts.passes in (Passes.ALL, Passes.BY_PLACE)


def keeps_lines(stage: Stage) -> bool:
    """Whether each line that it prints is a whole line of its input, but for a number before it."""
    # With several files, or a wildcard for them, a search puts a path before each line.
    names_paths = stage.is_search and (len(stage.files) > 1 or _has_wildcard(stage.files))
    is_plain = stage.facts.passes is not Passes.NOTHING and _has_only(
        stage, stage.facts.numbers_with
    )
    return is_plain and not (names_paths or stage.heredocs or stage.facts.walks_folders)


def prints_whole_file(stage: Stage) -> bool:
    """Whether it prints every line of exactly one file, numbered or not."""
    files = (*stage.files, *stage.input_files)
    # By default `nl` skips the blank lines when it counts.
    counts_truly = stage.name != "nl" or stage.options.pairs == (("-b", "a"),)
    is_one_file = len(files) == 1 and not _has_wildcard(files)
    return stage.facts.passes is Passes.ALL and is_one_file and counts_truly and keeps_lines(stage)


def filters_paths(stage: Stage) -> bool:
    """Whether it only selects, orders or counts the lines that are piped into it."""
    is_filter = stage.facts.passes in (Passes.BY_PLACE, Passes.BY_PATTERN) or stage.name == "wc"
    reads_pipe = all(file == "-" for file in stage.files) and not stage.is_script
    return is_filter and reads_pipe and _has_only(stage, stage.facts.counts_with)


def _has_only(stage: Stage, further_options: str) -> bool:
    facts, given = stage.facts, stage.options
    known = {*facts.plain_with.split(), *further_options.split()}
    # `head -40` and `grep -3` are short for another option.
    names = {"-NUMBER" if name[1:].isdecimal() else name for name in given.names}
    if not names <= known:
        return False
    is_quiet = given.has("-n", "--quiet", "--silent")
    selects = (re.fullmatch(_SED_SELECTION, script) for script in stage.scripts)
    return stage.name != "sed" or (is_quiet and all(selects))


def _has_wildcard(files: tuple[str, ...]) -> bool:
    return any(sign in file for file in files for sign in "*?[{$`")
