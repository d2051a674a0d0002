"""The clause `match.outputMatches`, which knows a program by what it prints."""

import contextlib
import time

from tinyjuice.rules import patterns
from tinyjuice.rules.layers import IndexedRule
from tinyjuice.shell import reach
from tinyjuice.shell.programs import Role
from tinyjuice.view.job import Job

_LINES_AT_EACH_END = 50


def first(rules: list[IndexedRule], job: Job) -> IndexedRule | None:
    """The first rule whose every pattern is in a line near the output's start or end."""
    if not rules or is_read(job.command or "") or job.hint.source_tool in ("read", "grep"):
        return None
    ends = job.lines[:_LINES_AT_EACH_END] + job.lines[_LINES_AT_EACH_END:][-_LINES_AT_EACH_END:]
    text, give_up = "\n".join(ends), time.process_time() + patterns.MOST_SECONDS
    for rule in rules:
        sources = rule.match["outputMatches"]
        # Most outputs are ruled out here, without the cost of importing `regex`.
        if not all(patterns.required_text(source) in text for source in sources):
            continue
        scanner = patterns.Scanner(ends, limited=True)
        with contextlib.suppress(TimeoutError):
            if all(scanner.matching([source], range(len(ends))) for source in sources):
                return rule
        if time.process_time() > give_up:
            break
    return None


def is_read(command: str) -> bool:
    """Whether it prints lines of files, which may quote a program's output without being it.

    Exact reads never reach a rule. This covers the others: logs, searches and diffs.
    """
    return any(
        (stage.role is Role.READER and bool(stage.files or stage.input_files))
        or (stage.is_search and (stage is pipeline[0] or not stage.is_inverted))
        or stage.runs("diff", "git diff", "git show", "git log", "git blame")
        for pipeline in reach.of(command).pipelines
        for stage in pipeline
    )
