"""What an install module provides, and the values that it deals in."""

import os
import shutil
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol

from tinyjuice.record import Record
from tinyjuice.storage import paths

Json = dict[str, Any]


class SettingsError(Exception):
    """Settings that cannot be changed safely. The message says why, and `line` where."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Scope(StrEnum):
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"


class Setup(Record):
    """The user's choices."""

    scope: Scope = Scope.USER
    failures: bool = False
    keep_code_mode: bool = False


class Edit(Record):
    """How to put our part into one file's text, and take it out. No file is the empty text."""

    path: Path
    add: Callable[[str], str]
    remove: Callable[[str], str]


class Hook(Record):
    """One of our commands, as a file has it."""

    path: Path
    scope: Scope
    command: str


class Status(StrEnum):
    OK = "ok"
    TIP = "tip"
    WARNING = "warning"
    BROKEN = "broken"


class Finding(Record):
    subject: str
    status: Status
    message: str
    fix: str | None = None


class Host(Protocol):
    NAME: str
    # The host's own command.
    PROGRAM: str
    SCOPES: tuple[Scope, ...]

    def home(self) -> Path:
        """The folder of the user's settings."""

    def edits(self, setup: Setup) -> list[Edit]: ...

    def notes(self, setup: Setup) -> list[str]:
        """What the user should know after installing."""

    def hooks(self) -> list[Hook]:
        """Our commands that this host would run on a tool's output here."""

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        """The payload that the host would send for a command that succeeded."""

    def findings(self) -> list[Finding]:
        """What else in the host's settings would keep a view from its model."""


def is_present(host: Host) -> bool:
    return shutil.which(host.PROGRAM) is not None or host.home().is_dir()


def project_root() -> Path:
    """The root of this repository or, outside one, the working folder."""
    top = Path(paths.project_folders(os.getcwd())[-1])
    return top if (top / ".git").exists() else Path.cwd()
