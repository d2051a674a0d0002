"""Writes a hook's words as a shell line that always exits with 0, and reads such lines back."""

import json
import os
import re
import shlex

from tinyjuice.adapters.command import BOOTSTRAP, QUIET_BOOTSTRAP

# Some hosts give the model a failing hook's error in place of the tool's output.
_QUIET = " 2>/dev/null || true"
_QUIET_POWERSHELL = " 2>$null; exit 0"
# To sh this target is /dev/null. To PowerShell it is a variable that is not set, like `$null`.
_QUIET_ANYWHERE = " 2>${unset:-/dev/null}; exit 0"


def line(argv: list[str], powershell: bool) -> str:
    if powershell:
        words = (re.sub("['‘’]", r"\g<0>\g<0>", word) for word in argv)
        return "& " + " ".join(f"'{word}'" for word in words) + _QUIET_POWERSHELL
    return shlex.join(argv) + _QUIET


def line_for_any_shell(plain_words: list[str]) -> str:
    """One line for both sh and PowerShell. They quote differently, so no word may need quotes."""
    return " ".join(plain_words) + _QUIET_ANYWHERE


def suits_any_shell(command: str) -> bool:
    return command == line_for_any_shell(words(command))


def is_powershell(command: str) -> bool:
    return command.startswith("& '")


def unmuted(command: str) -> str:
    """A command from `line` that shows its errors again."""
    return (
        command.removesuffix(_QUIET).removesuffix(_QUIET_POWERSHELL).removesuffix(_QUIET_ANYWHERE)
    )


def words(command: str) -> list[str]:
    """The reverse of `line`. Empty for a command that does not parse."""
    if is_powershell(command):
        return [word.replace("''", "'") for word in re.findall(r"'((?:[^']|'')*)'", command)]
    try:
        return shlex.split(unmuted(command))
    except ValueError:
        return []


def of_entry(entry: object) -> str:
    """The command of an entry in a host's settings. With `args`, the host uses no shell."""
    fields = entry if isinstance(entry, dict) else {}
    keys = ("exec", "command", "bash", "powershell")
    command = str(next((fields[key] for key in keys if key in fields), ""))
    arguments = fields.get("args")
    return shlex.join([command, *map(str, arguments)]) if isinstance(arguments, list) else command


def of_plugin(source: str) -> str | None:
    """The command that a JavaScript plugin of ours runs. None if that cannot be read."""
    found = re.search(r"^const HOOK = (\[.*\]);", source, re.MULTILINE)
    try:
        return shlex.join(json.loads(found[1])) if found else None
    except (ValueError, TypeError):
        return None


def is_ours(command: str) -> bool:
    argv = words(command)
    by_name = argv[1:2] == ["hook"] and os.path.basename(argv[0]).split(".")[0] == "tinyjuice"
    return by_name or argv[3:5] in ([BOOTSTRAP, "hook"], [QUIET_BOOTSTRAP, "hook"])
