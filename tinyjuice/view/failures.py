"""Which lines report a failure or a tool's totals, for whatever cuts output without parsing it."""

import re
from functools import cache

from tinyjuice.view.draft import Draft, Rank

# A line may use a failure's words, or be laid out as a tool's report of one.
NONE, MENTION, REPORT = range(3)

_SEEN_CHARS = 1_200

# Most lines hold none of these, so the patterns below are seldom run, or even compiled.
_STEM_LIST = (
    "err|fail|fatal|panic|exception|traceback|denied|timed out|fault|abort|killed|severe|crit"
    "|cannot|can't|could not|couldn't|unable|undefined|not found|no such|refused|assert|expected"
    "|received|not ok|out of memory|core dumped|exit|data race|deadlock|emerg|caused by|***"
)
_STEMS = _STEM_LIST.split("|")
_MARKS = ("E  ", "E: ", "e: ", "✗", "✕", "✖", "✘", "×", "●", "❌")
_PASSING_LIST = (
    "✓|✔|√|--- PASS|--- SKIP|=== RUN|=== PAUSE|=== CONT|=== NAME|PASS |PASSED |Passed |XFAIL "
    "|# Subtest:|(pass) |ok  \t|[ RUN |[       OK ]|● Console"
)
_PASSING_STARTS = tuple(_PASSING_LIST.split("|"))
_VERDICT_FIRST = ("FAILED ", "ERROR ")
_PASSING = r"ok \d|\[gw\d+\].{0,9} PASSED |.*(?:\.\.\. ?ok$| PASSED(?: +\[ *\d+%\])?$|\. +Passed )"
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
_REPORT = (
    r"(?<![\w/.-])(?:ERROR|FAIL(?:ED|URES?)?|FATAL|SEVERE|CRITICAL|PANIC|ERR!|ERR_[A-Z_]+)(?![\w/])"
    r"|(?<![\w/.-])(?:[Ee]rror|[Ff]atal|panic|Failure)(?:\[\w+\]| [A-Z]+\d+)?:(?!:)"
    r"|(?:Error|Exception|Failure)(?<=\w{10})(?:: |$| \[)|[a-zA-Z]Error(?:: |$)"
    r"|^(?:not ok\b|(?:npm )?error |Failed |Assertion|assertion |Caused by|Traceback \()"
    r"|^(?:Killed|Aborted)"
    r"|^(?:Expected|Received)\b.{0,20}:|\[(?:error|crit|emerg)\]|\*\*\* ?(?:\[|Failed|No rule)"
    r"|(?:level|severity)\"?[=:] ?\"?(?:error|fatal|crit|panic)|\.Failed$|\(Failed\)$"
    r"|panicked at|Segmentation fault|core dumped|undefined reference|DATA RACE|[Oo]ut of memory"
    r"|Exception in thread|command not found|Permission denied"
)
_TOTALS_STEMS = ("pass", "fail", "error", "test", "problem", "warning", "issue", "offense", "exam")
_TOTALS = (
    r"(?<![\w.:/=#-])\d+ (?:(?:tests?|specs?|snapshots?|checks?) )?(?:passed|passing|failed|failing"
    r"|errors?|problems?|warnings?|issues?|offenses?|examples?|failures?)"
    r"(?=$|[,.;:)!]| +(?:[(|=\d]|in |out of|from |found|gen|det|emit|and ))"
    r"|^(?:Ran \d+ test|(?:# |ℹ )(?:tests|pass|fail) \d|OK \(\d+ test|FAILED \(\w+=|test result: )"
    r"|(?:Tests(?: run)?|Failed(?: tests)?|Failures|Passed): +\d"
)

_compiled = cache(re.compile)


def strength(line: str) -> int:
    """NONE, MENTION or REPORT. A passing test is NONE whatever its name says."""
    line = line[:_SEEN_CHARS].strip()
    if line.startswith(_PASSING_STARTS):
        return NONE
    if line.startswith(_MARKS) or line.startswith(_VERDICT_FIRST):
        return REPORT
    lowered = line.lower()
    if not any(map(lowered.__contains__, _STEMS)):
        return NONE
    if _compiled(_PASSING).match(line):
        return NONE
    if _compiled(_REPORT).search(line):
        return REPORT
    mention = _compiled(_MENTION)
    if mention.search(lowered) and mention.search(_compiled(_HARMLESS).sub("", lowered)):
        return MENTION
    return NONE


def is_failure(line: str) -> bool:
    return strength(line) != NONE


def is_totals(line: str) -> bool:
    line = line[:_SEEN_CHARS].strip()
    lowered = line.lower()
    if not any(map(lowered.__contains__, _TOTALS_STEMS)) or line.startswith(_PASSING_STARTS):
        return False
    return bool(_compiled(_TOTALS).search(line))


def protect(draft: Draft) -> None:
    """Bring failures and totals back out of gaps, and rank them above all else."""
    seen: set[str] = set()
    for index, line in enumerate(draft.lines):
        if is_totals(line):
            draft.keep(index, Rank.TOTALS)
        elif level := strength(line):
            first = Rank.FAILURE + (level == REPORT)
            draft.keep(index, Rank.REPEATED_FAILURE if line in seen else first)
            seen.add(line)
