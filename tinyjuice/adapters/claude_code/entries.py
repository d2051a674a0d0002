"""Our hooks and permission rules in one of Claude Code's settings files."""

import re
from pathlib import Path

from tinyjuice.adapters import Json, hook_line
from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.claude_code import EVENT, config_dir, tools
from tinyjuice.adapters.claude_code.config import (
    FAILURES,
    GUARD_EVENT,
    GUARDED_TOOL,
    NAME,
    NO_FAILURES,
    RESET_EVENTS,
    START_EVENT,
)
from tinyjuice.adapters.claude_code.footer import spellings
from tinyjuice.adapters.command import QUIET_BOOTSTRAP, REPEATS, Flags, hook_argv
from tinyjuice.adapters.payloads import list_at
from tinyjuice.base.hosts import READS
from tinyjuice.install import commands, hook_table, json_text
from tinyjuice.install.host import Scope, Setup, Switch, project_root

FAILURES_SWITCH = Switch(FAILURES, "give failed commands views too (the default).", NO_FAILURES)
READS_SWITCH = Switch(READS, 'add the hooks that profile = "max" needs.', "--no-reads")
_TIMEOUT_SECONDS = 30
# Matches the retrieval rule of any installation, so that a moved one's old rule is removed too.
_OUR_RULE = re.compile(r"(Bash|PowerShell)\(('?(\w:)?/.*(/| -m ))?tinyjuice retrieve:\*\)")


def home() -> Path:
    return Path(config_dir()).absolute()


def path_of(scope: Scope) -> Path:
    name = "settings.local.json" if scope is Scope.LOCAL else "settings.json"
    return home() / name if scope is Scope.USER else project_root() / ".claude" / name


def files() -> list[tuple[Scope, Path, Json]]:
    # In the home folder, the project's settings are the user's.
    scopes = {path_of(scope).resolve(): scope for scope in reversed(Scope)}.values()
    return [(scope, path_of(scope), json_text.read(path_of(scope))) for scope in sorted(scopes)]


def flags_in(value: Json, event: str) -> list[Flags]:
    """The flags of each of our hooks for the event."""
    return [Flags(hook_line.words(line)) for line in hook_table.our_commands(value, event)]


def rules_for(flags: Flags, shells: tuple[str, ...] = tools.SHELLS) -> list[str]:
    """The permission rules for every footer that a hook with these flags may write."""
    rules = []
    for shell in shells:
        for spelled in spellings(shell, flags):
            escaped = re.sub(r"[\\()]", r"\\\g<0>", spelled)
            rules.append(f"{shell}({escaped} retrieve:*)")
    return rules


def wants_failures(setup: Setup, value: Json) -> bool:
    has_declined = any(flags.has(NO_FAILURES) for flags in flags_in(value, START_EVENT))
    return setup.is_on(FAILURES_SWITCH, default=not has_declined)


def wants_reads(setup: Setup, value: Json) -> bool:
    return setup.is_on(READS_SWITCH, default=any(one.has(READS) for one in flags_in(value, EVENT)))


def _group(scope: Scope, matcher: str | None, *flags: str) -> Json:
    if scope is Scope.PROJECT:
        # It is committed, and only a shell can keep quiet for a teammate who lacks tinyjuice.
        return hook_table.group(
            matcher, commands.line(NAME, scope, *flags), timeout=_TIMEOUT_SECONDS
        )
    program = ("--program", commands.program(powershell=False), BY_NAME)
    python, *arguments = hook_argv(NAME, *program, *flags, bootstrap=QUIET_BOOTSTRAP)
    return hook_table.group(matcher, python, args=arguments, timeout=_TIMEOUT_SECONDS)


def put(value: Json, setup: Setup | None) -> None:
    """Make our entries those of `setup`, or with None remove them."""
    groups = {}
    if setup:
        failures = FAILURES if wants_failures(setup, value) else NO_FAILURES
        reads = [READS] if wants_reads(setup, value) else []
        groups = {event: _group(setup.scope, None, *reads) for event in RESET_EVENTS}
        groups[START_EVENT] = _group(setup.scope, None, failures, *reads)
        groups[EVENT] = _group(setup.scope, tools.MATCHER, REPEATS, *reads)
        if reads:
            groups[GUARD_EVENT] = _group(setup.scope, f"^{GUARDED_TOOL}$", *reads)
    for event in (EVENT, *RESET_EVENTS, GUARD_EVENT):
        hook_table.put(value, event, groups.get(event))
    _put_rules(value, [rule for flags in flags_in(value, EVENT) for rule in rules_for(flags)])


def _put_rules(value: Json, wanted: list[str]) -> None:
    ours = [one for one in list_at(value, "permissions", "allow") if _OUR_RULE.fullmatch(str(one))]
    if wanted or ours:
        allowed = json_text.child(json_text.child(value, "permissions", dict), "allow", list)
        allowed[:] = [rule for rule in allowed if rule in wanted or rule not in ours]
        allowed += [rule for rule in wanted if rule not in allowed]
        json_text.drop_if_empty(value, "permissions", "allow")
