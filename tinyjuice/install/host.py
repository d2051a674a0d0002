"""What an install module provides, and the values that it deals in."""

import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NoReturn

from tinyjuice.adapters import Adapter, Json, ShellAdapter
from tinyjuice.reports.transcripts import Transcripts
from tinyjuice.storage import paths


class SettingsError(Exception):
    """Settings that cannot be changed safely. The message says why, and `line` where."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Scope(StrEnum):
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"


@dataclass(frozen=True)
class Switch:
    """A flag of `tinyjuice install` that belongs to one host. Hosts may share a spelling."""

    flag: str
    help: str
    # The flag that says no, such as `--no-failures`.
    opposite: str | None = None


@dataclass(frozen=True)
class Setup:
    """The user's choices."""

    scope: Scope = Scope.USER
    # By flag, the switches that were given. One that was not given is missing.
    choices: Mapping[str, bool] = field(default_factory=dict)

    def is_on(self, switch: Switch, default: bool = False) -> bool:
        return self.choices.get(switch.flag, default)


@dataclass(frozen=True)
class Edit:
    """How to put our part into one file's text, and take it out. No file is the empty text."""

    path: Path
    add: Callable[[str], str]
    remove: Callable[[str], str]


@dataclass(frozen=True)
class Hook:
    """One of our commands, as a file has it."""

    path: Path
    scope: Scope
    command: str
    # False if starting the command's words does all that the host's way of running it does.
    needs_shell: bool = True


class Status(StrEnum):
    OK = "ok"
    TIP = "tip"
    WARNING = "warning"
    BROKEN = "broken"


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Status
    message: str
    fix: str | None = None


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """What gets a view in a host as it is set up here, in a few words each, for `doctor`."""

    tools: str
    failures: str = "yes"
    reads: str = "stay exact"
    repeats: str = "no"


@dataclass(frozen=True, kw_only=True)
class Installer:
    """All that tinyjuice has for one host. `install/NAME.py` ends with it, as `INSTALLER`."""

    adapter: Adapter
    # The host's own command.
    program: str
    # The folder of the user's settings.
    home: Callable[[], Path]
    edits: Callable[[Setup], list[Edit]]
    # What the user should know after installing.
    notes: Callable[[Setup], list[str]]
    # Our commands that this host would run on a tool's output here.
    hooks: Callable[[], list[Hook]]
    # The payload for a command that succeeded, from the command, its output and a scratch folder.
    sample: Callable[[str, str, Path], Json]
    # This host's checks in `doctor`: what else would keep a view from its model.
    findings: Callable[[], list[Finding]]
    coverage: Callable[[], Coverage]

    # The rest have defaults, so that a field added for one host changes no other.
    scopes: tuple[Scope, ...] = (Scope.USER,)
    switches: tuple[Switch, ...] = ()
    # What `make test-hosts` runs. `doctor` warns of an older program.
    tested_version: tuple[int, ...] | None = None
    # The module of the `shell_hook` that the table of hosts names.
    shell_adapter: ShellAdapter | None = None
    # For `replay`.
    transcripts: Transcripts | None = None
    # Becomes `tinyjuice NAME ARGUMENTS`, which needs no settings. Its docstring is the help.
    launcher: Callable[[list[str]], NoReturn] | None = None
    # What a footer has before the command that a shell can run.
    footer_prefix: str = ""

    @property
    def name(self) -> str:
        return self.adapter.NAME

    def is_present(self) -> bool:
        return shutil.which(self.program) is not None or self.home().is_dir()


def project_root() -> Path:
    """The root of this repository or, outside one, the working folder."""
    top = Path(paths.project_folders(os.getcwd())[-1])
    return top if (top / ".git").exists() else Path.cwd()
