"""A JavaScript plugin, in one file of our own: constants, then `plugin.js`, then the host's part.

The host's part is a module that may use the constants and the functions of `plugin.js`.
"""

import json
from pathlib import Path

from tinyjuice.adapters import hook_line
from tinyjuice.install import commands, settings
from tinyjuice.install.host import Edit, Hook, Scope, SettingsError, Setup
from tinyjuice.install.installer import Installer

_PACKAGE = Path(__file__).parents[1]


class PluginInstaller(Installer):
    # The files under `adapters/` that hold the host's part.
    parts: tuple[str, ...]
    hook_flags: tuple[str, ...] = ()
    # Whether the agent runs the footer's command in PowerShell.
    powershell = commands.POWERSHELL

    def constants(self, scope: Scope) -> dict[str, object]:
        """Values that the host's part needs, by their names in JavaScript."""
        return {}

    @property
    def _signature(self) -> str:
        return f"// Written by `tinyjuice install {self.name}`"

    def source(self, scope: Scope) -> str:
        hook = commands.argv(self.name, scope, *self.hook_flags, powershell=self.powershell)
        constants = {"HOST": self.name, "ID": commands.hook_name(scope), "HOOK": hook}
        head = f"{self._signature}, which overwrites any change to this file.\n"
        for key, value in (constants | self.constants(scope)).items():
            head += f"const {key} = {json.dumps(value)};\n"
        files = ["install/plugin.js", *(f"adapters/{part}" for part in self.parts)]
        return "\n".join([head, *((_PACKAGE / file).read_text("utf-8") for file in files)])

    def edits(self, setup: Setup) -> list[Edit]:
        path = self.path(setup.scope)
        return [settings.own_file(path, self._signature, lambda: self.source(setup.scope))]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        with settings.naming(path):
            if self._signature not in (text := settings.text_of(path)):
                return []
            if (command := hook_line.of_plugin(text)) is None:
                raise SettingsError(f"it was edited; {commands.reinstall(self.name, scope)}")
        return [Hook(path, scope, command, needs_shell=False)]
