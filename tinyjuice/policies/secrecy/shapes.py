"""Secrets that show in the output itself.

A pattern is compiled only once its sign has been found, and starts with that sign, so that
searching for it is about as fast as searching for a substring.
"""

import re

from tinyjuice.policies.secrecy.names import is_secret_path

# Each credential's first characters, and what follows them.
_CREDENTIALS = {
    # A header with no key after it is only talk of keys.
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
    # An address with a password that somebody generated, unlike `postgres:postgres@`.
    "://": r"[\w.%-]{0,64}+:(?=[\w%+.~-]{0,99}?\d)(?=[\w%+.~-]{0,99}?[A-Za-z])[\w%+.~-]{12,200}+@",
}
# A rarer sign than the first characters, where those are in most output.
_SIGNS = {"gh": ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), "://": ("@",)}
_PLACEHOLDERS = ("example", "xxxxxx", "000000")
_LONGEST_PATH = 300


def holds_credential(text: str) -> bool:
    for start, rest in _CREDENTIALS.items():
        if start in text and any(sign in text for sign in _SIGNS.get(start, (start,))):
            for found in re.finditer(re.escape(start) + rest, text):
                # `task-0123…` holds no `sk-` key.
                is_inside_word = (
                    start == "sk-" and text[found.start() - 1 : found.start()].isalpha()
                )
                if not is_inside_word and not any(p in found[0].lower() for p in _PLACEHOLDERS):
                    return True
    return False


def quotes_secret_file(text: str) -> bool:
    """Whether a diff or a search of a whole folder came upon one: `./.env:3:KEY=…`."""
    if "\n+++ " in text:
        paths = re.findall(r"\n(?:\+\+\+|---) ([^\t\n\r]+)", text)
        if any(is_secret_path(path.strip('"')) for path in set(paths)):
            return True
    for name in (".env", ".aws/credentials"):
        hit = rf"{re.escape(name)}(?:\.\w{{1,20}}){{0,2}}(?=:(?:\d+:)?(?:export )?\w+ ?=)"
        for found in re.finditer(hit, text) if name in text else ():
            path = text[max(found.start() - _LONGEST_PATH, 0) : found.end()].rpartition("\n")[2]
            if is_secret_path(path):
                return True
    return False
