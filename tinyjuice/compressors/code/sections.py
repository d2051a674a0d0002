"""The sections of a Markdown document, by its headings."""

import re
from collections.abc import Iterator

from tinyjuice.compressors.code.part import Part

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+\S")
_UNDERLINE = re.compile(r" {0,3}(?:=+|--+)\s*$")
_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_NO_PARAGRAPH = re.compile(r"\s*$|    |\s*(?:[-*+] |\d+[.)] |[>|<#]|```|~~~|---)")


def of(lines: list[str]) -> list[Part]:
    """A section runs to the next heading of its own level or a higher one."""
    parts: list[Part] = []
    # The level of each section that has not ended, and its place in `parts`.
    unended: list[tuple[int, int]] = []
    for row, level in _headings(lines):
        while unended and unended[-1][0] >= level:
            at = unended.pop()[1]
            parts[at] = parts[at].replace(last=row)
        parts.append(Part(row + 1, len(lines), len(unended), lines[row].strip()))
        unended.append((level, len(parts) - 1))
    return parts


def _headings(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The row and level of each, outside front matter, comments and fenced code."""
    fence, in_comment = "", False
    start = _after_front_matter(lines)
    for row, line in enumerate(lines[start:], start):
        found = _FENCE.match(line)
        if fence:
            if found and found[1].startswith(fence) and not found[2].strip():
                fence = ""
        elif in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
        elif found:
            fence = found[1]
        elif heading := _HEADING.match(line):
            yield row, len(heading[1])
        elif row > start and _UNDERLINE.match(line) and not _NO_PARAGRAPH.match(lines[row - 1]):
            stands_alone = row - 1 == start or not lines[row - 2].strip()
            if stands_alone:
                yield row - 1, 1 if "=" in line else 2


def _after_front_matter(lines: list[str]) -> int:
    if not lines or (rule := lines[0].rstrip()) not in ("---", "+++"):
        return 0
    return next((row + 1 for row in range(1, len(lines)) if lines[row].rstrip() == rule), 0)
