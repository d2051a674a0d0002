"""The wording of stubs. Old conversations keep theirs, so `_HEAD` must match every release's."""

import re
from collections.abc import Iterable

OPENING = "[aged out: "
SOME_LINES = "[some lines:]"

# The first line of a stub, also inside JSON.
_HEAD = re.compile(rf"{re.escape(OPENING)}[^\n]{{1,2000}}?\d{{15}}[^\]\n]*\]")


def how_to_retrieve(token: str, program: str, tool: str | None) -> str:
    return f'call {tool} with token "{token}"' if tool else f"{program} retrieve {token}"


def head(what: str, retrieval: str, is_result: bool) -> str:
    # In an edit, "original" would suggest the text before it.
    return f"{OPENING}{what} {'Original' if is_result else 'That text'}: {retrieval}]"


def index(names: Iterable[str]) -> str:
    return f"[names only there: {' '.join(names)}]"


def is_stub(text: str) -> bool:
    return _HEAD.match(text) is not None


def holds_stub(text: str) -> bool:
    return _HEAD.search(text) is not None


def tokens_in(texts: Iterable[str]) -> set[str]:
    """The tokens of all stubs in these texts."""
    heads = (head for text in texts for head in _HEAD.findall(text))
    return {token for head in heads for token in re.findall(r"\d{15,}", head)}
