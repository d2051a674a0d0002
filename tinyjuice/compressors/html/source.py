"""A linear look at the markup before the parser has it: is it HTML, how deep, on which lines."""

import re
from collections import Counter
from functools import lru_cache

from tinyjuice.base import limits


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset"
    " figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre"
    " section summary table tbody tfoot thead tr ul"
)
# Classes and ids of the parts around a page's content.
CHROME_NAMES = names(
    "nav navbar navigation navheader navfooter mainmenu sidebar sphinxsidebar breadcrumb"
    " breadcrumbs toc table-of-contents footer site-footer site-header mobile-nav headerlink"
    " hash-link skip-link cookie-banner copy-button mw-editsection linenos katex-html"
)
_VOID = names("area base br col embed hr img input link meta param source track wbr")
_END_IS_OPTIONAL = names("body colgroup dd dt head html li option p tbody td tfoot th thead tr")
_PHRASES = names(
    "a abbr b button cite code em font i iframe kbd label noscript path script select small span"
    " strong style sub sup svg textarea time title tt u"
)
_KNOWN = BLOCKS | _VOID | _END_IS_OPTIONAL | _PHRASES
_RAW_TEXT = ("script", "style", "textarea", "title")
_SAMPLE_CHARS = 20_000
_MAX_TAGS = 400_000
_MAX_ATTRIBUTES = 500
# Left open, these are opened again by the parser in every later block.
_FORMATTING = names("b big code em font i nobr s small strike strong tt u")

_VALUE = r"""=\s*+(?:"[^"]*+"|'[^']*+')"""
_TAG = re.compile(rf"<!--|<(/?)([a-zA-Z][^\s/>]*+)((?:[^>=]++|{_VALUE}|=)*+)")
_CLASS = re.compile(r"""((?:\s++[\w-]++="[^"]*+")*?)\s++class="([^"]*+)"(?=\s|$)""")
_DOCUMENT = re.compile(r"(?im)^[ \t]*+<(?:!doctype\s+html|html|head|body)[\s>]")
_PROLOGUE = re.compile(r"(?s)(?:\s++|<\?xml[^>]*+>|<!--.*?-->)*+")


def page_start(text: str, allow_fragment: bool) -> int | None:
    """Where the page begins, or None for other XML and for text that only quotes some tags."""
    prologue = _PROLOGUE.match(text, 0, _SAMPLE_CHARS)
    sample = text[prologue.end() if prologue else 0 :][:_SAMPLE_CHARS]
    if _DOCUMENT.match(sample):
        return 0
    if not sample.startswith("<"):
        document = _DOCUMENT.search(text, 0, _SAMPLE_CHARS)
        return document.start() if document else None
    tags = [match[2].lower() for match in _TAG.finditer(sample) if match[2]]
    if not (allow_fragment and tags and tags[0] in _KNOWN and tags[0] != "svg"):
        return None
    return 0 if sum(tag in _KNOWN for tag in tags) >= 0.8 * len(tags) else None


def numbered(text: str, start: int, line: int) -> bytes:
    """`text` from `start` on, with each block's line as an attribute, since the parser keeps none.

    The parser's time grows with the square of the depth, so this also refuses a page too deep.
    """
    if text.count("<") > _MAX_TAGS:
        raise limits.LimitError(f"more than {_MAX_TAGS} HTML tags")
    nesting = _Nesting()
    markup = bytearray()
    copied = position = start
    inside_div = -1
    while match := _TAG.search(text, position):
        name, position = (match[2] or "").lower(), match.end()
        if not name or (name in _RAW_TEXT and not match[1]):
            end = re.compile(f"(?i)</{name}" if name else "-->").search(text, position)
            position = end.end() if end else len(text)
        elif match[1]:
            nesting.close(name)
        else:
            _check_attributes(match[3])
            if name in BLOCKS or name in _FORMATTING or not match[0].endswith("/"):
                nesting.open(name, match[0])
            is_styled = "class" in match[3] and not is_icon(name, match[3])
            attributes = _without_styling(match[3]) if is_styled else match[3]
            if name in BLOCKS or attributes != match[3]:
                line += text.count("\n", copied, match.end(2))
                # Attributes weigh much, and a block that opens a div has the line of that div.
                is_numbered = name in BLOCKS and match.start() != inside_div
                number = f' data-source-line="{line}"' if is_numbered else ""
                markup += _encoded(f"{text[copied : match.end(2)]}{number}{attributes}")
                line, copied = line + match[3].count("\n"), position
                if name == "div" and "\n" not in match[3]:
                    inside_div = position + 1
    markup += _encoded(text[copied:])
    return bytes(markup)


def is_icon(tag: str, classes: str) -> bool:
    return tag in ("i", "svg") or "icon" in classes


@lru_cache(maxsize=1024)
def _without_styling(attributes: str) -> str:
    """Classes that say nothing to the reader are most of what a parsed page would weigh."""
    match = _CLASS.match(attributes)
    classes = match[2].lower().split() if match else []
    if match is None or "section" in classes or not CHROME_NAMES.isdisjoint(classes):
        return attributes
    return match[1] + attributes[match.end() :]


def opens_with_block(line: str) -> bool:
    """Whether a line of markup has no text before its first block."""
    match = _TAG.match(line, len(line) - len(line.lstrip()))
    return bool(match and not match[1] and (match[2] or "").lower() in BLOCKS)


def _encoded(text: str) -> bytes:
    """The parser takes UTF-8, which has no spelling for half a surrogate pair."""
    return text.encode("utf-8", "replace")


def _check_attributes(text: str) -> None:
    """The parser compares each attribute of a tag with all the others."""
    if len(text) > 2 * _MAX_ATTRIBUTES:
        attributes = re.findall(r"[^\s/]++", re.sub(_VALUE, " ", text))
        if len(attributes) > _MAX_ATTRIBUTES:
            raise limits.LimitError(f"an HTML tag with more than {_MAX_ATTRIBUTES} attributes")


class _Nesting:
    """The open elements, near enough: a stray end tag closes nothing."""

    def __init__(self) -> None:
        self._stack: list[str] = []
        self._counts: Counter[str] = Counter()
        # By name, the different formatting tags that no end tag has closed.
        self._unclosed: dict[str, dict[str, None]] = {}
        self._reopened = 0

    def open(self, name: str, tag: str) -> None:
        if name in _FORMATTING:
            self._unclosed.setdefault(name, {})[tag] = None
        elif name in BLOCKS:
            self._reopened += sum(map(len, self._unclosed.values()))
            if self._reopened > _MAX_TAGS:
                raise limits.LimitError("too many HTML formatting tags nested or left open")
        if name in _VOID:
            return
        if name in _END_IS_OPTIONAL:
            self._close_phrases(name)
            return
        self._stack.append(name)
        self._counts[name] += 1
        if len(self._stack) > limits.MAX_HTML_DEPTH:
            raise limits.LimitError(f"HTML nested more than {limits.MAX_HTML_DEPTH} deep")

    def close(self, name: str) -> None:
        if self._unclosed.get(name):
            self._unclosed[name].popitem()
        if name in BLOCKS and self._counts[name]:
            while self._pop() != name:
                pass
        elif self._stack and self._stack[-1] == name:
            self._pop()

    def _close_phrases(self, name: str) -> None:
        """A new item or cell ends the links and fonts left open in the last one."""
        if name in ("li", "td", "tr", "dt", "dd"):
            while self._stack and self._stack[-1] not in BLOCKS:
                self._pop()

    def _pop(self) -> str:
        self._counts[self._stack[-1]] -= 1
        return self._stack.pop()
