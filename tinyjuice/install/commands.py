"""The shell commands that go into a host's settings and into footers."""

import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from tinyjuice.adapters.command import BOOTSTRAP, QUIET_BOOTSTRAP, for_powershell, hook_argv

# On Windows, Claude Code runs commands in Git Bash and the other hosts in PowerShell.
POWERSHELL = sys.platform == "win32"
# Gemini CLI and Codex give the model a failing hook's error in place of the output.
_QUIET = " 2>/dev/null || true"
_QUIET_POWERSHELL = " 2>$null; exit 0"
# To sh this target is /dev/null. To PowerShell it is a variable that is not set, like `$null`.
_QUIET_ANYWHERE = " 2>${unset:-/dev/null}; exit 0"


def _script() -> Path | None:
    """This installation's `tinyjuice`, by its link on PATH if it has one: that is shorter."""
    folders = (Path(sys.argv[0]).parent, sysconfig.get_path("scripts"))
    found = (shutil.which("tinyjuice", path=folder) for folder in folders)
    script, on_path = next(filter(None, found), None), shutil.which("tinyjuice")
    if script and on_path and Path(on_path).samefile(script):
        script = on_path
    return Path(script).absolute() if script else None


def temporary_home() -> Path | None:
    """The cache that holds this installation, if a tool made it for one run and may delete it."""
    prefix = Path(sys.prefix)
    for folder in prefix.parents:
        # uv keeps these in `archive-v0`, and pipx in a folder that it marks as a cache.
        is_uvs = re.fullmatch(r"(archive|builds|environments)-v\d+", folder.name) is not None
        is_pipxs = folder == prefix.parent and (folder / "CACHEDIR.TAG").is_file()
        if is_uvs or is_pipxs:
            return folder
    return None


def program(powershell: bool = POWERSHELL) -> str:
    """How to run tinyjuice whatever PATH is. It ends in the bare word `tinyjuice`."""
    if script := _script():
        spelled = f"{shlex.quote(script.parent.as_posix())}/tinyjuice"
    else:
        spelled = f"{shlex.quote(Path(sys.executable).as_posix())} -m tinyjuice"
    return for_powershell(spelled) if powershell else spelled


def personal_argv(host: str, *flags: str, powershell: bool = POWERSHELL) -> list[str]:
    return hook_argv(host, "--program", program(powershell), *flags)


def personal(host: str, *flags: str, powershell: bool = POWERSHELL) -> str:
    """A hook command that names this installation."""
    return line(personal_argv(host, *flags, powershell=powershell), powershell)


def line(argv: list[str], powershell: bool = POWERSHELL) -> str:
    """`argv` as a command that cannot fail."""
    if powershell:
        words = (re.sub("['‘’]", r"\g<0>\g<0>", word) for word in argv)
        return "& " + " ".join(f"'{word}'" for word in words) + _QUIET_POWERSHELL
    return shlex.join(argv) + _QUIET


def line_for_any_shell(plain_words: list[str]) -> str:
    """The same for both sh and PowerShell. They quote differently, so no word may need it."""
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


def is_ours(command: object) -> bool:
    argv = words(command) if isinstance(command, str) else []
    by_name = argv[1:2] == ["hook"] and Path(argv[0]).stem == "tinyjuice"
    return by_name or argv[3:5] in ([BOOTSTRAP, "hook"], [QUIET_BOOTSTRAP, "hook"])
