"""Walks a parsed page and writes what a reader would see, in the manner of Markdown."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tinyjuice.compressors.html import controls, formulas
from tinyjuice.compressors.html.layout import Columns, Outline
from tinyjuice.compressors.html.source import BLOCKS, CHROME_NAMES, names, numbered
from tinyjuice.view.ranking import Rank

_UNSEEN = names("script style noscript template nav title iframe canvas datalist")
_CHROME_ROLES = names("navigation search banner contentinfo menubar")
_CONTENT = "main, h1, [role=main], [role=alert], [role=alertdialog]"
_NOT_IN_A_DATA_ROW = "table, pre, h1, h2, h3"
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_PERMALINKS = ("#", "¶", "§", "🔗")
_OPENINGS = {
    "sup": "^",
    "sub": "_",
    "del": "~~",
    "s": "~~",
    "option": " ",
    "button": " ",
    "label": " ",
}
_MAX_INDENT = 8
# Longer paragraphs are broken, between sentences if possible, so that a view can be cut there.
_LINE_CHARS = 550


class Line(NamedTuple):
    text: str
    # The line of the source where its block begins.
    number: int
    rank: Rank
    # What it stands under, as a place among the lines: a heading, a term, an item, a table's head.
    parent: int | None = None


def read(text: str, start: int, line: int) -> tuple[str, list[Line]]:
    """The title and the lines of the page that begins at `start`, on that line of `text`."""
    tree = LexborHTMLParser(numbered(text, start, line))
    # The tree has its own copy of all that it needs.
    tree.raw_html = b""
    if tree.body is None:
        return "", []
    content, layout = _holders(tree, _CONTENT), _holders(tree, _NOT_IN_A_DATA_ROW)
    reader = _Reader(content, layout, with_addresses=False)
    reader.walk(tree.body)
    if reader.link_chars * 2 > sum(len(line.text) for line in reader.lines):
        # On a page that is mostly links, where they lead is the content.
        reader = _Reader(content, layout, with_addresses=True)
        reader.walk(tree.body)
    title = tree.css_first("head > title")
    return " ".join(title.text().split()) if title else "", reader.lines


def _holders(tree: LexborHTMLParser, selector: str) -> set[int]:
    """The elements that match, and all that hold one."""
    holders: set[int] = set()
    for found in tree.css(selector):
        node: LexborNode | None = found
        while node is not None and node.mem_id not in holders:
            holders.add(node.mem_id)
            node = node.parent
    return holders


class _Reader:
    def __init__(self, content: set[int], layout: set[int], with_addresses: bool) -> None:
        self.lines: list[Line] = []
        self.link_chars = 0
        # Elements that hold the main content are never taken for navigation.
        self._content = content
        # Table rows among these only lay the page out.
        self._layout = layout
        self._with_addresses = with_addresses
        self._words: list[str] = []
        self._bullet = ""
        self._number = 1
        # For each open list, its last item's number, or None if it has bullets.
        self._lists: list[int | None] = []
        # Open rows that are written on one line.
        self._rows: list[int] = []
        self._columns = Columns()
        self._pre = self._links = 0
        self._outline = Outline()
        # The open element that is hidden. Each of its lines says so, as a cut may part them.
        self._hidden: int | None = None
        self._has_said_hidden = False

    def walk(self, body: LexborNode) -> None:
        above: list[LexborNode] = []
        node = body.first_child
        while node is not None or above:
            if node is None:
                node = above.pop()
                self._leave(node, node.tag or "")
            elif (tag := node.tag or "") == "-text":
                self._text(node.text_content or "")
            elif tag[:1].isalpha() and not self._is_chrome(node, tag):
                self._enter(node, tag)
                above.append(node)
                node = None if tag in ("svg", "math") else node.first_child
                continue
            node = node.next
        self._flush()

    def _text(self, text: str) -> None:
        if not text:
            return
        # Digits in two elements are two numbers, such as a price and its cents.
        if text[:1].isdigit() and not self._pre and "".join(self._words[-1:])[-1:].isdigit():
            self._words.append(" ")
        if self._hidden is not None and not (self._pre or self._has_said_hidden or text.isspace()):
            self._words.append(" [hidden] ")
            self._has_said_hidden = True
        self._words.append(text)
        self.link_chars += len(text.strip()) if self._links else 0

    def _is_chrome(self, node: LexborNode, tag: str) -> bool:
        if node.mem_id in self._content or tag in _HEADINGS:
            return False
        attributes = node.attributes
        if tag in _UNSEEN or attributes.get("role") in _CHROME_ROLES:
            return True
        if tag == "footer":
            return node.parent is not None and node.parent.mem_id in self._content
        if tag == "a" and not self._links and node.text().strip() in _PERMALINKS:
            return True
        # A section's id is its heading, which may well be "Navigation".
        own_id = attributes.get("id") if tag == "div" else None
        labels = f"{attributes.get('class') or ''} {own_id or ''}".lower().split()
        return "section" not in labels and not CHROME_NAMES.isdisjoint(labels)

    def _enter(self, node: LexborNode, tag: str) -> None:
        if tag in BLOCKS or tag == "br":
            self._break(tag)
            number = node.attributes.get("data-source-line") or ""
            if not (self._pre or self._rows) and number.isdecimal() and len(number) < 10:
                self._number = max(self._number, int(number))
            self._outline.enter(tag)
        if self._hidden is None and controls.is_hidden(node):
            self._hidden, self._has_said_hidden = node.mem_id, False
        if not self._pre and (said := controls.opening(node, tag)):
            self._words.append(said)
        if tag == "a":
            self._links += 1
        elif tag == "pre":
            self._pre += 1
        elif tag in ("ul", "ol"):
            start = node.attributes.get("start") or "1"
            first = int(start[:9]) if start.isdecimal() else 1
            self._lists.append(first - 1 if tag == "ol" else None)
        elif not self._pre:
            self._enter_prose(node, tag)
        if tag == "math":
            self._text(formulas.spell(node))
        elif (self._rows or tag not in BLOCKS) and not self._pre:
            self._text(controls.icon(node, tag, bool(self._rows)))

    def _enter_prose(self, node: LexborNode, tag: str) -> None:
        if tag in _HEADINGS and not self._rows:
            self._bullet = _HEADINGS[tag]
        elif tag == "li":
            self._start_item(node.attributes.get("value") or "")
        elif tag == "tr" and not self._rows and node.mem_id not in self._layout:
            self._rows.append(node.mem_id)
            self._columns.start_row(node)
        elif tag in ("td", "th") and self._rows:
            self._words.append(self._columns.before(node))
        elif tag in ("td", "th"):
            self._flush()
        elif tag == "img" and (description := node.attributes.get("alt")):
            self._words.append(f" [image: {description}] ")
        elif tag in _OPENINGS:
            self._words.append(_OPENINGS[tag])

    def _start_item(self, value: str) -> None:
        bullet = "- "
        if self._lists and (last := self._lists[-1]) is not None:
            self._lists[-1] = int(value[:9]) if value.isdecimal() else last + 1
            bullet = f"{self._lists[-1]}. "
        if self._rows:
            self._words.append(bullet)
        else:
            self._bullet = "  " * min(len(self._lists) - 1, _MAX_INDENT) + bullet

    def _leave(self, node: LexborNode, tag: str) -> None:
        if node.mem_id == self._hidden:
            self._hidden = None
            if self._has_said_hidden and (self._rows or tag not in BLOCKS):
                self._words.append(" [end of hidden] ")
        if not self._pre and (said := controls.closing(node, tag)):
            self._words.append(said)
        if tag == "a":
            self._links -= 1
            address = node.attributes.get("href") or "#"
            if self._with_addresses and not self._pre and not address.startswith(("#", "data:")):
                self._words.append(f" <{address}> ")
        elif tag in ("ul", "ol"):
            self._lists.pop()
        elif tag in ("del", "s") and not self._pre:
            self._words.append("~~")
        elif tag == "tr" and self._rows == [node.mem_id]:
            self._rows.pop()
        elif tag == "pre":
            self._pre -= 1
            if not self._pre:
                self._code()
        if tag in BLOCKS:
            self._break(tag)
            self._outline.leave(tag)
        if tag == "li" or tag in _HEADINGS:
            self._bullet = ""

    def _break(self, tag: str) -> None:
        if self._pre:
            if tag == "br" or (self._words and not self._words[-1].endswith("\n")):
                self._words.append("\n")
        elif self._rows:
            self._words.append(" ")
        else:
            self._flush()

    def _code(self) -> None:
        code = "".join(self._words).rstrip().lstrip("\n")
        self._words = []
        if not code:
            return
        lines = [line.rstrip() for line in code.split("\n")]
        lines[0] = f"```\n{lines[0]}"
        lines[-1] += "\n```"
        # A block that a view keeps or cuts whole never loses a fence.
        if len(code) <= 4 * _LINE_CHARS:
            lines = ["\n".join(lines)]
        first, last = len(self.lines), len(self.lines) + len(lines) - 1
        parent = self._outline.place(first)
        for place, line in enumerate(lines, first):
            # Any part of a longer block brings both of its fences.
            under = parent if place == last else last if place == first else first
            self.lines.append(Line(line, self._number, Rank.ORDINARY, under))

    def _flush(self) -> None:
        text = " ".join("".join(self._words).split())
        self._words, self._has_said_hidden = [], False
        if not text.strip("| "):
            return
        rank = Rank.NOTABLE if self._bullet.startswith("#") else Rank.ORDINARY
        first, *rest = _wrapped(self._bullet + text)
        place = len(self.lines)
        level = len(self._bullet) - 1 if rank is Rank.NOTABLE else 0
        self.lines.append(Line(first, self._number, rank, self._outline.place(place, level)))
        self.lines += [Line(part, self._number, Rank.ORDINARY, place) for part in rest]
        self._bullet = ""


def _wrapped(text: str) -> list[str]:
    parts, start = [], 0
    while len(text) - start > _LINE_CHARS:
        window = (start + _LINE_CHARS // 4, start + _LINE_CHARS)
        end = text.rfind(". ", *window) + 1 or text.rfind(" ", *window) + 1 or window[1]
        parts.append(text[start:end].rstrip())
        start = end + (text[end] == " ")
    return [*parts, text[start:]]
