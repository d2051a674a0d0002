"""A JavaScript plugin, in one file of our own: constants, then `plugin.js`, then the host's part.

The host's part is a module that may use `ask` and `guarded` from `plugin.js`.
"""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tinyjuice.install import commands, settings
from tinyjuice.install.host import Edit, Finding, Hook, Scope, SettingsError, Status


@dataclass(frozen=True)
class Plugin:
    host: str
    path: Path
    # The files in this folder that hold the host's part.
    parts: tuple[str, ...]
    # Values that the part needs from the adapter, by their names in JavaScript.
    constants: Mapping[str, object] = field(default_factory=dict)
    hook_flags: tuple[str, ...] = ()
    # Whether the agent runs the footer's command in PowerShell.
    powershell: bool = commands.POWERSHELL

    @property
    def _signature(self) -> str:
        return f"// Written by `tinyjuice install {self.host}`"

    def source(self) -> str:
        hook = commands.personal_argv(self.host, *self.hook_flags, powershell=self.powershell)
        constants = {"HOST": self.host, "HOOK": hook, **self.constants}
        head = f"{self._signature}, which overwrites any change to this file.\n"
        head += "".join(f"const {key} = {json.dumps(value)};\n" for key, value in constants.items())
        return f"{head}\n{self._code()}"

    def _code(self) -> str:
        files = [
            Path(__file__).with_name("plugin.js"),
            *(Path(__file__).parents[1] / "adapters" / part for part in self.parts),
        ]
        return "\n".join(file.read_text("utf-8") for file in files)

    def edit(self) -> Edit:
        return settings.own_file(self.path, self._signature, self.source)

    def hooks(self) -> list[Hook]:
        with settings.naming(self.path):
            if self._signature not in (text := settings.text_of(self.path)):
                return []
            found = re.search(r"^const HOOK = (\[.*\]);", text, re.MULTILINE)
            try:
                command = shlex.join(json.loads(found[1] if found else ""))
            except (ValueError, TypeError):
                raise SettingsError(f"it was edited; run `tinyjuice install {self.host}`") from None
        return [Hook(self.path, Scope.USER, command, needs_shell=False)]

    def findings(self) -> list[Finding]:
        """The trial runs the hook alone, so it cannot tell that the code around it is damaged."""
        with settings.naming(self.path):
            if settings.text_of(self.path).endswith(self._code()):
                return []
        message = f"{self.path} was edited, or written by another version of tinyjuice"
        return [Finding(self.host, Status.WARNING, message, f"run `tinyjuice install {self.host}`")]
