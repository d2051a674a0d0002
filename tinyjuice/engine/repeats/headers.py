"""Finds the header of each row of a table, by layout alone, so that no reference covers it."""

import re

_RULE_CHARS = "-=+|: ─┼├┤"


def of_rows(texts: list[str]) -> dict[int, int]:
    """For each line that continues a table, the index of that table's first line."""
    found: dict[int, int] = {}
    first, separator = 0, ""
    for at, text in enumerate(texts):
        if text.strip() and not text.strip(_RULE_CHARS):
            continue
        if (own := _separator(text)) and own == separator:
            found[at] = first
        else:
            first, separator = at, own
    return found


def _separator(text: str) -> str:
    """The character between a line's cells, or "" if it has no cells."""
    for sign in "|│\t,;":
        if sign in text and (sign not in ",;" or text.count(sign) > text.count(f"{sign} ")):
            return sign
    return " " if re.search(r"\S  +\S", text) else ""
