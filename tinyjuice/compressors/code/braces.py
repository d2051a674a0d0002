"""The lines to fold in a language without a grammar, from the depth of its braces."""

import re

from tinyjuice.base import limits

_TOKEN = re.compile(
    r"""[{}]|//|(?<!\S)\#\s|/\*|\*/|\"\"\"|`|"(?:[^"\\]|\\.){0,500}+"|'(?:[^'\\]|\\.){0,80}+'"""
)
_CLOSERS = {"/*": "*/", '"""': '"""', "`": "`"}
_CONTAINER = re.compile(
    r"(?:^|\s)(?:class|struct|interface|trait|enum|union|impl|object|namespace|module|mod|package"
    r"|extension|protocol|contract|record|service|message|import|export|use|extern \"C\")"
    r"(?:\s*\{|\s+(?!function|const|let|var|async|default)[\w<])"
)
_FUNCTION = re.compile(r"\b(?:def|fn|fun|func|function|sub)\b|=>|^[^(]*\bstruct\b.*\)")


def folded_lines(lines: list[str]) -> set[int]:
    """The inside of each outermost block that is not a type or a module, if the block is closed."""
    folded: set[int] = set()
    # For each open brace, the line where its fold would begin, or None if it begins none.
    opened: list[int | None] = []
    folding = False
    closer = ""
    for index, line in enumerate(lines):
        if len(line) > limits.MAX_LINE_CHARS:
            # Its braces are unknown, so no block that is open here can be trusted to end.
            opened, folding = [], False
            continue
        starts_body: bool | None = None
        position = 0
        while True:
            if closer:
                if (end := line.find(closer, position)) < 0:
                    break
                position, closer = end + len(closer), ""
            match = _TOKEN.search(line, position)
            if match is None or match[0] == "//" or match[0][0] == "#":
                break
            position, closer = match.end(), _CLOSERS.get(match[0], "")
            if match[0] == "{":
                if starts_body is None and not folding:
                    starts_body = not _opens_container(lines, index)
                opened.append(index + 1 if starts_body and not folding else None)
                folding = folding or bool(starts_body)
            elif match[0] == "}" and opened and (start := opened.pop()) is not None:
                folded.update(range(start, index))
                folding = False
    return folded


def _opens_container(lines: list[str], index: int) -> bool:
    header = lines[index][:300]
    if index and header.lstrip().startswith("{"):
        header = f"{lines[index - 1][:300]} {{"
    return bool(_CONTAINER.search(header)) and not _FUNCTION.search(header)
