"""Kilo Code CLI: OpenCode's plugin, with a part that lets the agent retrieve."""

from pathlib import Path

from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.adapters.kilo import hook
from tinyjuice.adapters.opencode.install import OpenCode
from tinyjuice.install import commands
from tinyjuice.install.host import Scope, Setup, project_root


def _retrieval(scope: Scope) -> str:
    return f"{BARE_NAME if scope is Scope.PROJECT else commands.program()} retrieve"


class Kilo(OpenCode):
    name, title = hook.NAME, "Kilo"
    tested_versions = ("7.7.9",)
    project_file = ".kilo/plugins/tinyjuice-project.js"
    neighbours = (*OpenCode.neighbours, "kilo.json", "kilo.jsonc")
    parts = ("opencode/views.js", "kilo/plugin.js")
    switches = ()
    hook_flags = ()

    def constants(self, scope: Scope) -> dict[str, object]:
        return super().constants(scope) | {"RETRIEVAL": f"{_retrieval(scope)} *"}

    def folders(self) -> list[Path]:
        return [*super().folders(), project_root() / ".kilocode"]

    def notes(self, setup: Setup) -> list[str]:
        allowed = f"The plugin lets the agent run `{_retrieval(setup.scope)}` without asking."
        return [allowed, *super().notes(setup)]


INSTALLER = Kilo()
