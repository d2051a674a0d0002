"""Credentials that are known by their shape, whatever stands around them.

A pattern is compiled only once its sign has been found, and starts with that sign, so that
searching for it is about as fast as searching for a substring.
"""

import re

from tinyjuice.base.text import Haystack

# Each credential's first characters, and what follows them.
_CREDENTIALS = {
    # The header alone, as in code that parses keys, is no secret.
    "PRIVATE KEY": r"(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,300}?[A-Za-z0-9+/]{40}",
    "AGE-SECRET-KEY-": r"1[A-Z0-9]{50}",
    # A signed address names its key and holds no secret.
    "AKIA": r"[A-Z2-7]{16}\b(?!%2F|/)",
    "ASIA": r"[A-Z2-7]{16}\b(?!%2F|/)",
    "gh": r"[pousr]_[A-Za-z0-9]{36}",
    "github_pat_": r"\w{60}",
    "glpat-": r"[\w-]{20}",
    "xox": r"[abeprs]-\d{6,20}-[\w-]{16}",
    "sk-": r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{40}|[A-Za-z0-9]{32})",
    "k_live_": r"[A-Za-z0-9]{24}",
    "AIza": r"[\w-]{35}",
    "ya29.": r"[\w.-]{50}",
    "npm_": r"[A-Za-z0-9]{36}",
    "pypi-AgE": r"[\w-]{50}",
    "hf_": r"[A-Za-z]{34}\b",
    "hvs.": r"[\w-]{24}",
    "AccountKey=": r"[A-Za-z0-9+/]{80}",
    "eyJhbGci": r"[\w-]{4,500}+\.eyJ[\w-]{8,8000}+\.[\w-]{20}",
    "hooks.slack.com/services/": r"T\w{8,12}/B\w{8,12}/\w{24}",
}
# Where the first characters are in most output, these rarer ones are looked for first.
_SIGNS = {"gh": ("ghp_", "gho_", "ghu_", "ghs_", "ghr_")}
_PLACEHOLDERS = ("example", "xxxxxx", "000000")


def holds_credential(text: str) -> bool:
    has = Haystack(text).__contains__
    for start, rest in _CREDENTIALS.items():
        if any(map(has, _SIGNS.get(start, (start,)))):
            for found in re.finditer(re.escape(start) + rest, text):
                # `task-0123…` holds no `sk-` key.
                is_inside_word = (
                    start == "sk-" and text[found.start() - 1 : found.start()].isalpha()
                )
                if not is_inside_word and not any(p in found[0].lower() for p in _PLACEHOLDERS):
                    return True
    return False
