"""Comments in JSON, which some hosts allow in their settings."""

import re

_STRING_OR_COMMENT = r'(?s)"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)'


def blank_comments(text: str) -> str:
    """The same text at the same offsets, with spaces for comments."""
    if "//" not in text and "/*" not in text:
        return text
    return re.sub(
        _STRING_OR_COMMENT,
        lambda found: found[0] if found[0][0] == '"' else re.sub(r".", " ", found[0]),
        text,
    )
