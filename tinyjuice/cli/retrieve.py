"""`tinyjuice retrieve`. Agents run it, so it starts fast and never writes."""

import argparse
import os
import re
import sys

from tinyjuice.storage import store
from tinyjuice.text import split_lines, strip_colour, to_bytes


def _line_range(value: str) -> tuple[int, int | None]:
    found = re.fullmatch(r"(\d{0,12})(?:([:-])(\d{0,12}))?", value.strip())
    if found and value.strip():
        first = int(found[1] or 1)
        last = (int(found[3]) if found[3] else None) if found[2] else first
        if first >= 1 and (last is None or last >= first):
            return first, last
    raise argparse.ArgumentTypeError(f"{value!r} is not a range such as 12:48, counted from 1")


def _count(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a number of lines")
    return int(value)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "tinyjuice retrieve", description="Print the exact original of a view, or part of it."
    )
    add = parser.add_argument
    add("token", metavar="TOKEN", help="from the view's footer")
    add("--lines", type=_line_range, metavar="A:B", help="lines A to B, as a gap names them")
    add("--grep", metavar="PATTERN", help="numbered lines that match this regex, or else this text")
    add("-C", "--context", type=_count, default=0, metavar="N", help="lines around each match")
    given = parser.parse_args(arguments)
    if given.context and not given.grep:
        parser.error("-C goes with --grep")
    try:
        text = store.get(given.token)
        if given.lines or given.grep is not None:
            text = _select(text, given.lines or (1, None), given.grep, given.context)
    except (ValueError, LookupError, OSError) as error:
        print(f"tinyjuice: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    try:
        sys.stdout.buffer.write(to_bytes(text))
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # `| head` has read enough
        os._exit(0)
    return 0


def _matching(lines: dict[int, str], pattern: str) -> list[int]:
    """Agents also paste text from a view, and write grep's `a\\|b`. The first that matches wins."""
    failure: Exception = LookupError(f"No line matches {pattern!r}.")
    for source in dict.fromkeys((pattern, re.escape(pattern), pattern.replace("\\|", "|"))):
        try:
            search = re.compile(source).search
        except re.error as error:
            failure = ValueError(f"No line holds {pattern!r}; not a regular expression: {error}")
            continue
        if hits := [number for number, line in lines.items() if search(line)]:
            return hits
    raise failure


def _select(text: str, span: tuple[int, int | None], pattern: str | None, context: int) -> str:
    lines = split_lines(text)
    first, last = span[0], min(span[1] or len(lines), len(lines))
    if first > len(lines):
        raise LookupError(f"The original has only {len(lines)} lines.")
    if pattern is None:
        ends_line = last < len(lines) or text.endswith("\n")
        return "\n".join(lines[first - 1 : last]) + ("\n" if ends_line else "")
    hits = _matching({n: strip_colour(lines[n - 1]) for n in range(first, last + 1)}, pattern)
    out: list[str] = []
    printed, is_hit = first - 1, set(hits)
    for hit in hits:
        start, end = max(hit - context, printed + 1), min(hit + context, last)
        if context and out and start > printed + 1:
            out.append("--\n")
        out += [f"{n}{':' if n in is_hit else '-'}{lines[n - 1]}\n" for n in range(start, end + 1)]
        printed = end
    return "".join(out)
