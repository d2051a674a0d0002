"""Chrome DevTools' snapshot. The pieces of a sentence are joined, and addresses made relative.

This format does not say which text can be clicked, so text that stands alone keeps its uid.
"""

import re

from tinyjuice.compressors.browser import page
from tinyjuice.compressors.browser.page import Row
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

_START = re.compile(r"( *)(?:uid=\w+ (\w*)|ignored$)")
_TEXT = re.compile(r'(?s)( *)(uid=\w+ (?:StaticText )?)"(.*)"')
# An attribute after the closing quote, which the quotes alone cannot tell from text.
_ATTRIBUTE = re.compile(r'" \w+(?:="|[ \w]* \w+=")')
_ADDRESS = re.compile(r' url="((https?://[^/"]+)[^"#]*)')
_GLUE = frozenset(".,:;()[]{}=")
_JOINED_CHARS = 600
# A longer address of the page would cost more in the legend than its fragments save.
_LEGEND_CHARS = 150


def read(draft: Draft, job: Job) -> bool:
    elements = _elements(job.lines)
    if not elements:
        return False
    rows = _joined(elements)
    if len(rows) < len(elements):
        draft.leave_out(
            "uids of the later pieces of a run of text (--grep finds them)",
            r'^ *uid=\w+ (?:StaticText )?"',
        )
    page.write(draft, job, _relative(draft, rows))
    return True


def _elements(lines: list[str]) -> list[Row]:
    """Line feeds in a name or a value are printed as they are, so an element may span lines."""
    roots = (at for at, line in enumerate(lines) if line[:4] == "uid=" and " RootWebArea" in line)
    found: list[tuple[list[int], str]] = []
    for index in range(next(roots, len(lines)), len(lines)):
        if match := _START.match(lines[index]):
            found.append(([index], match[2] or ""))
        elif not found or (lines[index].startswith("## ") and _is_closed(lines, found[-1][0])):
            break
        else:
            found[-1][0].append(index)
    return [Row("\n".join(lines[at] for at in span), span, [role]) for span, role in found]


def _is_closed(lines: list[str], span: list[int]) -> bool:
    return sum(lines[at].count('"') for at in span) % 2 == 0


def _joined(elements: list[Row]) -> list[Row]:
    rows: list[Row] = []
    # The indentation and the words of the last element, if that was text.
    last: tuple[str, str] | None = None
    for element in elements:
        match = _TEXT.fullmatch(element.text)
        piece = (match[1], match[3]) if match and _is_only_text(match[3]) else None
        is_short = bool(rows) and len(rows[-1].text) < _JOINED_CHARS
        if piece and last and is_short and last[0] == piece[0] and _runs_on(last[1], piece[1]):
            text, indexes, roles = rows[-1]
            rows[-1] = Row(f'{text[:-1]}{piece[1]}"', indexes + element.indexes, roles)
        else:
            rows.append(element)
        last = piece
    return rows


def _is_only_text(text: str) -> bool:
    return '"' not in text or not ("  " in text or "\t" in text or _ATTRIBUTE.search(text))


def _runs_on(before: str, after: str) -> bool:
    """A browser trims the ends of a block, so white space at a seam is inside one."""
    if before[-1:].isspace() or after[:1].isspace() or after.startswith((", ", "; ", ". ")):
        return True
    if after and _GLUE.issuperset(after.strip()):
        return True
    # Other punctuation may end a block, and a full stop before a capital or a digit does.
    return before in ("(", "[", "{", "=") or (before == "." and after[:1].islower())


def _relative(draft: Draft, rows: list[Row]) -> list[Row]:
    root, *others = rows
    match = _ADDRESS.search(root.text)
    if not match:
        return rows
    own, site = match.groups()
    here, on_site = f' url="{own}#', re.compile(rf' url="{re.escape(site)}/(?!/)')
    has_fragments = len(own) <= _LEGEND_CHARS and any(here in row.text for row in others)
    shortened = [root]
    for row in others:
        text = row.text
        if ' url="' in text and row.roles[0] not in ("", "StaticText"):
            text = on_site.sub(' url="/', text.replace(here, ' url="#') if has_fragments else text)
        shortened.append(row._replace(text=text))
    if shortened != rows:
        draft.preface(root.indexes[0], f"[urls are relative to {own if has_fragments else site}]")
    return shortened
