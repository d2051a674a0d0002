"""For installers and build tools: the lines that they print while all goes well, and verdicts.

Every pattern is matched against a whole line, less its indent and its tag, so a step that has
anything more to say is not hidden.
"""

import re

from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import failures
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

# A word that is a file's name or path, and one that is an amount of data.
PATH = r"[^\s./\\]*+[./\\]\S*+"
SIZE = r"[\d.,]+ ?(?:[kKMG]i?B|[bB]ytes|B)"
# A command's arguments. A bare word matches only as an option's value, so prose does not match.
ARGUMENTS = (
    r"(?: +(?>-(?:[oxDCjl]|M[TFQ]|arch|target|framework|include|module-name|X\w+|swift-version"
    rf"|-param|-crate-\w+|-cap-lints|-edition) [\w.]\S*"
    rf"|[-@]\S*|\"[^\"]*\"|'[^']*'|\w+=\S*|{PATH}))++"
)
_COMPILING = (" -o ", " -c ", " --crate-name ")
# An option, with its value where that is a setting and not the file in hand.
_OPTION = r"(?<= )(?:(?:-[DIU]|-isystem|--cfg|-arch|-target) \S+|-(?!o|M[FTQ]|Wp,-M)\S+)"
# What Ant, mise, Docker, MSBuild and Jenkins write before the words of the tool that they run.
_TAG = re.compile(
    r" {2,}\[[a-z]+\](?: |$)|\[\w+:[a-z:-]+\] |#\d+ \d+\.\d+ | *\d+(?::\d+)?>"
    r"|\[\d{4}-[\d-]{5}T[\d:.]+Z\] |\d\d:\d\d:\d\d  "
)
# A build of many modules has a verdict for each, and only the last ones are its own.
_CLOSING_VERDICTS = 3
# A line of these ranks is about the whole build, so it is not output of the step above it.
_NO_STEPS_OWN = (Rank.HEADING, Rank.TOTALS)


def untagged(line: str) -> str:
    tag = _TAG.match(line)
    return line[tag.end() :] if tag else line


def matching(sheet: Sheet, *patterns: str) -> list[int]:
    """The unclaimed lines that one of `patterns` explains."""
    either = "|".join(patterns)
    explains = re.compile(rf"(?:{_TAG.pattern})?\s*+(?:{either})").fullmatch
    return [index for index, line in sheet.unclaimed() if explains(line)]


def hide(sheet: Sheet, label: Label, *patterns: str) -> None:
    hide_lines(sheet, label, matching(sheet, *patterns))


def hide_lines(sheet: Sheet, label: Label, indexes: list[int]) -> None:
    if label is BUILD:
        indexes = _unasked(sheet, indexes)
    is_routine = label.reason is HideReason.ROUTINE
    alarming = failures.scan([sheet.shown(index) for index in indexes]) if is_routine else {}
    routine = [
        index
        for position, index in enumerate(indexes)
        if alarming.get(position) is not failures.Strength.REPORT and not sheet.is_in_diff(index)
    ]
    sheet.hide(routine, label)
    if routine and is_routine and sheet.job.status != 0 and _next_line(sheet, routine[-1]) is None:
        # The last step shows how far an unfinished run came.
        sheet.show(routine[-1])


def _unasked(sheet: Sheet, steps: list[int]) -> list[int]:
    """A dry run is there to print its steps, and a verbose build to show their options."""
    reading = sheet.job.reading
    if any(stage.is_dry_run for stage in reading.commands):
        return []
    # `VERBOSE=1 make` has its setting only as it was typed.
    stages = (*reading.commands, *reading.typed)
    if not any(stage.is_verbose and not stage.is_search for stage in stages):
        return steps
    firsts: dict[frozenset[str], int] = {}
    for index in steps:
        if any(map(sheet.shown(index).__contains__, _COMPILING)):
            firsts.setdefault(frozenset(re.findall(_OPTION, sheet.shown(index))), index)
    for distance, index in enumerate(firsts.values()):
        sheet.show(index, Rank.NOTABLE, distance=distance)
    return sorted(set(steps).difference(firsts.values()))


def hide_silent(sheet: Sheet, label: Label, *patterns: str) -> None:
    """Hide the titles of steps that printed nothing else. One that did keeps its title."""
    titles = matching(sheet, *patterns)
    is_title, silent = set(titles), []
    for index in titles:
        below = _next_line(sheet, index)
        while below is not None and below in sheet.draft.hidden:
            below = _next_line(sheet, below)
        if below is None or below in is_title or sheet.draft.ranking.ranks[below] in _NO_STEPS_OWN:
            silent.append(index)
        else:
            sheet.show(index)
    hide_lines(sheet, label, silent)


def show_verdicts(sheet: Sheet, *patterns: str) -> None:
    for later, index in enumerate(reversed(matching(sheet, *patterns))):
        if later < _CLOSING_VERDICTS:
            sheet.show(index, Rank.TOTALS)
        else:
            is_bad = failures.is_failure(sheet.lines[index])
            sheet.show(index, Rank.FAILURE if is_bad else Rank.CONTEXT, distance=later)


def let_findings_pass(sheet: Sheet, *patterns: str) -> None:
    """Mark lines that title nothing, so that diagnostics may be grouped across them."""
    sheet.draft.allow_moves(matching(sheet, *patterns))


def _next_line(sheet: Sheet, index: int) -> int | None:
    for at in range(index + 1, len(sheet.lines)):
        if sheet.lines[at]:
            return at
    return None
