"""Claude Code: hooks and one permission rule in settings.json."""

import re
import sys
from pathlib import Path

from tinyjuice.adapters import Json, claude_code_exit
from tinyjuice.adapters import claude_code as adapter
from tinyjuice.adapters.claude_code import RESET_EVENTS, config_dir
from tinyjuice.adapters.command import REPEATS, SHARED, read_flags
from tinyjuice.install import commands, hook_table, json_text
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Scope,
    SettingsError,
    Setup,
    Status,
    Switch,
    project_root,
)
from tinyjuice.reports.transcripts import claude_code as transcripts

NAME = adapter.NAME
_SCOPES = tuple(Scope)

_FAILURES = Switch("--failures", "also cover commands that fail.")
_EVENT = "PostToolUse"
_MATCHER = "^(Bash|Grep|Glob|mcp__.*)$"


def home() -> Path:
    return Path(config_dir()).absolute()


def _path(scope: Scope) -> Path:
    name = "settings.local.json" if scope is Scope.LOCAL else "settings.json"
    return home() / name if scope is Scope.USER else project_root() / ".claude" / name


def _command(scope: Scope, *flags: str) -> str:
    if scope is Scope.PROJECT:  # committed, so it finds each teammate's tinyjuice on PATH
        return commands.line(["tinyjuice", "hook", NAME, SHARED, *flags], powershell=False)
    return commands.personal(NAME, *flags, powershell=False)


def _rule(command: str) -> str:
    """The permission rule for the footers that this hook command writes."""
    program = re.sub(r"[\\()]", r"\\\g<0>", read_flags(commands.words(command)).program)
    return f"Bash({program} retrieve:*)"


def _put(value: Json, setup: Setup | None) -> None:
    """Make our entries those of `setup`, or with None remove them."""
    stale = {_rule(command) for command in hook_table.our_commands(value, _EVENT)}
    groups = {}
    if setup:
        command = _command(setup.scope, REPEATS)
        groups[_EVENT] = hook_table.group(_MATCHER, command, timeout=30)
        for event in RESET_EVENTS:
            flags = [adapter.FAILURES] if setup.is_on(_FAILURES) and event == "SessionStart" else []
            groups[event] = hook_table.group(None, _command(setup.scope, *flags), timeout=30)
    for event in (_EVENT, *RESET_EVENTS):
        hook_table.put(value, event, groups.get(event))
    if setup or stale:
        allowed = hook_table.child(hook_table.child(value, "permissions", dict), "allow", list)
        wanted = [_rule(command)] if setup else []
        allowed[:] = [rule for rule in allowed if rule in wanted or str(rule) not in stale]
        allowed += [rule for rule in wanted if rule not in allowed]
        hook_table.drop_if_empty(value, "permissions", "allow")


def edits(setup: Setup) -> list[Edit]:
    if setup.is_on(_FAILURES) and sys.platform != "linux":
        raise SettingsError("--failures works only on Linux")
    return [
        Edit(
            _path(setup.scope),
            lambda text: json_text.edited(text, lambda value: _put(value, setup)),
            lambda text: json_text.edited(text, lambda value: _put(value, None)),
        )
    ]


def notes(setup: Setup) -> list[str]:
    said = ["Start a new Claude Code session to use it."]
    if setup.scope is Scope.PROJECT:
        said.append("This entry runs the tinyjuice on PATH, and does nothing where there is none.")
    if setup.scope is Scope.LOCAL:
        said.append("This entry names a path of yours: keep settings.local.json out of commits.")
    if not setup.is_on(_FAILURES):
        said.append("Commands that exit non-zero are left as they are; --failures covers them too.")
    return said


def _files() -> list[tuple[Scope, Path, Json]]:
    # In the home folder, the project's settings are the user's.
    scopes = {_path(scope).resolve(): scope for scope in reversed(_SCOPES)}.values()
    return [(scope, _path(scope), hook_table.read(_path(scope))) for scope in sorted(scopes)]


def hooks() -> list[Hook]:
    found = (hook_table.installed(path, value, _EVENT, scope) for scope, path, value in _files())
    return [hook for some in found for hook in some]


def sample(command: str, output: str, scratch: Path) -> Json:
    return {
        "hook_event_name": _EVENT,
        "cwd": str(scratch),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": output, "stderr": "", "interrupted": False},
    }


def findings() -> list[Finding]:
    found = []
    for scope, path, value in _files():
        found += hook_table.rivals(NAME, path, value, "PreToolUse", _EVENT)
        if isinstance(plugins := value.get("enabledPlugins"), dict):
            enabled = "\n".join(name for name, is_on in plugins.items() if is_on)
            found += hook_table.rivals_in(NAME, path, enabled)
        if value.get("disableAllHooks") is True:
            fix = f'remove "disableAllHooks" from {path}'
            found.append(Finding(NAME, Status.BROKEN, "all hooks are switched off", fix))
        permissions = value.get("permissions")
        allowed = permissions.get("allow") if isinstance(permissions, dict) else None
        reinstall = f"run `tinyjuice install {NAME} --scope {scope}`"
        for command in hook_table.our_commands(value, _EVENT):
            if not isinstance(allowed, list) or _rule(command) not in allowed:
                message = f"{path} lacks the rule {_rule(command)}, so retrieval may be asked about"
                found.append(Finding(NAME, Status.WARNING, message, reinstall))
            is_told = all(hook_table.our_commands(value, event) for event in RESET_EVENTS)
            if read_flags(commands.words(command)).has(REPEATS) and not is_told:
                message = f"{path} lacks our {' or '.join(RESET_EVENTS)} hook"
                found.append(Finding(NAME, Status.BROKEN, message, reinstall))
    return found


INSTALLER = Installer(
    adapter=adapter,
    program="claude",
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(
        tools="Bash, Grep, Glob, MCP", failures="with --failures", repeats="yes"
    ),
    scopes=_SCOPES,
    switches=(_FAILURES,),
    shell_adapter=claude_code_exit,
    transcripts=transcripts,
)
