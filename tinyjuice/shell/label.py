"""A name for one command that is safe to keep on disk, and still tells it from similar ones.

A word is kept only if it looks like a name or a path and stands where no secret is expected.
Anything else becomes `…`, so two commands can share a label.
"""

import re

from tinyjuice import shell
from tinyjuice.base import limits
from tinyjuice.shell.lexer import parse
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Stage
from tinyjuice.shell.words import ShellSyntaxError

_LEFT_OUT = "…"
_MAX_WORDS = 40
_MAX_NESTING = 3
# Parts of the words that announce a secret: `--password`, `login`, `aws_secret_access_key`.
_ANNOUNCING = (
    *("pass", "pwd", "token", "secret", "key", "auth", "cred", "header", "cookie", "bearer"),
    *("login", "user", "data", "literal", "session"),
)
# Short options that give some program a password, a header or a body.
_RISKY_LETTERS = frozenset("aAbdFHkKNpPstuUwx")
# Their words are paths, patterns and revisions.
_PLAIN_ROLES = (Role.READER, Role.SEARCHER, Role.LISTER, Role.SET_UP)
_PLAIN_PROGRAMS = (
    *("pytest", "go", "cargo", "wc", "diff"),
    *("git diff", "git log", "git show", "git status", "git blame"),
)


def of(command: str) -> str:
    """`PGPASSWORD=x psql -h db` is `PGPASSWORD=… psql -h db`. It is not cut to any length."""
    return _of_script(command, 0) if len(command) <= limits.MAX_COMMAND_CHARS else _LEFT_OUT


def _of_script(script: str, depth: int) -> str:
    try:
        pipelines = parse(script).pipelines if depth <= _MAX_NESTING else ()
    except ShellSyntaxError:
        return _LEFT_OUT
    steps = [" | ".join(_of_stage(stage, depth) for stage in each) for each in pipelines]
    is_chain = script.count("&&") == len(steps) - 1
    return (" && " if is_chain else "; ").join(steps) or _LEFT_OUT


def _of_stage(stage: Stage, depth: int) -> str:
    inner = shell.unwrap(stage)
    if (body := shell.shell_body(inner)) is not None:
        return _of_script(body, depth + 1)
    before = stage.argv[: len(stage.argv) - len(inner.argv)]
    if inner.role is Role.ECHO:
        words = [inner.program, _LEFT_OUT]
    elif inner.role in _PLAIN_ROLES or inner.runs(*_PLAIN_PROGRAMS):
        words = _plain(inner)
    else:
        words = _guarded(inner.argv[:_MAX_WORDS])
    words = [*_guarded(before[:_MAX_WORDS]), *words]
    # One mark is enough for a run of words.
    pairs = zip(["", *words], words, strict=False)
    return " ".join(word for last, word in pairs if not last == word == _LEFT_OUT)


def _plain(stage: Stage) -> list[str]:
    patterns = stage.scripts if stage.is_search else []
    # A substitution's replacement may be a password, and so may the value of a jq variable.
    edits = [each for each in stage.scripts if stage.name == "sed" and "s" in each]
    words: list[str] = []
    for word in stage.argv[:_MAX_WORDS]:
        follows = words and words[-1].startswith("--") and _announces(words[-1])
        if word in edits or "--arg" in words[-2:] or (follows and "=" not in words[-1]):
            words.append(_LEFT_OUT)
        else:
            words.append(_word(word, " |\\()^[]" if word in patterns else ""))
    return words


def _guarded(argv: tuple[str, ...]) -> list[str]:
    """For a program that may take a secret anywhere."""
    words: list[str] = []
    is_announced = is_value = False
    for word in argv:
        is_option = word.startswith("-") and not is_value
        # `-v tests/a.py`: a path is no password, though base64 may have a slash.
        is_path = word.startswith(("./", "../", "~/", "http://", "https://"))
        if not is_option and (is_value or is_announced) and not is_path:
            words.append(_LEFT_OUT)
            is_value = False
        elif is_option and not word.startswith("--") and not _announces(word):
            end = next((at for at, c in enumerate(word, 1) if c in _RISKY_LETTERS), len(word))
            words.append(_word(word[:end]) + _LEFT_OUT * (end < len(word)))
            # In a cluster, any letter may be the one that takes the next word.
            is_value = word[-1] in _RISKY_LETTERS
        else:
            is_short = is_option and not word.startswith("--")
            words.append(word[:2] + _LEFT_OUT if is_short else _word(word))
            is_value = is_option and "=" not in word and _announces(word)
            is_announced |= (
                not is_option and "=" not in word and _announces(word.rpartition("/")[2])
            )
    return words


def _announces(word: str) -> bool:
    return any(part in word.lower() for part in _ANNOUNCING)


def _word(word: str, also_allowed: str = "") -> str:
    if found := "://" in word and re.match(r"([a-z][\w+]*://)(?:.*@)?([^?#;&]*)(.*)", word, re.S):
        return found[1] + _word(found[2]) + _LEFT_OUT * bool(found[3])
    name, equals, value = word.partition("=")
    if equals:
        is_harmless = name.startswith("--") and not _announces(name) and "=" not in value
        return f"{_word(name)}={_word(value) if is_harmless else _LEFT_OUT}"
    # `user:password`, but not a port, a line number or a test's `::`.
    name, colon, value = word.replace("::", "\0").partition(":")
    if colon and not re.match(r"\d{1,5}(?:/|$)", value):
        return _word(name.replace("\0", "::"), also_allowed) + colon + _LEFT_OUT
    if not all(char.isalnum() or char in f"._/-+~*,:{also_allowed}" for char in word):
        return _LEFT_OUT
    return "/".join(_LEFT_OUT if _is_random(part) else part for part in word.split("/"))


def _is_random(part: str) -> bool:
    """Whether a name looks generated, as a token or a UUID does."""
    if len(part) < 16:
        return False
    runs = re.findall(r"[A-Za-z0-9]+", part)
    has_digits = [run for run in runs if not run.isalpha()]
    return (
        sum(map(len, has_digits)) >= 14
        or any(len(run) >= 32 for run in runs)
        or any(len(run) >= 16 and sum(map(str.isupper, run)) * 3 > len(run) for run in runs)
    )
