"""Mistral Vibe: one entry in its hooks.toml."""

from itertools import takewhile
from pathlib import Path

import tomlkit
from tomlkit.items import AoT, Array, Table

from tinyjuice.adapters import Json, hook_line
from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.adapters.vibe import permissions
from tinyjuice.adapters.vibe.hook import EVENT, NAME, SHELL
from tinyjuice.install import commands, hook_table, json_text, rivals, settings, toml_text
from tinyjuice.install.host import Coverage, Edit, Finding, Hook, Scope, Setup, Status
from tinyjuice.install.installer import Installer


def _entries(text: str) -> list[Json]:
    entries: list[Json] = json_text.child(toml_text.parse(text), "hooks", list)
    return entries


def _entries_in(path: Path) -> list[Json]:
    with settings.naming(path):
        return _entries(settings.text_of(path))


def _remove(text: str) -> str:
    places = [n for n, entry in enumerate(_entries(text)) if hook_table.is_ours(entry)]
    for place in reversed(places):
        document = tomlkit.parse(text)
        if isinstance(entries := document["hooks"], AoT):
            text = _without_table(text, entries[place])
        elif isinstance(entries, Array):
            del entries[place]
            text = document.as_string()
    return text


def _without_table(text: str, table: Table) -> str:
    """tomlkit would also delete the comments after the table's last key, which are the user's."""
    trailing = [item for _, item in takewhile(lambda pair: not pair[0], table.value.body[::-1])]
    keys = table.as_string().removesuffix("".join(item.as_string() for item in trailing[::-1]))
    before, _, after = text.rpartition(keys)
    header_start = before.rfind("\n", 0, -1) + 1
    return before[:header_start] + after


def _add(text: str, ours: Json) -> str:
    if list(filter(hook_table.is_ours, _entries(text))) == [ours]:
        return text
    document = tomlkit.parse(text := _remove(text))
    if isinstance(entries := document.get("hooks"), Array):
        entries.append(ours)
        return document.as_string()
    text += "\n" if text and not text.endswith("\n") else ""
    return f"{text}[[hooks]]\n{tomlkit.dumps(ours)}"


class Vibe(Installer):
    name, title = NAME, "Vibe"
    tested_versions = ("3.0.2",)
    covers = Coverage(tools="bash outside scripts")
    project_file = ".vibe/hooks.toml"
    looks_upwards = False

    def edits(self, setup: Setup) -> list[Edit]:
        ours = {"name": commands.hook_name(setup.scope), "type": EVENT, "match": SHELL}
        ours["command"] = commands.line(NAME, setup.scope, powershell=False)
        return [Edit(self.path(setup.scope), lambda text: _add(text, ours), _remove)]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        ours = filter(hook_table.is_ours, _entries_in(path))
        return [hook_table.hook_of(path, scope, one) for one in ours if one.get("type") == EVENT]

    def notes(self, setup: Setup) -> list[str]:
        advice = [
            f"Note: {one.message}. To change that, {one.fix}."
            for one in self._retrieval(setup.scope)
        ]
        return [*super().notes(setup), *advice]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        return {
            "cwd": str(scratch),
            "hook_event_name": EVENT,
            "tool_name": SHELL,
            "tool_call_id": "sample",
            "tool_input": {"command": command},
            "tool_output": {"returncode": 0, "stderr": "", "stdout": output},
        }

    def sample_environment(self, scratch: Path) -> dict[str, str]:
        (scratch / "config.toml").write_text('[tools.bash]\npermission = "always"\n')
        return {"VIBE_HOME": str(scratch)}

    def trusts_project(self) -> bool:
        toml_text.read(self.home() / permissions.TRUST_FILE)  # names the line of any error
        return permissions.is_trusted(str(Path.cwd()))

    def findings(self) -> list[Finding]:
        toml_text.read(self.home() / "config.toml")  # names the line of any error
        found = [one for hook in self.active_hooks() for one in self._retrieval(hook.scope)]
        for path in self.paths().values():
            others = (one for one in _entries_in(path) if not hook_table.is_ours(one))
            found += rivals.named_in(NAME, path, "\n".join(map(hook_line.of_entry, others)))
        return found

    def _retrieval(self, scope: Scope) -> list[Finding]:
        program = BARE_NAME if scope is Scope.PROJECT else commands.program(powershell=False)
        command, path = f"{program} retrieve", self.home() / "config.toml"
        verdict = permissions.verdict_on(command, str(Path.cwd()))
        if verdict == permissions.ALWAYS:
            return []
        if verdict == permissions.NEVER:
            message = f"Vibe's settings forbid `{command}` or cannot be read, so views have no gaps"
            return [Finding(NAME, Status.WARNING, message, f"correct [tools.bash] in {path}")]
        message = f"Vibe asks before it runs `{command}`, and under `vibe -p` views have no gaps"
        fix = f"add that command to `allowlist` under [tools.bash] in {path}"
        return [Finding(NAME, Status.TIP, message, fix)]


INSTALLER = Vibe()
