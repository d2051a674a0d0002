"""Finds what a failed step objects to with no word of failure, however far from its end."""

import re

from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view import failures
from tinyjuice.view.clues import Seen
from tinyjuice.view.ranking import Rank

_COMPLAINT = (
    # In any language, it names a place in a file, or reads `program: subject: reason`.
    r"(?:[\w-]\.[a-zA-Z]{1,6}|[a-z]file)(?::\[?\d+(?:[:,]|$)|\(\d+,\d+\))|^[a-z][\w.-]+: \S.*: \S"
    # A check that compares shows a diff, or says what differs.
    r"|^diff --git |\b(?:[Ww]ould (?:be )?(?:re|fix|chang)|out of (?:date|sync)|not up.to.date"
    r"|not formatted|mismatch|violations?\b|[1-9]\d* (?:\w+ ){0,2}vulnerabilit)"
)
_SEARCHED_LINES, _SEARCHED_CHARS = 5_000, 300
_MOST, _PER_KIND = 12, 3


def rank(sheet: Sheet, output: range) -> None:
    """The last complaints of a step's `output` count most, and a new kind before a repeat."""
    ranking, complaint, seen, found = sheet.draft.ranking, re.compile(_COMPLAINT), Seen(), 0
    _attach_to_diffs(sheet, output)
    for index in reversed(output[-_SEARCHED_LINES:]):
        if sheet.is_report and sheet.claimed[index] and ranking.ranks[index] is Rank.FAILURE:
            return  # a test runner or a linter has said why the step failed
        line = sheet.lines[index][:_SEARCHED_CHARS]
        if index in sheet.aside or not (sheet.draft.is_visible(index) and complaint.search(line)):
            continue
        if failures.is_logged(line) or failures.is_all_right(line) or is_library(line):
            continue
        if not seen.of_form(line) and (earlier := seen.add(line)) < _PER_KIND:
            ranking.promote(index, Rank.EXPLANATION, 2 + found + earlier)
            if (found := found + 1) == _MOST:
                return


def _attach_to_diffs(sheet: Sheet, output: range) -> None:
    """A changed line is never shown without the name of its file."""
    header = None
    for index in output if sheet.has("\ndiff --git ") else ():
        line = sheet.lines[index]
        if line.startswith("diff --git "):
            header = index
        elif header is not None and line.startswith(("+", "-", "@@ ", " ")):
            sheet.draft.ranking.attach(index, header)
        elif line and not line.startswith(("index ", "new ", "old ", "deleted ", "\\")):
            header = None
