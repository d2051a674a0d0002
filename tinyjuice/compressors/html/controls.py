"""What an element's attributes say and its text does not: forms, their state, what is hidden."""

from selectolax.lexbor import LexborNode

_SAID = {
    "form": ("method", "action"),
    "input": ("type", "name", "value", "placeholder", "checked", "disabled"),
    "textarea": ("name", "placeholder", "disabled"),
    "select": ("name", "disabled"),
}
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


def is_hidden(node: LexborNode) -> bool:
    """A page often holds every message that it may show, and hides those that are not true."""
    given = node.attributes
    return "hidden" in given or "display:none" in (given.get("style") or "").replace(" ", "")
