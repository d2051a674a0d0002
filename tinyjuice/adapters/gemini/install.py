"""Gemini CLI: a hook in settings.json, which may have comments, and a policy for retrieval."""

import json
import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.bare_name import BARE_NAME, BY_NAME
from tinyjuice.adapters.gemini import hook as adapter
from tinyjuice.adapters.gemini.settings import (
    READER,
    SHELL,
    Restrictions,
    config_dir,
    listed,
    turns_off,
)
from tinyjuice.install import commands, hook_table, json_text, neighbours, settings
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
_SIGNATURE = f"# Written by `tinyjuice install {NAME}`"
# Gemini ranks a user's rule among its own flags. This is above the denial of other commands that
# comes with `--allowed-tools`, at 290, and below `tools.confirmationRequired` and `tools.exclude`.
_PRIORITY = 295


def home() -> Path:
    return Path(config_dir()).absolute()


def _path() -> Path:
    return home() / "settings.json"


def _policy_path() -> Path:
    return home() / "policies" / "tinyjuice.toml"


def _retrievals() -> list[str]:
    return [f"{program} retrieve" for program in (commands.program(), BARE_NAME)]


def _policy() -> str:
    return (
        f"{_SIGNATURE}, which overwrites any change to this file.\n"
        "# It lets the model fetch the original behind a view.\n"
        f'[[rule]]\ntoolName = "{SHELL}"\n'
        f"commandPrefix = {json.dumps(_retrievals(), ensure_ascii=False)}\n"
        f'decision = "allow"\npriority = {_PRIORITY}\n'
    )


def edits(setup: Setup) -> list[Edit]:
    matcher, command = f"^({'|'.join(adapter.TOOLS)}|mcp_.*)$", commands.personal(NAME, BY_NAME)
    ours = hook_table.group(matcher, command, name=_HOOK_NAME, timeout=30_000)
    edit = hook_table.edit(_path(), _EVENT, ours, comments=True)

    def add(text: str) -> str:
        added = edit.add(text)
        value = json_text.parse(text, comments=True)
        if isinstance(value.get("tools"), dict) and turns_off(value, READER):
            raise SettingsError(f"`tools` turns {READER} off, and views come through that tool")
        return added

    return [
        Edit(edit.path, add, edit.remove),
        settings.own_file(_policy_path(), _SIGNATURE, _policy),
    ]


def notes(setup: Setup) -> list[str]:
    said = [f"Warning: {one.message}. To get views, {one.fix}." for one in _obstacles()]
    return [*said, "Start a new Gemini CLI session to use it."]


def _obstacles() -> list[Finding]:
    return [
        Finding(
            NAME,
            Status.BROKEN,
            f"{path} {why}. Views come through that tool, so all output is left as it is",
            f"let {READER} always run",
        )
        for path, why in Restrictions(os.getcwd()).on_reader.items()
    ]


def hooks() -> list[Hook]:
    return hook_table.installed(_path(), hook_table.read(_path(), comments=True), _EVENT)


def sample(command: str, output: str, scratch: Path) -> Json:
    content = f"<untrusted_context>\nOutput: {output}\nProcess Group PGID: 2\n</untrusted_context>"
    # The model has read a file, and now waits for this command.
    calls = [
        {"name": READER, "args": {}, "status": "success"},
        {"name": SHELL, "args": {"command": command}, "status": "scheduled"},
    ]
    (transcript := scratch / "chats" / "session.jsonl").parent.mkdir(parents=True, exist_ok=True)
    transcript.write_text(json.dumps({"toolCalls": calls}) + "\n")
    return {
        "hook_event_name": _EVENT,
        "cwd": str(scratch / "project"),
        "transcript_path": str(transcript),
        "tool_name": SHELL,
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
        if is_off or _HOOK_NAME in listed(value, "hooksConfig", "disabled"):
            fix = f'change "hooksConfig" in {path}'
            found.append(Finding(NAME, Status.BROKEN, "the hook is switched off", fix))
        if listed(value, "policyPaths") and _policy_path().name not in str(value["policyPaths"]):
            message = "`policyPaths` replaces the folder with the rule that allows retrieval"
            fix = f"add {_policy_path()} to it in {path}"
            found.append(Finding(NAME, Status.WARNING, message, fix))
    with settings.naming(_policy_path()):
        if settings.text_of(_policy_path()) != _policy():
            message = "no rule allows the footer's command, so a headless run cannot retrieve"
            found.append(Finding(NAME, Status.WARNING, message, f"run `tinyjuice install {NAME}`"))
    return found + _obstacles()


INSTALLER = Installer(
    adapter=adapter,
    program="gemini",
    tested_version=(0, 72, 0),
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="shell, grep, glob, MCP; not in sub-agents"),
)
