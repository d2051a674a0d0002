"""Which lines report a failure or a tool's totals, for whatever cuts output without parsing it."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import accumulate, count
from operator import add

from tinyjuice.base.text import Haystack, lower_in_place, zeroed


class Strength(IntEnum):
    NONE = 0
    # The line uses a failure's words.
    MENTION = 1
    # It is laid out as a tool's report of one.
    REPORT = 2


_SEEN_CHARS = 1_200
_STAMP_CHARS = 50
_SCANNED_LINES = 5_000
_PLAIN_WORDS = ("ERROR", "FAIL", "FATAL", "Error:", "error:", "Exception")

# Most lines hold none of these, so the patterns below are seldom run, or even compiled.
_STEM_LIST = (
    "err|fail|fatal|panic|exception|traceback|denied|timed out|fault|abort|killed|severe|crit"
    "|cannot|can't|could not|couldn't|unable|undefined|not found|no such|refused|assert|expected"
    "|received|not ok|out of memory|core dumped|exit|data race|deadlock|emerg|caused by|***"
)
_STEMS = _STEM_LIST.split("|")
_MARKS = ("E  ", "E: ", "e: ", "✗", "✕", "✖", "✘", "×", "●", "❌")
# A verdict of success stands first or last in its line, whatever the tool.
_PASS_FIRST = ("✓", "✔", "√", "PASS ", "PASSED ", "Passed ", "XFAIL ", "(pass) ", "--- PASS")
_PASS_LAST = (" PASSED", "... ok", "...ok", " Passed", "...Passed", "' passed")
# These only name a test that is about to run.
_ANNOUNCEMENTS = ("=== RUN", "=== CONT", "=== PAUSE", "=== NAME", "[ RUN ", "# Subtest:")
_NOT_RUN = ("SKIP", "XPASS ", "--- SKIP", "○ ", "↓ ")
# A program does not log what ends it at these levels.
_MINOR_LEVELS = ("DEBUG ", "TRACE ", "[DEBUG]", "[TRACE]", "##[debug]")
_VERDICT_FIRST = ("FAILED ", "ERROR ", "not ok")
# Counts of nothing, and settings that are named after failures.
_HARMLESS = (
    r"\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w+)\b|expected (?:to )?fail\w*"
    r"|\b(?:errors?|fail\w*)\"?(?:: +|[:=])(?:0|null|nil|<nil>|none|false|\"\")(?![\w.])"
)
_MENTION = (
    r"(?<![\w/.\\-])(?:errors?|errored|fail(?:ed|ures?|s|ing)?|fatal|panic(?:ked)?|exception"
    r"|traceback|denied|timed out|aborted|killed|cannot|can't|could not|couldn't|unable to"
    r"|not found|no such file|refused|deadlock|exit(?:ed with)? (?:code|status):? [1-9]\d*)"
    r"(?![\w/\\-]|\.\w)"
)
# The commonest words that `_REPORT` matches, which saves compiling it.
_PLAIN_REPORTS = frozenset(("ERROR", "FAIL", "FAILED", "FATAL", "Error:", "error:", "fatal:"))
_REPORT = (
    r"(?<![\w/.-])(?:ERROR|FAIL(?:ED|URES?)?|FATAL|SEVERE|CRITICAL|PANIC|ERR!|ERR_[A-Z_]+)(?![\w/])"
    r"|(?<![\w/.-])(?:[Ee]rror|[Ff]atal|panic|Failure)(?:\[\w+\]| [A-Z]+\d+)?:(?!:)"
    r"|(?:Error|Exception|Failure)(?<=\w{10})(?:: |$| \[)|[a-zA-Z]Error(?:: |$)"
    r"|^(?:not ok\b|(?:npm )?error |Failed |Assertion|assertion |Caused by|Traceback \()"
    r"|^(?:Killed|Aborted|(?:\w+ )?Error (?:at|in) )"
    r"|^(?:Expected|Received)\b.{0,20}:|\[(?:error|crit|emerg)\]|\*\*\* ?(?:\[|Failed|No rule)"
    r"|(?:level|severity)\"?[=:] ?\"?(?:error|fatal|crit|panic)|\.Failed$|\(Failed\)$"
    r"|panicked at|Segmentation fault|core dumped|undefined reference|: undefined: "
    r"|DATA RACE|[Oo]ut of memory"
    r"|Exception in thread|command not found|Permission denied"
)
_TOTALS_STEMS = ("pass", "fail", "error", "test", "problem", "warning", "issue", "offense", "exam")
# Each match of the pattern has one of these, with 0 for any digit.
_TOTALS_MARKS = (
    *(f"0 {word}" for word in (*_TOTALS_STEMS, "spec", "snapshot", "check")),
    *("# ", "ℹ ", "FAILED (", "test result: ", "Tests", "Fail", "Passed:"),
)
_TOTALS = (
    r"(?<![\w.:/=#-])\d+ (?:(?:tests?|specs?|snapshots?|checks?) )?(?:passed|passing|failed|failing"
    r"|errors?|problems?|warnings?|issues?|offenses?|examples?|failures?)"
    r"(?=$|[,.;:)!]| +(?:[(|=\d]|in |out of|from |found|gen|det|emit|and ))"
    r"|^(?:Ran \d+ test|(?:# |ℹ )(?:tests|pass|fail) \d|OK \(\d+ test|FAILED \(\w+=|test result: )"
    r"|(?:Tests(?: run)?|Failed(?: tests)?|Failures|Passed): +\d"
)

_compiled = cache(re.compile)


def is_pass(line: str) -> bool:
    """Whether a line gives one test's success: the name in it may then say anything."""
    line = line.strip()
    if line.startswith(_VERDICT_FIRST):
        return False
    if line.startswith(_PASS_FIRST) or line.lstrip("[ ").startswith(("OK ]", "ok  ")):
        return True
    if (line[:3] == "ok " and line[3:4].isdigit()) or "] PASSED " in line[:24]:
        return True
    # A time or a share of the run may follow the verdict.
    if line.endswith(("s)", "s).", "%]")):
        line = line[: max(line.rfind("("), line.rfind("["), 0)].rstrip()
    elif line.endswith(" sec"):
        line = line.rsplit(None, 2)[0]
    return line.endswith(_PASS_LAST)


def is_all_right(line: str) -> bool:
    """Whether a line gives a test's success, or says that it was skipped or meant to fail."""
    return is_pass(line) or line.lstrip().startswith(_NOT_RUN + _ANNOUNCEMENTS)


def is_logged(line: str) -> bool:
    """Whether a line has the time of day near its start, as a running program's log does."""
    return bool(_compiled(r"\d\d:\d\d:\d\d").search(line, 0, _STAMP_CHARS))


def strength(line: str) -> Strength:
    line = line[:_SEEN_CHARS].strip()
    if line.startswith(_MARKS) or line.startswith(_VERDICT_FIRST):
        return Strength.REPORT
    lowered = line.lower()
    if not any(map(lowered.__contains__, _STEMS)):
        return Strength.NONE
    if is_pass(line) or line.startswith(_ANNOUNCEMENTS):
        return Strength.NONE
    if not _PLAIN_REPORTS.isdisjoint(line.split()) or _compiled(_REPORT).search(line):
        return Strength.MENTION if line.startswith(_MINOR_LEVELS) else Strength.REPORT
    mention = _compiled(_MENTION)
    if mention.search(lowered) and mention.search(_compiled(_HARMLESS).sub("", lowered)):
        return Strength.MENTION
    return Strength.NONE


def is_failure(line: str) -> bool:
    return strength(line) is not Strength.NONE


def is_totals(line: str) -> bool:
    line = line[:_SEEN_CHARS].strip()
    if not any(map(zeroed(line).__contains__, _TOTALS_MARKS)) or is_pass(line):
        return False
    has_stem = any(map(line.lower().__contains__, _TOTALS_STEMS))
    return has_stem and bool(_compiled(_TOTALS).search(line))


def scan(lines: Sequence[str]) -> dict[int, Strength]:
    """The strength of each line that has any. Much faster than asking line by line."""
    judge = cache(strength)  # a long run says the same thing many times
    found = ((at, judge(lines[at])) for at in _holding(lines, (*_STEMS, *_MARKS)))
    return {index: level for index, level in found if level}


def totals(lines: Sequence[str]) -> list[int]:
    return [index for index in _holding(lines, _TOTALS_STEMS) if is_totals(lines[index])]


def _holding(lines: Sequence[str], stems: Sequence[str]) -> Iterator[int]:
    """In order, the lines that hold any of `stems` in any case."""
    lower = map(str.lower, stems)
    possible = list(filter(Haystack("\n".join(lines), any_case=True).may_have, lower))
    for first in range(0, len(lines) if possible else 0, _SCANNED_LINES):
        part = lines[first : first + _SCANNED_LINES]
        lowered = lower_in_place("\n".join(part))
        if not (present := list(filter(lowered.__contains__, possible))):
            continue
        from bisect import bisect_right

        ends = list(map(add, accumulate(map(len, part)), count(1)))
        found = set()
        for stem in present:
            at = 0
            while (at := lowered.find(stem, at)) >= 0:
                index = bisect_right(ends, at)
                found.add(first + index)
                at = ends[index]
        yield from sorted(found)


def first_word_in(text: str, start: int) -> int:
    """Where a long line plainly names a failure, from `start` on, or -1."""
    return next((at for word in _PLAIN_WORDS if (at := text.find(word, start)) >= 0), -1)
