"""Walks a parsed page and writes what a reader would see, in the manner of Markdown."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tinyjuice.compressors.html.source import BLOCKS, names
from tinyjuice.view.draft import Rank

_UNSEEN = names("script style noscript template svg nav title iframe canvas datalist")
_CHROME_ROLES = names("navigation search banner contentinfo menubar")
_CHROME_NAMES = names(
    "nav navbar navigation navheader navfooter mainmenu sidebar sphinxsidebar breadcrumb"
    " breadcrumbs toc table-of-contents footer site-footer site-header mobile-nav headerlink"
    " hash-link skip-link cookie-banner copy-button mw-editsection linenos"
)
_CONTENT = "main, h1, [role=main]"
_NOT_IN_A_DATA_ROW = "table, pre, h1, h2, h3"
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_PERMALINKS = ("#", "¶", "§", "🔗")
_MAX_INDENT = 8
# Longer paragraphs are broken, between sentences if possible, so that a view can be cut there.
_LINE_CHARS = 550


class Line(NamedTuple):
    text: str
    # The line of the source where its block begins.
    number: int
    rank: Rank


def read(markup: str) -> list[Line]:
    tree = LexborHTMLParser(markup)
    if tree.body is None:
        return []
    content, layout = _holders(tree, _CONTENT), _holders(tree, _NOT_IN_A_DATA_ROW)
    reader = _Reader(content, layout, with_addresses=False)
    reader.walk(tree.body)
    if reader.link_chars * 2 > sum(len(line.text) for line in reader.lines):
        # On a page that is mostly links, where they lead is the content.
        reader = _Reader(content, layout, with_addresses=True)
        reader.walk(tree.body)
    title = tree.css_first("head > title")
    words = " ".join(title.text().split()) if title else ""
    number = reader.lines[0].number if reader.lines else 1
    return [Line(words, number, Rank.TOTALS), *reader.lines] if words else reader.lines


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
        self._cells = self._pre = self._links = 0

    def walk(self, body: LexborNode) -> None:
        pending = [(body, True)]
        while pending:
            node, entering = pending.pop()
            tag = node.tag or ""
            if not entering:
                self._leave(node, tag)
            elif tag == "-text":
                self._words.append(node.text_content or "")
                self.link_chars += len(self._words[-1].strip()) if self._links else 0
            elif tag[:1].isalpha() and not self._is_chrome(node, tag):
                self._enter(node, tag)
                pending.append((node, False))
                pending += [(child, True) for child in node.iter(include_text=True)][::-1]
        self._flush()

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
        return "section" not in labels and not _CHROME_NAMES.isdisjoint(labels)

    def _enter(self, node: LexborNode, tag: str) -> None:
        if tag in BLOCKS or tag == "br":
            self._break(tag)
            number = node.attributes.get("data-source-line") or ""
            if not (self._pre or self._rows) and number.isdecimal() and len(number) < 10:
                self._number = max(self._number, int(number))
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

    def _enter_prose(self, node: LexborNode, tag: str) -> None:
        if tag in _HEADINGS and not self._rows:
            self._bullet = _HEADINGS[tag]
        elif tag == "li":
            self._start_item()
        elif tag == "tr" and not self._rows and node.mem_id not in self._layout:
            self._rows.append(node.mem_id)
            self._cells = 0
        elif tag in ("td", "th") and self._rows:
            self._words.append(" | " if self._cells else "")
            span = node.attributes.get("colspan") or ""
            self._cells += 1
            self._words.append(f"[{span} columns] " if span.isdecimal() and span != "1" else "")
        elif tag in ("td", "th"):
            self._flush()
        elif tag == "img" and (description := node.attributes.get("alt")):
            self._words.append(f" [image: {description}] ")
        elif tag in ("sup", "option", "button", "label"):
            self._words.append("^" if tag == "sup" else " ")
        elif tag in ("del", "s"):
            self._words.append("~~")

    def _start_item(self) -> None:
        bullet = "- "
        if self._lists and (last := self._lists[-1]) is not None:
            self._lists[-1] = last + 1
            bullet = f"{last + 1}. "
        if self._rows:
            self._words.append(bullet)
        else:
            self._bullet = "  " * min(len(self._lists) - 1, _MAX_INDENT) + bullet

    def _leave(self, node: LexborNode, tag: str) -> None:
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
        self.lines += [Line(line, self._number, Rank.ORDINARY) for line in lines]

    def _flush(self) -> None:
        text = " ".join("".join(self._words).split())
        self._words = []
        if not text.strip("| "):
            return
        rank = Rank.NOTABLE if self._bullet.startswith("#") else Rank.ORDINARY
        self.lines += [Line(part, self._number, rank) for part in _wrapped(self._bullet + text)]
        self._bullet = ""


def _wrapped(text: str) -> list[str]:
    parts, start = [], 0
    while len(text) - start > _LINE_CHARS:
        window = (start + _LINE_CHARS // 4, start + _LINE_CHARS)
        end = text.rfind(". ", *window) + 1 or text.rfind(" ", *window) + 1 or window[1]
        parts.append(text[start:end].rstrip())
        start = end + (text[end] == " ")
    return [*parts, text[start:]]
