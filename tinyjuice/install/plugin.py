"""A JavaScript plugin, in one file of our own: constants, the shared code, then the host's part.

The host's part is a module that may use the constants, `askHook` and `guarded`.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

from tinyjuice.adapters import hook_line
from tinyjuice.install import ageing, commands, settings
from tinyjuice.install.host import Edit, Finding, Hook, Scope, SettingsError, Setup, Status
from tinyjuice.install.installer import Installer

_PACKAGE = Path(__file__).parents[1]


def _read(file: str) -> str:
    return (_PACKAGE / file).read_text("utf-8")


def shared_code() -> str:
    """The client loses its exports, since some hosts call every export as a plugin."""
    client = re.sub("(?m)^export ", "", _read("install/client.js"))
    return f"{_read('install/plugin.js')}\n{client}"


def _syntax_error(text: str) -> str | None:
    """What Node, if there is one, finds wrong with a module. It runs none of it."""
    if not (node := shutil.which("node")):
        return None
    check = [node, "--check", "--input-type=module"]
    errors = subprocess.run(check, input=text.encode(), capture_output=True).stderr
    found = re.search(r"(?m)^SyntaxError: [ -~]*", errors.decode(errors="replace"))
    return found[0] if found else None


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
        return "\n".join([head, shared_code(), *(_read(f"adapters/{one}") for one in self.parts)])

    def edits(self, setup: Setup) -> list[Edit]:
        path = self.path(setup.scope)
        plugin = settings.own_file(path, self._signature, lambda: self.source(setup.scope))
        return [plugin, *(ageing.edits(setup) if ageing.SWITCH in self.switches else ())]

    def notes(self, setup: Setup) -> list[str]:
        if ageing.SWITCH not in self.switches:
            return super().notes(setup)
        return [*super().notes(setup), ageing.offer(f"/{commands.hook_name(setup.scope)}")]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        with settings.naming(path):
            if self._signature not in (text := settings.text_of(path)):
                return []
            if (command := hook_line.of_plugin(text)) is None:
                raise SettingsError(f"it was edited; {commands.reinstall(self.name, scope)}")
        return [Hook(path, scope, command, needs_shell=False)]

    def load_error(self, text: str) -> str | None:
        """Why the host cannot load a plugin file that is not as we would write it."""
        return _syntax_error(text)

    def findings(self) -> list[Finding]:
        found = []
        for hook in self.hooks():
            text = settings.text_of(hook.path)
            if text != self.source(hook.scope) and (error := self.load_error(text)):
                message = f"{self.title} cannot load {hook.path}: {error}"
                fix = commands.reinstall(self.name, hook.scope)
                found.append(Finding(self.name, Status.BROKEN, message, fix))
        return found
