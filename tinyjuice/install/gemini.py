"""Gemini CLI: one hook in settings.json, which may have comments."""

import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters import gemini as adapter
from tinyjuice.install import commands, hook_table, json_text, neighbours
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    SettingsError,
    Setup,
    Status,
    project_root,
)

NAME = adapter.NAME

_EVENT = "AfterTool"
_HOOK_NAME = "tinyjuice"
_NO_READER = "`tools` turns read_file off, and views reach the model through that tool"


def home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini").absolute()


def _path() -> Path:
    return home() / "settings.json"


def _listed(value: Json, table: str, key: str) -> list[object]:
    listed = value[table].get(key) if isinstance(value.get(table), dict) else None
    return listed if isinstance(listed, list) else []


def _lacks_reader(value: Json) -> bool:
    def has_reader(key: str) -> bool:
        return any(name in ("read_file", "ReadFileTool") for name in _listed(value, "tools", key))

    return has_reader("exclude") or (
        bool(_listed(value, "tools", "core")) and not has_reader("core")
    )


def edits(setup: Setup) -> list[Edit]:
    matcher, command = f"^({'|'.join(adapter.TOOLS)}|mcp_.*)$", commands.personal(NAME)
    ours = hook_table.group(matcher, command, name=_HOOK_NAME, timeout=30_000)
    edit = hook_table.edit(_path(), _EVENT, ours, comments=True)

    def add(text: str) -> str:
        if _lacks_reader(json_text.parse(text, comments=True)):
            raise SettingsError(_NO_READER)
        return edit.add(text)

    return [Edit(edit.path, add, edit.remove)]


def notes(setup: Setup) -> list[str]:
    return [
        "Start a new Gemini CLI session to use it.",
        "Views reach the model through the read_file tool, so leave that tool on.",
    ]


def hooks() -> list[Hook]:
    return hook_table.installed(_path(), hook_table.read(_path(), comments=True), _EVENT)


def sample(command: str, output: str, scratch: Path) -> Json:
    content = f"<untrusted_context>\nOutput: {output}\nProcess Group PGID: 2\n</untrusted_context>"
    return {
        "hook_event_name": _EVENT,
        "cwd": str(scratch / "project"),
        "transcript_path": str(scratch / "chats" / "session.jsonl"),
        "tool_name": "run_shell_command",
        "tool_input": {"command": command},
        "tool_response": {"llmContent": content, "returnDisplay": output},
    }


def findings() -> list[Finding]:
    in_project = project_root() / ".gemini/settings.json"
    found = hook_table.rivals(NAME, _path(), hook_table.read(_path(), True), "BeforeTool", _EVENT)
    found += neighbours.findings(NAME, [in_project], _path())
    for path in dict.fromkeys((_path(), in_project)):
        value = hook_table.read(path, comments=True)
        switches = value.get("hooksConfig")
        is_off = isinstance(switches, dict) and switches.get("enabled") is False
        if is_off or _HOOK_NAME in _listed(value, "hooksConfig", "disabled"):
            fix = f'change "hooksConfig" in {path}'
            found.append(Finding(NAME, Status.BROKEN, "the hook is switched off", fix))
        if _lacks_reader(value):
            fix = f"allow read_file in {path}, or run `tinyjuice uninstall {NAME}`"
            found.append(Finding(NAME, Status.BROKEN, _NO_READER, fix))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="gemini",
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="shell, grep, glob, MCP"),
)
