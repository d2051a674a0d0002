"""Finds the JSON in an original, and prints parts of it with every value as it was spelled."""

import json
import re
from collections.abc import Iterator

from tinyjuice.base.json_path import Step
from tinyjuice.base.json_spans import Node, children, value_at
from tinyjuice.base.text import strip_colour

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_NEXT_DOCUMENT = re.compile(r"[ \t\r\n]*+(?=[\[{])")
_GOES_ON = re.compile(r"\s*+[,\]}]")
# Where the compressor looks for JSON. Trying it first makes a gap's path mean the same here.
_USUAL_OPENING = r'(?m)\A\s*+(?=[\[{])|^(?=(?:\[\s*+)?\{\s*+")'
# At the start of a line or after a label, but not `[INFO]` or `[12:00:01]`.
_ANY_OPENING = r'(?m)(?:^[ \t]*+|[:=] ?)(?=\{\s*+"|\[\s*+(?:[\[{"]|[-\w.+]++\s*+,))'
# Each failure costs a pass over the text before it.
_MAX_FAILURES = 100


def find(text: str) -> Node | None:
    """The largest JSON in `text`. Documents that follow each other count as one array."""
    text = strip_colour(text).removeprefix("\ufeff")
    found: list[list[Node]] = []
    for opening in (_USUAL_OPENING, _ANY_OPENING):
        found += _runs(text, re.compile(opening))
        if any(_size(run) * 2 > len(text) for run in found):
            break
    return _as_one(max(found, key=_size), ()) if found else None


def held_in(node: Node) -> Node | None:
    """The JSON that a string consists of, if it does."""
    text = json.loads(node.source)
    run, end = _run(text, 0)
    return _as_one(run, node.path) if run and not text[end:].strip() else None


def _size(run: list[Node]) -> int:
    return run[-1].end - run[0].start


def _as_one(run: list[Node], path: tuple[Step, ...]) -> Node:
    if len(run) == 1:
        return run[0]._replace(path=path)
    rows = [row._replace(path=(*path, index)) for index, row in enumerate(run)]
    return Node(run[0].text, run[0].start, run[-1].end, path, rows=rows, is_run=True)


def _runs(text: str, opening: re.Pattern[str]) -> Iterator[list[Node]]:
    at = failures = 0
    while failures < _MAX_FAILURES and (found := opening.search(text, at)):
        try:
            value_at(text, found.end())
        except json.JSONDecodeError as error:
            # The rows of a document that was cut short must not pass for the document.
            at, failures = max(error.pos, found.end() + 1), failures + 1
            continue
        run, at = _run(text, found.end())
        if not _GOES_ON.match(text, at):
            yield run


def _run(text: str, at: int) -> tuple[list[Node], int]:
    run = []
    while found := _NEXT_DOCUMENT.match(text, at):
        try:
            run.append(value_at(text, found.end()))
        except json.JSONDecodeError:
            break
        at = run[-1].end
    return run, at


def on_one_line(node: Node) -> str:
    """Without the white space between its words."""
    return "".join(re.findall(rf'{_STRING}|[^" \t\r\n]++', node.source))


def laid_out(node: Node) -> str:
    """JSON with a line for each item or member. A run of documents becomes JSON Lines."""
    if node.opening not in "[{":
        return f"{node.source}\n"
    rows = [f"{row.key}{':' if row.key else ''}{on_one_line(row)}" for row in children(node)]
    if node.is_run:
        return "".join(f"{row}\n" for row in rows)
    closing = "]" if node.opening == "[" else "}"
    body = ",\n".join(rows)
    return f"{node.opening}\n{body}\n{closing}\n" if rows else f"{node.opening}{closing}\n"
