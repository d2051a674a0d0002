"""Finds the files and hunks of unified, word, context and plain diffs in a list of lines."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tinyjuice.view.job import Job
from tinyjuice.view.literal import CONTEXT_HUNK, PLAIN_HUNK, has_word_marks

_HUNK = re.compile(r"(@@+) -\d+(?:,(\d{1,9}))? (?:-\d+(?:,\d+)? )*\+\d+(?:,(\d{1,9}))? @@")
_EXTENDED_HEADERS = (
    *("index ", "old mode", "new mode", "new file mode", "deleted file mode", "mode "),
    *("similarity index", "dissimilarity index", "rename ", "copy ", "Binary files "),
)
_FIRST_CHARACTERS = frozenset("d-*@0123456789")
_AFTER_WORD_HUNK = ("@@ -", "diff --git ", "commit ")


class Hunk(NamedTuple):
    header: int
    # The indexes of its lines, and of those among them that are added or removed.
    body: range
    changed: list[int]
    # Whether each of its other lines is surely unchanged. Not so in one that was cut short.
    is_whole: bool


class FilePatch(NamedTuple):
    # Both are empty where the output starts in the middle of a file, or `diff` compared two files.
    path: str
    header: range
    hunks: list[Hunk]

    @property
    def body(self) -> range:
        return range(self.header.stop, (self.hunks[-1].body if self.hunks else self.header).stop)

    @property
    def span(self) -> range:
        return range(self.header.start, self.body.stop)


def read(job: Job) -> list[FilePatch]:
    if job.reading.has_option("--word-diff", "--color-words", "--word-diff-regex"):
        return _read(job.lines, by_words=True)
    patches = _read(job.lines, by_words=False)
    # An alias or a setting may ask for a word diff too, and then no hunk's counts add up.
    is_broken = not any(hunk.is_whole for file in patches for hunk in file.hunks)
    if (
        patches
        and is_broken
        and any(line[:1] not in "+-" and has_word_marks(line) for line in job.lines)
    ):
        return _read(job.lines, by_words=True)
    return patches


def _read(lines: list[str], by_words: bool) -> list[FilePatch]:
    """With `by_words`, lines have no signs, and changes are marked `[-old-]{+new+}`."""
    patches, at = [], 0
    while at < len(lines):
        if lines[at][:1] not in _FIRST_CHARACTERS:
            at += 1
            continue
        header = _header(lines, at)
        at, hunks = header.stop, []
        while at < len(lines) and (hunk := _hunk(lines, at, by_words)):
            hunks.append(hunk)
            at = hunk.body.stop
        if hunks or len(header) > 1:
            patches.append(FilePatch(_path(lines[header.start : header.stop]), header, hunks))
        elif not header:
            at += 1
    return patches


def _header(lines: list[str], start: int) -> range:
    at = start
    if lines[at].startswith("diff -"):
        at += 1
        while at < len(lines) and lines[at].startswith(_EXTENDED_HEADERS):
            at += 1
    old, new, hunk = [*lines[at : at + 3], "", "", ""][:3]
    is_unified = old[:4] == "--- " and new[:4] == "+++ " and _HUNK.match(hunk)
    is_context = old[:4] == "*** " and new[:4] == "--- " and hunk.startswith(CONTEXT_HUNK)
    return range(start, at + 2 if is_unified or is_context else at)


def _path(header: list[str]) -> str:
    for start in ("rename to ", "copy to ", "+++ ", "--- "):
        for line in header:
            name = line[len(start) :].partition("\t")[0]
            if line.startswith(start) and name != "/dev/null":
                is_gits = header[0].startswith(("diff --git a/", "diff --c"))
                return name[2:] if is_gits and start[0] in "+-" else name
    return header[0].rpartition(" b/")[2] if header else ""


def _hunk(lines: list[str], header: int, by_words: bool) -> Hunk | None:
    line = lines[header]
    if found := _HUNK.match(line):
        return _word_hunk(lines, header) if by_words else _unified_hunk(lines, header, found)
    if line.startswith(CONTEXT_HUNK):
        body = _while(lines, header + 1, _is_in_context_hunk)
        return Hunk(header, body, [at for at in body if lines[at][:2] in ("! ", "+ ", "- ")], False)
    if line[:1].isdigit() and re.match(PLAIN_HUNK, line):
        body = _while(lines, header + 1, lambda one: one[:2] in ("< ", "> ", "\\ ") or one == "---")
        return (
            Hunk(header, body, [at for at in body if lines[at][0] in "<>"], False) if body else None
        )
    return None


def _while(lines: list[str], start: int, holds: Callable[[str], bool]) -> range:
    stop = next((at for at in range(start, len(lines)) if not holds(lines[at])), len(lines))
    return range(start, stop)


def _is_in_context_hunk(line: str) -> bool:
    is_range = line[:4] in ("*** ", "--- ") and line.endswith((" ****", " ----"))
    return is_range or line[:2] in ("  ", "! ", "+ ", "- ", "\\ ")


def _word_hunk(lines: list[str], header: int) -> Hunk:
    """Its header's counts do not say where it ends, as old and new words share their lines."""
    body = _while(lines, header + 1, lambda line: not line.startswith(_AFTER_WORD_HUNK))
    return Hunk(header, body, [at for at in body if has_word_marks(lines[at])], False)


def _unified_hunk(lines: list[str], header: int, found: re.Match[str]) -> Hunk:
    """Counts decide where a hunk ends, since a removed line may look like a header."""
    parents = len(found[1]) - 1
    old, new = int(found[2] or 1), int(found[3] or 1)
    at, changed = header + 1, []
    while at < len(lines):
        signs = lines[at][:parents]
        if signs.startswith("\\"):
            at += 1
            continue
        trailing_removal = parents > 1 and "-" in signs and not lines[at].startswith("--- ")
        if signs.strip(" +-") or (old <= 0 and new <= 0 and not trailing_removal):
            break
        if signs.strip():
            changed.append(at)
        new -= "-" not in signs
        old -= signs[:1] == "-" or (signs[:1] != "+" and "-" not in signs)
        at += 1
    return Hunk(header, range(header + 1, at), changed, old == new == 0 and bool(changed))
