"""What keeps Claude Code from running our hook or our trap, or its agent from retrieving."""

import os
import shutil
from collections.abc import Iterator

from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.adapters.claude_code import (
    EVENT,
    config,
    entries,
    install_plugin,
    install_reads,
    sandbox,
    tools,
    trap,
)
from tinyjuice.adapters.claude_code.config import (
    FAILURES,
    NAME,
    RESET_EVENTS,
    START_EVENT,
    Settings,
)
from tinyjuice.adapters.claude_code.footer import covers_retrieval, spelled_for
from tinyjuice.adapters.command import REPEATS, SHARED, Flags
from tinyjuice.adapters.payloads import object_at
from tinyjuice.install import commands, hook_table, rivals, versions
from tinyjuice.install.host import Coverage, Finding, Status, project_root
from tinyjuice.policies import keys
from tinyjuice.storage import store

# The first version with each thing that we need, and what an older one costs.
_NEEDED_VERSIONS = (
    ((2, 1, 139), Status.BROKEN, "cannot run our hooks"),
    ((2, 1, 196), Status.WARNING, "does not name its prompts, so repeats are sent whole"),
)
_ASK_ADMINISTRATOR = "ask the administrator of that file to"


def settings() -> Settings:
    return config.load(str(project_root()))


def findings() -> list[Finding]:
    checks = [check(settings()) for check in (_switched_off, _variables, _retrieval, _sandbox)]
    others = (install_reads.findings(_active_flags(EVENT)), _powershell(), _version())
    return [finding for check in (_own_files(), *checks, *others) for finding in check]


def coverage() -> Coverage:
    in_force = settings()
    has_plugin = install_plugin.obstacle(in_force) is None
    failures = "yes" if has_plugin else "yes, in Bash"
    if in_force.declines_failures() or not (has_plugin or _has_trap() or not trap.IS_POSSIBLE):
        failures = f"no, until `tinyjuice install {NAME} {FAILURES}`"
    elif not trap.IS_POSSIBLE:
        failures = "of the part that the host keeps" if has_plugin else "not on Windows"
    elif sandbox.is_on(in_force) and not sandbox.may_store(in_force):
        failures = "in the sandbox, mostly only folded without loss"
    matchers = [
        str(group.get("matcher") or "")
        for _, _, value in entries.files()
        for _, group, handler in hook_table.handlers(value, EVENT)
        if hook_table.is_ours(handler)
    ] or [tools.MATCHER]
    has_repeats = has_plugin or any(flags.has(REPEATS) for flags in _active_flags(EVENT))
    extra_body = _variable(in_force, "CLAUDE_CODE_EXTRA_BODY")
    names = ("Bash", "PowerShell", "Grep", "Glob", "mcp")
    covered = [name for name in names if any(name in matcher for matcher in matchers)]
    reads_logs = any("Read|" in matcher for matcher in matchers)
    return Coverage(
        tools=", ".join(covered).replace("mcp", "MCP") or "the tools of your own matcher",
        failures=failures,
        reads=install_reads.coverage(_active_flags(EVENT))
        or "stay exact" + (", but for logs that the host saved" if reads_logs else ""),
        repeats="yes" if has_repeats and config.CLEARING_EDIT not in extra_body else "no",
    )


def _active_flags(event: str) -> list[Flags]:
    found = [flags for _, _, value in entries.files() for flags in entries.flags_in(value, event)]
    return [flags for flags in found if not flags.has(SHARED)] or found


def _has_trap() -> bool:
    return trap.IS_POSSIBLE and any(flags.has(FAILURES) for flags in _active_flags(START_EVENT))


def _own_files() -> Iterator[Finding]:
    for scope, path, value in entries.files():
        yield from hook_table.rivals_in(NAME, path, value, "PreToolUse", EVENT)
        enabled = (name for name, is_on in object_at(value, "enabledPlugins").items() if is_on)
        yield from rivals.named_in(NAME, path, "\n".join(enabled))
        allowed = Settings({str(path): value}).texts("permissions", "allow")
        reinstall = f"run `tinyjuice install {NAME} --scope {scope}`"
        is_told = all(entries.flags_in(value, event) for event in RESET_EVENTS)
        for flags in entries.flags_in(value, EVENT):
            if missing := [rule for rule in entries.rules_for(flags) if rule not in allowed]:
                message = f"{path} lacks the rule {missing[0]}, so retrieval may be asked about"
                yield Finding(NAME, Status.WARNING, message, reinstall)
            if flags.has(REPEATS) and not is_told:
                message = f"{path} lacks our {' or '.join(RESET_EVENTS)} hook"
                yield Finding(NAME, Status.BROKEN, message, reinstall)


def _switched_off(settings: Settings) -> Iterator[Finding]:
    managed = config.managed_files()
    if settings.value("disableAllHooks") is True:
        path = list(settings.each("disableAllHooks"))[-1]
        fix = f"{_ASK_ADMINISTRATOR} remove it" if path in managed else "remove that key"
        yield Finding(NAME, Status.BROKEN, f'"disableAllHooks" in {path} stops all hooks', fix)
    for key in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
        for path, value in settings.each(key).items():
            if path in managed and (
                value is True or (isinstance(value, list) and "hooks" in value)
            ):
                fix = f"{_ASK_ADMINISTRATOR} allow your hooks"
                yield Finding(NAME, Status.BROKEN, f'"{key}" in {path} stops our hooks', fix)


def _variables(settings: Settings) -> Iterator[Finding]:
    """The trial does not run with the variables that the host's settings add."""
    for name in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        if _variable(settings, name).lower() in ("1", "true", "yes", "on"):
            yield Finding(NAME, Status.BROKEN, f"{name} stops all hooks and plugins", "unset it")
    for key in keys.TOP_LEVEL:
        for path, value in settings.each("env", name := keys.variable_of(key)).items():
            message = f"{path} sets {name}={value}, which wins over your policy there"
            yield Finding(NAME, Status.WARNING, message, "set it in your policy instead")


def _variable(settings: Settings, name: str) -> str:
    return str(settings.value("env", name) or os.environ.get(name, ""))


def _retrieval(settings: Settings) -> Iterator[Finding]:
    programs = {BARE_NAME, *(flags.program for flags in _active_flags(EVENT))}
    for kind, status, effect in (
        ("deny", Status.BROKEN, "stops"),
        ("ask", Status.WARNING, "asks before"),
    ):
        for path, content in settings.files.items():
            for rule in Settings({path: content}).texts("permissions", kind):
                if any(covers_retrieval(rule, program) for program in programs):
                    message = f"the {kind} rule {rule} in {path} {effect} retrieval"
                    yield Finding(NAME, status, message, "narrow that rule")
    managed = settings.managed()
    allowed = managed.texts("permissions", "allow")
    unallowed = [one for one in programs if not any(covers_retrieval(r, one) for r in allowed)]
    if managed.value("allowManagedPermissionRulesOnly") is True and unallowed:
        path = list(managed.each("allowManagedPermissionRulesOnly"))[-1]
        message = f'"allowManagedPermissionRulesOnly" in {path} voids our rules for retrieval'
        rules = (rule for one in _active_flags(EVENT) for rule in entries.rules_for(one, ("Bash",)))
        yield Finding(
            NAME, Status.BROKEN, message, f"{_ASK_ADMINISTRATOR} allow {' and '.join(rules)}"
        )


def _sandbox(settings: Settings) -> Iterator[Finding]:
    if not sandbox.is_on(settings):
        return
    if folders := " and ".join(sandbox.unreadable(settings)):
        message = f"the sandbox may not read {folders}, so views are only folded without loss"
        yield Finding(NAME, Status.BROKEN, message, "list that in sandbox.filesystem.allowRead")
    if _has_trap() and not sandbox.may_store(settings):
        message = "the sandbox may not write originals, so a failed command is only folded"
        fix = f"for full views, list {store.folder()} in sandbox.filesystem.allowWrite"
        yield Finding(NAME, Status.WARNING, message, fix)


def _powershell() -> Iterator[Finding]:
    is_used = commands.POWERSHELL or os.environ.get("CLAUDE_CODE_USE_POWERSHELL_TOOL") == "1"
    programs = (flags.program for flags in _active_flags(EVENT))
    unspellable = [program for program in programs if not spelled_for("PowerShell", program)]
    if is_used and unspellable and not shutil.which(BARE_NAME):
        message = f"no rule can allow {unspellable[0]} in PowerShell, so views there are lossless"
        yield Finding(NAME, Status.WARNING, message, "put tinyjuice on PATH")


def _version() -> Iterator[Finding]:
    version = versions.on_path(config.PROGRAM)
    for first, status, cost in _NEEDED_VERSIONS:
        if version and version < first:
            fix = f"update it to {versions.spelled(_NEEDED_VERSIONS[-1][0])} or later"
            yield Finding(NAME, status, f"Claude Code {versions.spelled(version)} {cost}", fix)
            return
