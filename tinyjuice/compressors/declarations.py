"""Tells the lines of source code that declare something, in most languages."""

import re

_DECLARATION = re.compile(
    r"\s*(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|final|abstract|async)"
    r"\s+){0,4}(?:def|class|func|fn|fun|function|type|struct|enum|trait|interface|impl|module"
    r"|#define)\s|export const "
)


def is_declaration(line: str) -> bool:
    return _DECLARATION.match(line) is not None
