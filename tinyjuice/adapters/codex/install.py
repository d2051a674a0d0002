"""Codex: a hook in hooks.json, and direct tool calls in config.toml. The user approves the hook."""

import hashlib
import json
import os
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.codex import code_mode
from tinyjuice.adapters.codex import hook as adapter
from tinyjuice.adapters.codex import transcript as transcripts
from tinyjuice.install import commands, hook_table, neighbours, settings, toml_text
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Setup,
    Status,
    Switch,
    project_root,
)

NAME = adapter.NAME

_KEEP_CODE_MODE = Switch("--keep-code-mode", "leave config.toml alone.", "--no-keep-code-mode")
_EVENT = "PostToolUse"
_APPROVE = 'start `codex` and approve the hook when it says "Hooks need review"'


def home() -> Path:
    return Path(adapter.config_dir()).absolute()


def _hooks_path() -> Path:
    return home() / "hooks.json"


def _config_path() -> Path:
    return home() / "config.toml"


def _keeps_code_mode(setup: Setup) -> bool:
    """Without a flag, as before: a hook with no direct calls to the shell was that choice."""
    if _KEEP_CODE_MODE.flag in setup.choices or not hooks():
        return setup.is_on(_KEEP_CODE_MODE)
    with settings.naming(_config_path()):
        return code_mode.is_kept(settings.text_of(_config_path()))


def edits(setup: Setup) -> list[Edit]:
    ours = hook_table.group("^(Bash|mcp__.*)$", commands.personal(NAME), timeout=30)
    hook = hook_table.edit(_hooks_path(), _EVENT, ours)
    direct_calls = Edit(_config_path(), code_mode.add, code_mode.remove)
    return [hook] if _keeps_code_mode(setup) else [hook, direct_calls]


def notes(setup: Setup) -> list[str]:
    if _keeps_code_mode(setup):
        effect = "config.toml was left alone. Tools that a model calls from scripts get no views."
    else:
        effect = (
            f"With {code_mode.KEY}, the model calls the shell, apply_patch and your MCP servers"
            " directly, and can no longer call them from code-mode scripts, where Codex ignores a"
            " hook's view. Install again after you add an MCP server."
        )
    return [effect, f"Codex skips a new or changed hook until you approve it: {_APPROVE}."]


def hooks() -> list[Hook]:
    return hook_table.installed(_hooks_path(), hook_table.read(_hooks_path()), _EVENT)


def sample(command: str, output: str, scratch: Path) -> Json:
    item = {"id": "call_0", "aggregated_output": output, "exit_code": 0}
    transcript = scratch / "transcript.jsonl"
    transcript.write_text(json.dumps({"payload": {"type": "item_completed", "item": item}}) + "\n")
    return {
        "hook_event_name": _EVENT,
        "cwd": str(scratch),
        "transcript_path": str(transcript),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": output,
        "tool_use_id": item["id"],
    }


def findings() -> list[Finding]:
    path, value = _hooks_path(), hook_table.read(_hooks_path())
    with settings.naming(_config_path()):
        config = toml_text.parse(settings.text_of(_config_path()))
    found = hook_table.rivals(NAME, path, value, "PreToolUse", _EVENT)
    found += neighbours.findings(NAME, [project_root() / ".codex/hooks.json"], path)
    if code_mode.value_at(config, "features", "hooks") is False:
        fix = f"remove `hooks = false` from {_config_path()}"
        found.append(Finding(NAME, Status.BROKEN, "all hooks are switched off", fix))
    for key, digest in approvals_needed().items():
        state = code_mode.value_at(config, "hooks", "state", key) or {}
        if code_mode.value_at(state, "trusted_hash") != digest:
            message = "the hook is not approved, or has changed since, so Codex skips it"
            found.append(Finding(NAME, Status.BROKEN, message, _APPROVE))
        elif state.get("enabled") is False:
            fix = f"remove `enabled = false` from its entry in {_config_path()}"
            found.append(Finding(NAME, Status.BROKEN, "the hook is switched off", fix))
    if names := code_mode.missing(config):
        tools = ", ".join("the shell" if n == code_mode.SHELL_NAMESPACE else n for n in names)
        message = f"code mode: most models call {tools} from scripts, which get no views"
        fix = f"run `tinyjuice install {NAME} {_KEEP_CODE_MODE.opposite}`"
        found.append(Finding(NAME, Status.WARNING, message, fix))
    return found


def approvals_needed() -> dict[str, str]:
    """The key and the hash under which Codex records the user's approval of each hook of ours."""
    # Codex resolves links in CODEX_HOME, but not in its default.
    folder = home().resolve() if os.environ.get("CODEX_HOME") else home()
    needed = {}
    for (n, m), group, handler in hook_table.handlers(hook_table.read(_hooks_path()), _EVENT):
        if commands.is_ours(handler.get("command")):
            identity = group | {
                "event_name": "post_tool_use",
                "hooks": [{"async": False} | handler],
            }
            text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
            needed[f"{folder / 'hooks.json'}:post_tool_use:{n}:{m}"] = f"sha256:{digest}"
    return needed


INSTALLER = Installer(
    adapter=adapter,
    program="codex",
    tested_version=(0, 177, 3),
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="shell, MCP", repeats="yes"),
    switches=(_KEEP_CODE_MODE,),
    transcripts=transcripts,
)
