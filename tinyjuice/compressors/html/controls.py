"""What an element's attributes say and its text does not: forms, icons, what is hidden."""

from selectolax.lexbor import LexborNode

from tinyjuice.compressors.html.source import is_icon

_SAID = {
    "form": ("method", "action"),
    "input": ("type", "name", "value", "placeholder", "checked", "disabled"),
    "textarea": ("name", "placeholder", "disabled"),
    "select": ("name", "disabled"),
}
_NAMED = "[aria-label], [title], [alt]"
_STATES = {"option": "selected", "button": "disabled"}
# A longer value is a page's stored state, which only the original can give back whole.
_VALUE_CHARS = 200


def opening(node: LexborNode, tag: str) -> str:
    given = node.attributes if tag in _SAID else {}
    parts = [_attribute(name, given[name]) for name in _SAID.get(tag, ()) if name in given]
    return f" [{' '.join([tag, *parts])}] " if parts else ""


def closing(node: LexborNode, tag: str) -> str:
    return f" [{_STATES[tag]}] " if tag in _STATES and _STATES[tag] in node.attributes else ""


def _attribute(name: str, value: str | None) -> str:
    if value and len(value) > _VALUE_CHARS:
        return f"{name} of {len(value)} characters"
    return f'{name}="{value}"' if value else name


def icon(node: LexborNode, tag: str, is_in_row: bool) -> str:
    """What an element without text stands for. In a table, an empty cell would read as "no"."""
    given = node.attributes
    name = given.get("aria-label") or given.get("title")
    if tag == "svg" and not name and (title := node.css_first("title")):
        name = title.text()
    if not name and is_in_row and is_icon(tag, given.get("class") or ""):
        cell = node.parent
        while cell is not None and cell.tag not in ("td", "th"):
            cell = cell.parent
        if cell is not None and not (cell.text(strip=True) or cell.css_first(_NAMED)):
            symbol = node.css_first("use")
            name = (symbol and symbol.attributes.get("href")) or given.get("class") or "unnamed"
    if not name or tag in _SAID or tag == "img" or (tag != "svg" and node.text(strip=True)):
        return ""
    return f" [icon: {name[:_VALUE_CHARS]}] "


def is_hidden(node: LexborNode) -> bool:
    """A page often holds every message that it may show, and hides those that are not true."""
    given = node.attributes
    return "hidden" in given or "display:none" in (given.get("style") or "").replace(" ", "")
