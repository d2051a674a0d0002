"""What `install` and `doctor` ask of a host, with the answers that suit most hosts."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from tinyjuice.adapters import Json, folder_of, personal_hook
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Scope,
    Setup,
    Switch,
    project_root,
)


class Installer(ABC):
    """`adapters/HOST/install.py` has a subclass, and an instance of it named `INSTALLER`."""

    name: str
    # The host's name in a sentence.
    title: str
    covers: Coverage
    # The versions that `make test-hosts` runs, one for each major version that we serve.
    tested_versions: tuple[str, ...] = ()
    # Where a checked-in hook goes, from the project's root. None if the host reads no such file.
    project_file: str | None = None
    # Whether the host finds that file when it is started in a subfolder.
    looks_upwards = True
    # Patterns for the other files that the host loads hooks from, in each of `folders`.
    neighbours: tuple[str, ...] = ()
    switches: tuple[Switch, ...] = ()
    # Becomes `tinyjuice NAME ARGUMENTS`, which needs no settings. Its docstring is the help.
    launcher: Callable[[list[str]], NoReturn] | None = None
    # What a footer has before the command that a shell can run.
    footer_prefix = ""

    @abstractmethod
    def edits(self, setup: Setup) -> list[Edit]:
        """How each file changes, in the order of writing."""

    @abstractmethod
    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        """Our commands in this file that the host would run on a tool's output."""

    @abstractmethod
    def sample(self, command: str, output: str, scratch: Path) -> Json:
        """The payload for a command that succeeded. Files that it names go in `scratch`."""

    def sample_environment(self, scratch: Path) -> dict[str, str]:
        """Variables that the hook needs in order to answer `sample` with a full view."""
        return {}

    def notes(self, setup: Setup) -> list[str]:
        """What the user should know after installing."""
        return [f"Start a new {self.title} session to use it."]

    def findings(self) -> list[Finding]:
        """What would keep a view from this host's model, beside what `doctor` checks for all."""
        return []

    def trusts_project(self) -> bool:
        """False if the host is known to skip the project's file until the user trusts it."""
        return True

    def handover_roots(self) -> list[str]:
        """The host's folders in which `storage/handover.py` may have left views, for `--purge`."""
        return []

    def coverage(self) -> Coverage:
        return self.covers

    @property
    def program(self) -> str:
        """The host's own command."""
        return self.name

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (Scope.USER, Scope.PROJECT) if self.project_file else (Scope.USER,)

    def home(self) -> Path:
        """The folder of the user's settings."""
        return Path(folder_of(self.name).config_dir()).absolute()

    def path(self, scope: Scope) -> Path:
        """The file that holds our hook."""
        if scope is Scope.USER or self.project_file is None:
            return self.home() / folder_of(self.name).HOOK_FILE
        return project_root() / self.project_file

    def paths(self) -> dict[Scope, Path]:
        """Each scope's file. In the home folder, the project's file is the user's."""
        scopes = {self.path(scope).resolve(): scope for scope in reversed(self.scopes)}
        return {scope: self.path(scope) for scope in self.scopes if scope in scopes.values()}

    def folders(self) -> list[Path]:
        """Where the host looks for settings: the user's folder, and the project's."""
        in_project = [project_root() / self.project_file.split("/")[0]] if self.project_file else []
        return [self.home(), *in_project]

    def is_present(self) -> bool:
        return shutil.which(self.program) is not None or self.home().is_dir()

    def hooks(self) -> list[Hook]:
        return [hook for scope, path in self.paths().items() for hook in self.hooks_in(path, scope)]

    def active_hooks(self) -> list[Hook]:
        """Those that answer here. A project's shared hook stands in when the user's cannot run."""
        hooks = self.hooks()
        shared = [hook for hook in hooks if hook.is_shared]
        personal = [hook for hook in hooks if not hook.is_shared]
        if shared and not personal_hook.answers_for(self.name):
            personal = [hook for hook in personal if hook.scope is not Scope.USER]
        return personal or shared
