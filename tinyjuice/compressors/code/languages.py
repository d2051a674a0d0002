"""Which grammar reads some source. Only these are ever loaded: others in the pack can hang."""

import os
import re

from tinyjuice.base import limits
from tinyjuice.base.types import ContentHint

# Extensions, and the ends of MIME types.
_NAMES = {
    "python": "py pyi python python3",
    "javascript": "js jsx mjs cjs javascript ecmascript",
    "typescript": "ts mts cts typescript",
    "tsx": "tsx",
    "go": "go golang",
    "rust": "rs rust rustsrc",
    "java": "java java-source",
    "c": "c csrc",
    # A `.h` file may be either, and the C++ grammar reads both.
    "cpp": "h cc cpp cxx hh hpp chdr c++ c++src c++hdr",
    "csharp": "cs csharp",
    "ruby": "rb ruby",
    "php": "php httpd-php",
    "kotlin": "kt kts kotlin",
    "swift": "swift",
}
_BY_NAME = {name: language for language, names in _NAMES.items() for name in names.split()}
MARKDOWN = "markdown"
# Extensions of the languages whose parts can be listed, though their bodies cannot be folded.
_ONLY_LISTED = {
    MARKDOWN: "md mdx markdown",
    "bash": "sh bash",
    "css": "css",
    "scss": "scss",
    "dart": "dart",
    "elixir": "ex exs",
    "fish": "fish",
    "fortran": "f90",
    "gdscript": "gd",
    "haskell": "hs",
    "hcl": "tf hcl",
    "json": "json",
    "lua": "lua",
    "ocaml": "ml",
    "perl": "pl pm",
    "powershell": "ps1",
    "proto": "proto",
    "scala": "scala",
    "solidity": "sol",
    "toml": "toml",
    "yaml": "yaml yml",
    "cmake": "cmake",
}
_BY_EXTENSION = _BY_NAME | {
    name: language for language, names in _ONLY_LISTED.items() for name in names.split()
}
_BY_INTERPRETER = {"python": "python", "bash": "bash", "sh": "bash", "node": "javascript"}
# Larger or minified source is generated, and can take a parser many seconds.
MAX_PARSED_CHARS = 1_000_000

# Lines that only one language has. Other languages with braces do well enough without a grammar.
_SIGNS = (
    ("php", r"<\?php"),
    ("python", r" *(?:async )?def \w+\(.*:$|from [\w.]+ import "),
    ("go", r"func (?:\(\w+ \*?\w+\) )\w+\(|import \($"),
    ("rust", r" *(?:pub )?fn \w+[(<]|use \w+::"),
    ("ruby", r" *def [\w.]+[?!]?(?:\(.*\))?$"),
)
_SAMPLE_LINES, _SAMPLE_CHARS = 400, 200


def can_be_parsed(lines: list[str]) -> bool:
    longest = max(map(len, lines), default=0)
    return longest <= limits.MAX_LINE_CHARS and sum(map(len, lines)) <= MAX_PARSED_CHARS


def of_file(path: str, first_line: str) -> str | None:
    """By the file's extension or, if it has none, its `#!` line."""
    if extension := os.path.splitext(path)[1]:
        return _BY_EXTENSION.get(extension[1:].lower())
    found = re.match(r"#!\s*(?:\S*/env\s+|\S*/)([a-z]+)", first_line)
    return _BY_INTERPRETER.get(found[1]) if found else None


def identify(hint: ContentHint, text: str) -> str | None:
    subtype = (hint.mime or "").partition(";")[0].strip().lower().rpartition("/")[2]
    extension = (hint.extension or "").lstrip(".").lower()
    if named := _BY_NAME.get(subtype.removeprefix("x-")) or _BY_NAME.get(extension):
        return named
    sample = text[: _SAMPLE_LINES * _SAMPLE_CHARS].removeprefix("\ufeff").split("\n")
    lines = [line[:_SAMPLE_CHARS].rstrip() for line in sample[:_SAMPLE_LINES]]
    counts = {name: sum(map(bool, map(re.compile(sign).match, lines))) for name, sign in _SIGNS}
    guess = max(counts, key=counts.__getitem__)
    return guess if counts[guess] else None
