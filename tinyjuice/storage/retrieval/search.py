"""`--grep`: numbered lines, the rows of JSON that stands on a long line, windows of any other."""

import contextlib
import re
from collections.abc import Callable
from functools import cached_property

from tinyjuice.base import json_path
from tinyjuice.base.json_spans import Node, children
from tinyjuice.base.text import split_lines, strip_colour
from tinyjuice.storage.retrieval import json_rows, json_source, ranges, windows


def in_lines(
    text: str, spans: list[ranges.Span], source: str, ignore_case: bool, context: int
) -> str:
    original = _Original(text)
    numbers = ranges.numbers(spans, len(original.lines))

    def matches(pattern: re.Pattern[str]) -> str:
        hits = {n: found for n in numbers if (found := original.matches_in(n, pattern))}
        out: list[str] = []
        previous = 0
        for n in _near(numbers, list(hits), context):
            if context and out and n > previous + 1:
                out.append("--\n")
            if n in hits:
                out += [f"{n}:{found}\n" for found in hits[n]]
            else:
                out.append(f"{n}-{windows.of_line(original.lines[n - 1], n, None)}\n")
            previous = n
        return "".join(out)

    return _first_to_match(source, ignore_case, "line", matches)


def in_json(node: Node, source: str, ignore_case: bool) -> str:
    def matches(pattern: re.Pattern[str]) -> str:
        rows = json_rows.matching(node, pattern)
        return "".join(f"{json_path.spell(path)}: {row}\n" for path, row in rows)

    return _first_to_match(source, ignore_case, "row", matches)


def _first_to_match(
    source: str, ignore_case: bool, unit: str, matches: Callable[[re.Pattern[str]], str]
) -> str:
    """Agents also paste text from a view, and write grep's `a\\|b`. The first that matches wins."""
    failure: Exception = LookupError(f"No {unit} matches {source!r}.")
    for reading in dict.fromkeys((source, re.escape(source), source.replace("\\|", "|"))):
        try:
            pattern = re.compile(reading, re.IGNORECASE if ignore_case else 0)
        except (re.error, OverflowError, RecursionError) as error:
            failure = ValueError(f"No {unit} holds {source!r}; not a regular expression: {error}")
            continue
        if found := matches(pattern):
            return found
    raise failure


def _near(numbers: list[int], hits: list[int], context: int) -> list[int]:
    near: set[int] = set()
    reached = 0
    for hit in hits:
        end = min(hit + context, numbers[-1])
        near.update(range(max(hit - context, reached + 1), end + 1))
        reached = end
    return [number for number in numbers if number in near]


class _Original:
    def __init__(self, text: str) -> None:
        self._text = text
        self.lines = split_lines(text)

    def matches_in(self, number: int, pattern: re.Pattern[str]) -> list[str]:
        line = self.lines[number - 1]
        plain = strip_colour(line)
        if len(plain) > windows.LONG_CHARS:
            # JSON that is nested too deep to walk is searched as any other line.
            with contextlib.suppress(ValueError, RecursionError):
                if rows := self._rows(number, pattern):
                    return rows
        return [windows.of_line(line, number, pattern)] if pattern.search(plain) else []

    def _rows(self, number: int, pattern: re.Pattern[str]) -> list[str]:
        line = self.lines[number - 1]
        node = self._on_line.get(number) or json_source.find(line)
        if node is None:
            return []
        # Rows would pass over a match in the text beside the JSON.
        before = node.text[node.text.rfind("\n", 0, node.start) + 1 : node.start]
        after = node.text[node.end : node.end + len(line)].partition("\n")[0]
        if any(side.strip(" \t\r,") and pattern.search(side) for side in (before, after)):
            return []
        rows = json_rows.matching(node, pattern)
        if number in self._on_line:
            return [f"{json_path.spell(path)}: {row}" for path, row in rows]
        # A path alone would lead into the original's largest JSON, which this is not.
        return [f"--lines {number} {json_path.flag(path)}: {row}" for path, row in rows]

    @cached_property
    def _on_line(self) -> dict[int, Node]:
        """By line, a long value of the original's JSON that stands wholly on that line."""
        root = json_source.find(self._text)
        found: dict[int, Node] = {}
        number, counted = 1, 0
        waiting = [root] if root else []
        while waiting:
            node = waiting.pop()
            if node.end - node.start <= windows.LONG_CHARS:
                continue
            if node.text.find("\n", node.start, node.end) >= 0:
                waiting += reversed(children(node))
            else:
                number += node.text.count("\n", counted, node.start)
                counted = node.start
                found.setdefault(number, node)
        return found
