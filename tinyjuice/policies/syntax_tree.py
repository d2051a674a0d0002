"""Has bashlex confirm a piped listing: its full grammar must find only plain commands."""

import sys
from types import FrameType
from typing import Any

import bashlex

from tinyjuice import shell
from tinyjuice.base.deadline import DeadlineError

_PLAIN_KINDS = frozenset(
    ("list", "operator", "pipeline", "pipe", "command", "assignment", "redirect", "word")
) | {"parameter", "tilde"}
_PLAIN_OPERATORS = ("&&", ";", "\n")
# Lines of bashlex that one parse may run; a typical pipeline takes about 10,000.
_MAX_STEPS = 400_000


class _Overrun(BaseException):
    """Not an Exception, so that no handler inside bashlex can swallow it."""


def is_plain(script: str) -> bool:
    """Whether the tree holds only allowed nodes, and the commands that our own reader found."""
    try:
        pending = parse_within_steps(script)[::-1]
    except DeadlineError:
        raise
    except Exception:  # bashlex raises many kinds on syntax that it lacks
        return False
    word_counts = []
    while pending:
        node = pending.pop()
        if node.kind not in _PLAIN_KINDS or getattr(node, "op", ";") not in _PLAIN_OPERATORS:
            return False
        parts = getattr(node, "parts", [])
        if node.kind == "command":
            word_counts.append(sum(part.kind != "redirect" for part in parts))
        pending += reversed(parts)
    return word_counts == [len(stage.argv) for step in shell.read(script).steps for stage in step]


def parse_within_steps(script: str) -> list[Any]:
    """bashlex loops for ever on some input.

    Counting its steps, unlike a timer, leaves the hook's own alarm alone, works in any thread
    and gives the same verdict on a slow machine.
    """
    steps = 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps
        steps += 1
        if steps > _MAX_STEPS:
            raise _Overrun
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        return list(bashlex.parse(script.strip()))
    except _Overrun:
        raise ValueError("bashlex did not finish") from None
    finally:
        sys.settrace(previous)
