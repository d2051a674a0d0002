"""Tests on a command's raw text, since the lexer drops quotes and knows no PowerShell.

Each may also match text that is merely quoted, so use it only to make a decision more careful.
"""

import re

# PowerShell's `Env:` as a whole or with a wildcard, and `$env:NAME` where it is not being set.
_ENV_DRIVE = r"(?i)(?:\$\{?|\b(?:get-\w+|gci|gi|dir|ls)\s[^;|]*?\b)env:[/\\]?([\w*]*+)(?!\}?\s*=)"


def may_substitute(command: str) -> bool:
    """Whether it may run a command inside a word. bashlex misses the one in `ls 'a'$(pwd)'b'`."""
    return any(sign in command for sign in ("$(", "`", "<(", ">("))


def may_expand_in_braces(command: str) -> bool:
    return "${" in command


def may_read_through_dotnet(command: str) -> bool:
    """As PowerShell's `[IO.File]::ReadAllText(…)` does."""
    return "file]::read" in command.lower()


def powershell_variables(command: str) -> list[str]:
    """The names or wildcards that it asks the environment for. The empty name is all of it."""
    return re.findall(_ENV_DRIVE, command) if "env:" in command.lower() else []
