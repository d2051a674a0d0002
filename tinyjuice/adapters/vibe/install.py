"""Mistral Vibe: one entry in its hooks.toml."""

import os
import re
from pathlib import Path

import tomlkit

from tinyjuice.adapters import Json
from tinyjuice.adapters.vibe import hook as adapter
from tinyjuice.install import commands, hook_table, settings, toml_text
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Scope,
    SettingsError,
    Setup,
    project_root,
)

NAME = adapter.NAME

# An entry's header and its lines, up to the last that is neither blank nor a comment.
_ENTRY = re.compile(
    r"^\[\[hooks\]\].*\n(?:(?:[ \t\r]*(?:#.*)?\n)*[ \t]*\w.*(?:\n|\Z))*", re.MULTILINE
)


def home() -> Path:
    return Path(os.environ.get("VIBE_HOME") or "~/.vibe").expanduser().absolute()


def _path() -> Path:
    return home() / "hooks.toml"


def _commands(text: str) -> list[str]:
    entries = hook_table.child(toml_text.parse(text), "hooks", list)
    return [str(entry.get("command")) for entry in entries if isinstance(entry, dict)]


def _remove(text: str) -> str:
    ours = [command for command in _commands(text) if commands.is_ours(command)]
    spelled = [tomlkit.string(command).as_string() for command in ours]
    text = _ENTRY.sub(lambda entry: "" if any(s in entry[0] for s in spelled) else entry[0], text)
    if any(map(commands.is_ours, _commands(text))):
        raise SettingsError("tinyjuice's entry was edited; remove it by hand")
    return text


def _add(text: str) -> str:
    command = commands.personal(NAME, powershell=False)
    if list(filter(commands.is_ours, _commands(text))) == [command]:
        return text
    entry = {"name": "tinyjuice", "type": adapter.EVENT, "match": adapter.SHELL, "command": command}
    text = _remove(text)
    text += "\n" if text and not text.endswith("\n") else ""
    text += f"[[hooks]]\n{tomlkit.dumps(entry)}"
    try:
        toml_text.parse(text)
    except SettingsError:
        raise SettingsError("write each hook as a [[hooks]] table, not in `hooks = []`") from None
    return text


def _commands_in(path: Path) -> list[str]:
    with settings.naming(path):
        return _commands(settings.text_of(path))


def hooks() -> list[Hook]:
    return [Hook(_path(), Scope.USER, c) for c in _commands_in(_path()) if commands.is_ours(c)]


def notes(setup: Setup) -> list[str]:
    retrieval = f"{commands.program(powershell=False)} retrieve"
    return [
        "Start a new Vibe session to use it.",
        f"Vibe will ask before it runs `{retrieval}`, unless you add that to `allowlist` under"
        f" [tools.bash] in {home() / 'config.toml'}.",
    ]


def sample(command: str, output: str, scratch: Path) -> Json:
    return {
        "cwd": str(scratch),
        "hook_event_name": adapter.EVENT,
        "tool_name": adapter.SHELL,
        "tool_call_id": "sample",
        "tool_input": {"command": command},
        "tool_output": {"returncode": 0, "stderr": "", "stdout": output},
    }


def findings() -> list[Finding]:
    found = []
    for path in dict.fromkeys((_path(), project_root() / ".vibe/hooks.toml")):
        others = (command for command in _commands_in(path) if not commands.is_ours(command))
        found += hook_table.rivals_in(NAME, path, "\n".join(others))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="vibe",
    tested_version=(3, 0, 2),
    home=home,
    edits=lambda setup: [Edit(_path(), _add, _remove)],
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="bash outside scripts"),
)
