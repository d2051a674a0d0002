"""Reads the lines that grep, its kin and the hosts' search tools print."""

import re
from typing import NamedTuple

from tinyjuice.compressors.search.query import UNKNOWN, Shape

# A path is judged by this much of a line.
_HEAD_CHARS = 500
_PATH = r"(?:[A-Za-z]:(?=\\)|[\w./@^~-]+:(?=[^\s:]*[^\s:\d][^\s:]*:\d+:))?[^\s:][^:\0]*"
# After the number, `:` marks a match, `-` its context and `=` the function that it is in.
_CONTEXT_NUMBER = r"([-=])(\d+)\1|\0(\d+)([-=])"
# opencode and Gemini CLI spell a line's number so.
_TOOL_NUMBER = r" *Line (\d+)(:) ?|(L\d+)([:-]) ?"
_TIMESTAMP = r"\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|.*?(?<![A-Za-z\d.:-])\d\d?:\d\d:\d\d"
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,11}$")


class Hit(NamedTuple):
    # None if the line itself names no file.
    path: str | None
    # Perhaps with a column: `12:5`.
    number: str
    sign: str
    body: str

    @property
    def is_match(self) -> bool:
        return self.sign == ":"


def _is_path(word: str) -> bool:
    if " " in word:
        return "/" in word.partition(" ")[0] or bool(_EXTENSION.search(word))
    return not word.isdigit()


def _is_plainly_a_path(word: str) -> bool:
    return "/" in word or bool(_EXTENSION.search(word))


def read(lines: list[str], shape: Shape = UNKNOWN, sparse: bool = False) -> dict[int, Hit]:
    """The match and context lines, by index. Anything else in the output is left out.

    With `sparse`, the lines may be mostly other commands' output.
    """
    if shape.numbers and not sparse and (hits := _read_bare(lines, shape)):
        return hits
    if not shape.paths:
        return {}
    hits = _read_numbered(lines, shape) if shape.numbers else {}
    unnumbered = _read_unnumbered(lines) if len(hits) * 2 < len(lines) else {}
    hits = unnumbered if len(unnumbered) > 2 * len(hits) else hits
    if len(hits) < len(lines):
        _add_context(lines, hits)
    return dict(sorted(hits.items()))


def _number(shape: Shape) -> str:
    return r"\d+(?::\d+(?=:))?" if shape.columns else r"\d+"


def _read_bare(lines: list[str], shape: Shape) -> dict[int, Hit]:
    """One file's results, or those of several with each file's name on a line above them."""
    bare = re.compile(rf"({_number(shape)})([-:=])|{_TOOL_NUMBER}")
    hits = {}
    for index, line in enumerate(lines):
        if found := bare.match(line):
            number, sign = filter(None, found.groups())
            hits[index] = Hit(None, number, sign, line[found.end() :])
    if len(hits) * 3 <= len(lines) - lines.count(""):
        return {}
    # `9:30 Monday` and `2026-03-04` start as results do.
    clock = re.compile(r"\d\d?:[0-5]\d\b|\d{4}-\d\d-\d\d")
    is_clock = not shape.is_certain and sum(bool(clock.match(lines[at])) for at in hits) * 2 > len(
        hits
    )
    return {} if is_clock and not shape.columns else hits


def _read_numbered(lines: list[str], shape: Shape) -> dict[int, Hit]:
    numbered = re.compile(rf"({_PATH})[:\0]({_number(shape)})[:\0]")
    timestamp, hits = re.compile(_TIMESTAMP), {}
    paths: dict[str, str | None] = {}
    for index, line in enumerate(lines):
        if found := numbered.match(line, 0, _HEAD_CHARS):
            if found[1] not in paths:
                is_path = _is_path(found[1]) and not timestamp.match(line, 0, found.end() + 2)
                paths[found[1]] = found[1] if is_path else None
            if path := paths[found[1]]:
                hits[index] = Hit(path, found[2], ":", line[found.end() :])
    return hits


def _read_unnumbered(lines: list[str]) -> dict[int, Hit]:
    unnumbered, hits = re.compile(r"([^\s:\0'\"(]+)[:\0](?!//)"), {}
    for index, line in enumerate(lines):
        found = unnumbered.match(line, 0, _HEAD_CHARS)
        if found and _is_plainly_a_path(found[1]):
            hits[index] = Hit(found[1], "", ":", line[found.end() :])
    return hits


def _has_file(hits: dict[int, Hit], index: int) -> bool:
    """In the context line `src/a.py-else:` the colon follows no file's name."""
    return index in hits and bool(_EXTENSION.search(hits[index].path or ""))


def _context(path: str, found: re.Match[str]) -> Hit:
    return Hit(path, found[2] or found[3], found[1] or found[4], found.string[found.end() :])


def _add_context(lines: list[str], hits: dict[int, Hit]) -> None:
    """`path-12-text` is ambiguous alone, so only the path of a neighbouring match is believed."""
    number = re.compile(_CONTEXT_NUMBER)
    for order in (range(len(lines)), range(len(lines) - 1, -1, -1)):
        near: Hit | None = None
        for index in order:
            line = lines[index]
            if near and near.path and line.startswith(near.path):
                rest = len(near.path)
                if near.number and (found := number.match(line, rest)):
                    hits[index] = _context(near.path, found)
                    continue
                if (
                    not near.number
                    and line[rest : rest + 1] in ("-", "=")
                    and not _has_file(hits, index)
                ):
                    hits[index] = Hit(near.path, "", line[rest], line[rest + 1 :])
            near = hits.get(index, near)
    _add_context_under_other_spelling(lines, hits, number)


def _add_context_under_other_spelling(
    lines: list[str], hits: dict[int, Hit], number: re.Pattern[str]
) -> None:
    """Claude Code's Grep makes the paths of matches relative, but not those of their context."""
    paths = {hit.path for hit in hits.values() if hit.path}
    resolved: dict[str, str | None] = {}
    for index, line in enumerate(lines):
        if line.startswith("/"):
            for found in number.finditer(line, 0, _HEAD_CHARS):
                spelled = line[: found.start()]
                if spelled not in resolved:
                    tails = (spelled[at + 1 :] for at, char in enumerate(spelled) if char == "/")
                    resolved[spelled] = next((tail for tail in tails if tail in paths), None)
                if resolved[spelled]:
                    hits[index] = _context(spelled, found)
                    break
    whole = {tail: spelled for spelled, tail in resolved.items() if tail}
    for index, hit in hits.items() if whole else ():
        hits[index] = hit._replace(path=whole.get(hit.path or "", hit.path))
