"""`prettyPrintJson`: JSON at an indent of two, with every value spelled as it came."""

import json
import re

from tinyjuice.base import limits

_TOKEN = r'"(?:[^"\\]++|\\.)*+"|\{\s*\}|\[\s*\]|[{}\[\],:]|[^\s{}\[\],:"]+'


def indented(text: str) -> list[str] | None:
    """None unless the whole text is one object or array, within the limits."""
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None
    lines, line, depth = [], "", 0
    for found in re.finditer(_TOKEN, text):
        token = found[0]
        if token in ("{", "[", ","):
            depth += token != ","
            lines.append(line + token)
            line = "  " * depth
        elif token in ("}", "]"):
            depth -= 1
            lines.append(line)
            line = "  " * depth + token
        elif token[0] in "{[":
            line += token[0] + token[-1]
        else:
            line += ": " if token == ":" else token
        if depth > limits.MAX_JSON_DEPTH or len(lines) > limits.MAX_INPUT_LINES:
            return None
    return [*lines, line]
