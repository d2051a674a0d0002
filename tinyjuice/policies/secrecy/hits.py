"""The lines that a search, a diff or `head` took from a file of secrets."""

import re
from collections.abc import Iterator

from tinyjuice.base.text import Haystack
from tinyjuice.policies.secrecy import names
from tinyjuice.policies.secrecy.values import Span

_LONGEST_PATH = 400
# `.env.local` or `.env-prod`. But in `.env-DB=x` the dash parts a line of context from its path.
_REST_OF_NAME = r"(?:(?<=/)[\w-]++)?(?:\.\w++|-[a-z]++(?=[.:]|-\d|\r?\n))*"
# What follows a path on a hit's line: `:3:`, `:3:7:`, `-4-`, or one sign if it has no number.
_GUTTER = r'"?[:=\0-]\d+[:=-](?:\d+:)?|[:\0-]'
# How the line that names a file above its lines may end: `==> .env <==`, `.env:`.
_HEADING_END = r"""(?: <==| ===| ---|:|["`]|\t[^\n]{0,60})?\r?\n"""
_NUMBERED = r" *(?:Line |L)?\d+[:-]"
_CONTENT = r"=|\S:? \S|^[\w+]{40}"
# Where the lines under a heading end: a search puts a blank line there, and a diff the next file.
_SEARCH_END = r"\r?\n(?:\r?\n|---\r?\n|File: )"
_DIFF_END = r"\n(?:diff |--- \S|\+\+\+ |commit |Index: |==> |=== )"
_ESCAPED_LINE = r'(?:(?!\\n)[^"\r\n]|(?<=\\)")*+'
_RG_JSON = r'"\},"lines":\{"text":"((?:[^"\\\n]|\\.)*+)'


def quoted(text: str, lowered: Haystack) -> Iterator[Span]:
    for mark in names.FILE_MARKS:
        at = lowered.find(mark)
        while at >= 0:
            done = at + len(mark)
            for span in _from_file(text, at, done):
                done = max(done, span[1])
                yield span
            at = lowered.text.find(mark, done)


def _from_file(text: str, at: int, end: int) -> Iterator[Span]:
    """`text[at:end]` may be a part of the name of such a file."""
    if text[end : end + 1].isalpha() and text[end - 1] != "/":
        return
    lead = text[max(at - _LONGEST_PATH, 0) : at].rpartition("\n")[2]
    # A tool's result may be lines inside a JSON string.
    is_escaped = "\\n" in lead or lead.startswith(('{"', '["'))
    lead = lead.rpartition("\\n")[2]
    folder = re.split(r"""[\s:"'`=(]""", lead)[-1]
    rest = re.compile(_REST_OF_NAME).match(text, end, end + _LONGEST_PATH)
    end = rest.end() if rest else end
    path, before = folder + text[at:end], lead.removesuffix(folder)
    is_member = not re.search(r"[/\\]", folder) and re.search(r"(?:process|meta|os|self)$", folder)
    if is_member or not names.is_secret_file(path):
        return
    if found := re.compile(_RG_JSON).match(text, end):
        yield found.span(1)
    elif found := re.compile(_HEADING_END).match(text, end):
        yield from _under_heading(text, before, at - len(lead), found.end())
    elif found := re.compile(_GUTTER).match(text, end):
        # Only a revision or a drive stands before a hit's path, unless the path has spaces.
        starts_line = not before.strip("> ") or (" " not in before and before.endswith((":", '"')))
        # In a message such as `error in .env:3: bad line`, a space follows.
        is_hit = starts_line or lead[:2] == "./" or not text.startswith(" ", found.end())
        if not found[0][1:]:
            # Without a line number, `  item.key:x` and `credentials:x` are more likely code.
            is_path = "/" in path or (starts_line and "." in path)
            is_hit = is_hit and is_path and before[:1] not in (" ", "\t")
        line = re.compile(_ESCAPED_LINE if is_escaped else r"[^\r\n]*+").match(text, found.end())
        # A count, as `grep -c` prints it, quotes nothing.
        if is_hit and line and not re.fullmatch(r"\W*|\d{1,5}", line[0]):
            yield line.span()


def _under_heading(text: str, before: str, start: int, at: int) -> Iterator[Span]:
    """A path is all of the line from `start` to `at`, but for what stands `before` it."""
    first = text[at : at + _LONGEST_PATH].partition("\n")[0]
    is_plain_diff = before.startswith("diff ") and re.match(r"[\d,]+[acd]\d", first)
    if is_plain_diff or before.startswith(("+++ ", "--- ", "==> ", "=== ")):
        end = _DIFF_END
    elif before[:1] not in (" ", "\t") and _starts_hits(text, start, first, bool(before)):
        end = _SEARCH_END
    else:
        return
    stop = found.start() if (found := re.compile(end).search(text, at)) else len(text)
    lines = re.compile(rf"(?m)^(?!@@|\+\+\+ |--$)(?:{_NUMBERED})?+([^\r\n]++)")
    for line in lines.finditer(text, at, stop):
        if any(map(str.isalnum, line[1])):
            yield line.span(1)


def _starts_hits(text: str, start: int, first: str, has_spaces: bool) -> bool:
    """Whether `first`, the line under a path, is a line of that file."""
    if re.match(rf"{_NUMBERED}(?!\d\d[:-])|(?:export )?[\w.]+ ?=", first):
        return True
    # In a listing of paths another line follows too, but no blank one goes before.
    follows_blank = not text[max(start - 2, 0) : start].strip()
    return follows_blank and not has_spaces and bool(re.search(_CONTENT, first))
