"""The shell commands that go into a host's settings and into footers."""

import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from tinyjuice.adapters import hook_line
from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.adapters.command import SHARED, for_powershell, hook_argv
from tinyjuice.install.host import Scope

# On Windows, most hosts run commands in PowerShell.
POWERSHELL = sys.platform == "win32"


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
        # uv keeps one-run environments in folders such as `archive-v0`, and pipx in a tagged cache.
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


def argv(host: str, scope: Scope, *flags: str, powershell: bool = POWERSHELL) -> list[str]:
    """A hook's words. A project's are checked in, so they find each teammate's copy on PATH."""
    if scope is Scope.PROJECT:
        return [BARE_NAME, "hook", host, SHARED, *flags]
    return hook_argv(host, "--program", program(powershell), *flags)


def line(host: str, scope: Scope, *flags: str, powershell: bool = POWERSHELL) -> str:
    """The same as a shell line, which does nothing where tinyjuice is missing."""
    words = argv(host, scope, *flags, powershell=powershell)
    if scope is Scope.PROJECT:
        return hook_line.line_for_any_shell(words)
    return hook_line.line(words, powershell)


def hook_name(scope: Scope) -> str:
    """Some hosts load only one hook or plugin of a name, so a project's has a name of its own."""
    return f"{BARE_NAME}-project" if scope is Scope.PROJECT else BARE_NAME


def reinstall(host: str, scope: Scope = Scope.USER) -> str:
    """The advice that mends most faults."""
    return f"run `tinyjuice install {host}{'' if scope is Scope.USER else f' --scope {scope}'}`"
