"""The values that installers and `doctor` deal in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from tinyjuice.adapters import hook_line
from tinyjuice.adapters.command import SHARED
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
    # False for a file of our own code, whose lines would only bury the rest of the report.
    shows_diff: bool = True


@dataclass(frozen=True)
class Hook:
    """One of our commands, as a file has it."""

    path: Path
    scope: Scope
    command: str
    # False if the command's words can be started directly, with the same effect as in the host.
    needs_shell: bool = True
    # The pattern for the names of the tools that the host runs it after, if the entry has one.
    matcher: str | None = None
    # False if `install` did not write the command, as with a plugin from a marketplace.
    is_installed: bool = True

    @property
    def is_shared(self) -> bool:
        return SHARED in hook_line.words(self.command)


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


def project_root() -> Path:
    return Path(paths.project_root())
