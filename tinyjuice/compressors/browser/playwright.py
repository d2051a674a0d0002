"""Playwright's snapshot, a tree in YAML. A table's row, and a run of text, each become one line.

Lines keep their indentation, so that one which the audit puts back still stands where it belongs.
"""

import re
from itertools import groupby, takewhile

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.browser import page
from tinyjuice.compressors.browser.page import CLICKED_WHOLE, Row
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

_POINTER = " [cursor=pointer]"
_QUOTED_KEY = re.compile(r"'((?:[^']|'')*+)'(:.*)?$")
_NODE = re.compile(r'(/?[a-z]+)(?: ("(?:[^"\\]|\\.)*+"))?((?: \[[^\]]*\])*+)(?::(?: (.*))?)?$')
_ONLY_A_REF = re.compile(r"(?: \[ref=\w+\])?")

_MARKED_UP = ("text", "code", "emphasis", "strong")
# Inside these, a `generic` is a span of words. Elsewhere it may be a box that can be clicked.
_PROSE = CLICKED_WHOLE | {*_MARKED_UP, "paragraph", "term", "heading"}
_WRAPPERS = ("generic", "listitem", "paragraph")
_CELLS = ("cell", "gridcell", "rowheader")
_UNSAID = "|".join((*_MARKED_UP, *_WRAPPERS, *_CELLS, "img", "/url"))
_LEFT_OUT = (
    rf"""^ *- '?(?:{_UNSAID})\b(?: \[ref=\w+\])?|(?<=") \[ref=\w+\](?='?(?::|$))"""
    r"| \[cursor=pointer\]"
)
_MAX_DEPTH = 150
_ROW_CHARS = 600


class _Node:
    __slots__ = ("children", "flags", "indent", "index", "name", "role", "text", "whole")

    def __init__(self, index: int, line: str) -> None:
        self.index, self.indent = index, indent_of(line)
        self.children: list[_Node] = []
        self.whole = body = line[self.indent + 2 :]
        if body[:1] == "'" and (quoted := _QUOTED_KEY.match(body)):
            body = quoted[1].replace("''", "'") + (quoted[2] or "")
        match = _NODE.match(body)
        # A line in a form that we do not know has no role, and is shown as it is.
        self.role, self.name, self.flags, self.text = match.groups("") if match else ("",) * 4

    @property
    def is_plain(self) -> bool:
        """Whether it has no state and no sign that it can be clicked."""
        return bool(_ONLY_A_REF.fullmatch(self.flags))


def read(draft: Draft, job: Job) -> bool:
    roots = _tree(job.lines)
    # Beside a line that opens with `+`, its dashes may be those of a diff.
    if not roots or not job.literal.isdisjoint(_indexes(roots)):
        return False
    page.write(draft, job, _rows(roots, in_prose=False))
    draft.leave_out(
        "refs of table cells, inline text and wrappers (--grep finds them); cursors of controls",
        _LEFT_OUT,
    )
    return True


def _tree(lines: list[str]) -> list[_Node]:
    roots: list[_Node] = []
    # None outside a fence.
    above: list[_Node] | None = None
    for index, line in enumerate(lines):
        if line.startswith("```"):
            is_snapshot = line == "```yaml" and "Snapshot" in lines[index - 1]
            above = [] if is_snapshot and not roots else None
        elif above is not None and line.strip():
            if not line.lstrip().startswith("- ") or len(above) > _MAX_DEPTH:
                break
            node = _Node(index, line)
            while above and above[-1].indent >= node.indent:
                above.pop()
            (above[-1].children if above else roots).append(node)
            above.append(node)
    return roots


def _unquoted(text: str) -> str:
    """Without YAML's quotes, where they hide no escape, no spacing and no bar of a table."""
    inner = text[1:-1]
    is_safe = inner and inner == " ".join(inner.split()) and not {"\\", "|"} & set(inner)
    return inner if text[:1] == '"' and is_safe else text


def _is_words(node: _Node, in_prose: bool) -> bool:
    if node.name or not node.is_plain:
        return False
    if node.role in _MARKED_UP or (in_prose and node.role == "generic"):
        return all(_is_words(child, True) for child in node.children)
    return False


def _words(nodes: list[_Node], indexes: list[int]) -> str:
    parts = []
    for node in nodes:
        indexes.append(node.index)
        text = _unquoted(node.text) or _words(node.children, indexes)
        parts.append(f"`{text}`" if node.role == "code" and text else text)
    return " ".join(filter(None, parts))


def _rows(nodes: list[_Node], in_prose: bool) -> list[Row]:
    rows = []
    for is_words, group in groupby(nodes, lambda node: _is_words(node, in_prose)):
        run = list(group)
        if is_words and (len(run) > 1 or run[0].children):
            indexes: list[int] = []
            label = "text: " if any(node.role == "text" for node in run) else ""
            rows.append(Row(f"{_dash(run[0])}{label}{_words(run, indexes)}", indexes, []))
        else:
            rows += [row for node in run for row in _element(node, in_prose)]
    return rows


def _dash(node: _Node) -> str:
    return " " * node.indent + "- "


def _element(node: _Node, in_prose: bool) -> list[Row]:
    if not node.role:
        return [Row(_dash(node) + node.whole, [node.index], []), *_rows(node.children, False)]
    if node.role == "row" and (row := _table_row(node)):
        return [row]
    in_prose = in_prose or node.role in _PROSE
    indexes, children, address, text = [node.index], node.children, "", node.text
    if children and children[0].role == "/url":
        address, children = _unquoted(children[0].text), children[1:]
        indexes.append(node.children[0].index)
    if node.role in CLICKED_WHOLE and node.name:
        repeating = list(takewhile(lambda child: _adds_nothing(child, node.name), children))
        indexes += _indexes(repeating)
        children = children[len(repeating) :]
    if children and not text and all(_is_words(child, in_prose) for child in children):
        text, children = _words(children, indexes), []
    below = _rows(children, in_prose)
    is_wrapper = node.role in _WRAPPERS and node.is_plain and not (node.name or text or address)
    if is_wrapper and len(children) == 1:
        inner = below[0]
        only = Row(_dash(node) + _body(inner), indexes + inner.indexes, inner.roles)
        return [only, *below[1:]]
    flags = node.flags.replace(_POINTER, "") if node.role in CLICKED_WHOLE else node.flags
    head = " ".join(filter(None, (node.role, node.name, flags.strip(), address)))
    if text:
        head += f" {_quoted(text)}" if address else f": {text}"
    return [Row(_dash(node) + head, indexes, [node.role]), *below]


def _quoted(text: str) -> str:
    """A colon after an address would be read as a part of it."""
    return text if text[0] in '"`' else f'"{text}"'


def _adds_nothing(node: _Node, name: str) -> bool:
    """Whether it is a control's nameless icon, or a part of its name once more."""
    if not node.is_plain or node.role not in (*_MARKED_UP, *_WRAPPERS, "img"):
        return False
    said = [f" {_unquoted(text)} " for text in (node.name, node.text) if text]
    return all(text in f" {name[1:-1]} " for text in said) and all(
        _adds_nothing(child, name) for child in node.children
    )


def _indexes(nodes: list[_Node]) -> list[int]:
    return [index for node in nodes for index in (node.index, *_indexes(node.children))]


def _body(row: Row) -> str:
    return row.text.lstrip()[2:]


def _table_row(node: _Node) -> Row | None:
    """None unless each cell holds only text and elements of one line."""
    indexes, roles, cells = [node.index], [], []
    for cell in node.children:
        if cell.role not in (*_CELLS, "columnheader") or _holds_row(cell):
            return None
        # A header may sort its column, so it keeps its ref, as does a cell with a state.
        is_bare = cell.role in _CELLS and cell.is_plain
        inside = _rows(cell.children if is_bare else [cell], in_prose=False)
        if len({indent_of(row.text) for row in inside}) > 1:
            return None
        parts = list(map(_body, inside))
        if is_bare:
            indexes.append(cell.index)
            parts.insert(0, _unquoted(cell.text))
            if not _is_said(cell.name, " ".join(parts)):
                parts.insert(0, _unquoted(cell.name))
        cells.append("; ".join(filter(None, parts)))
        indexes += [index for row in inside for index in row.indexes]
        roles += [role for row in inside for role in row.roles]
    content = " | ".join(cells)
    if not cells or node.text or len(content) > _ROW_CHARS:
        return None
    name = "" if _is_said(node.name, content) else f" {node.name}"
    return Row(f"{_dash(node)}row{name}{node.flags}: | {content} |", indexes, roles)


def _holds_row(node: _Node) -> bool:
    return any(child.role == "row" or _holds_row(child) for child in node.children)


def _is_said(name: str, content: str) -> bool:
    """A row or a cell is often named by all the text in it."""
    return not name or _pieces(name[1:-1]) <= _pieces(content)


def _pieces(text: str) -> set[str]:
    return set(re.findall(r"\w+|\S", text))
