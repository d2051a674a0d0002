"""The words that a search looks for."""

import re
from itertools import pairwise

from tinyjuice import shell
from tinyjuice.detect import is_search
from tinyjuice.view.job import Job

_TAKE_A_VALUE = frozenset(
    ("-A", "-B", "-C", "-m", "-g", "-t", "-T", "-f", "-j", "-M", "--glob", "--type", "--sort")
) | {"--include", "--exclude", "--exclude-dir", "--context", "--max-count"}


def terms(job: Job) -> list[str]:
    """The plain words of the query or the command's pattern, in lower case."""
    pattern = job.hint.query or " ".join(_patterns(job.command or ""))
    return sorted(set(re.findall(r"\w{2,}", re.sub(r"\\\w", " ", pattern).lower())))[:40]


def _patterns(command: str) -> list[str]:
    patterns = []
    for stage in shell.read(command).commands:
        if is_search(stage):
            words = shell.git_arguments(stage) or stage.argv
            pairs = list(pairwise(words))
            flagged = [word for flag, word in pairs if flag in ("-e", "--regexp")]
            operands = [w for flag, w in pairs if flag not in _TAKE_A_VALUE and w[:1] != "-"]
            patterns += flagged or operands[:1]
    return patterns
