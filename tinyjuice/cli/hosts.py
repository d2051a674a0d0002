"""The commands that connect tinyjuice to a coding agent."""

import contextlib
import difflib
import inspect
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from tinyjuice import install as installers
from tinyjuice.base.hosts import HOSTS
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.install import commands, settings
from tinyjuice.install.host import Edit, Finding, Scope, SettingsError, Setup, Status, Switch
from tinyjuice.install.installer import Installer
from tinyjuice.storage import handover, purge, store

ORDER = 10

_HOST_HELP = f"One of {', '.join(HOSTS)}."
_TOP_SUGGESTIONS = 3
_INSTALLED, _NOT_FOUND = "installed", "not found"
ScopeOption = Annotated[
    Scope,
    typer.Option(
        case_sensitive=False,
        help="Your own settings, the project's shared ones, or yours for this project only.",
    ),
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the changes; write nothing.")]


def register(app: typer.Typer) -> None:
    app.command("install")(_with_switches())
    app.command()(uninstall)
    app.command()(doctor)
    passes_all = {"allow_extra_args": True, "ignore_unknown_options": True}
    for host in installers.all_hosts():
        if host.launcher:
            command = app.command(host.name, context_settings=passes_all, add_help_option=False)
            command(_launching(host.name, host.launcher))
    app.command()(hook)


def _switches() -> dict[str, dict[str, Switch]]:
    """For each flag, the hosts that have it."""
    found: dict[str, dict[str, Switch]] = {}
    for host in installers.all_hosts():
        for switch in host.switches:
            found.setdefault(switch.flag, {})[host.name] = switch
    return found


def _with_switches() -> Callable[..., None]:
    """`install`, with an option for each host's switch in the signature that typer reads."""
    flags, options = {}, []
    for flag, owners in _switches().items():
        name = flag.strip("-").replace("-", "_")
        opposite = next((f"/{one.opposite}" for one in owners.values() if one.opposite), "")
        said = " ".join(f"{host}: {switch.help}" for host, switch in owners.items())
        option = typer.Option(None, flag + opposite, help=said, show_default=False)
        kind = inspect.Parameter.KEYWORD_ONLY
        options.append(inspect.Parameter(name, kind, default=option, annotation=bool | None))
        flags[name] = flag

    def command(**given: Any) -> None:
        switched = {flag: given.pop(name) for name, flag in flags.items()}
        install({flag: on for flag, on in switched.items() if on is not None}, **given)

    parameters = [*list(inspect.signature(install).parameters.values())[1:], *options]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    command.__doc__ = install.__doc__
    return command


def install(
    choices: dict[str, bool],
    host: Annotated[str | None, typer.Argument(help=_HOST_HELP)] = None,
    scope: ScopeOption = Scope.USER,
    dry_run: DryRunOption = False,
    all_found: Annotated[
        bool, typer.Option("--all", help="Set up every host found here, without asking.")
    ] = False,
) -> None:
    """Set up a coding agent to use tinyjuice. Without a host, list those found here."""
    if host is not None and all_found:
        refuse("name a host or pass --all, not both", 2)
    chosen = [_host(host, scope)] if host is not None else _choose(scope, all_found)
    for flag in choices if host is not None else ():
        if chosen[0].name not in (owners := _switches()[flag]):
            refuse(f"{flag} is for {' and '.join(owners)}, not {chosen[0].name}", 2)
    if chosen and scope is not Scope.PROJECT and (cache := commands.temporary_home()):
        refuse(
            f"this tinyjuice runs from a cache, {cache}, and its hooks would stop when that is"
            " cleared. Install it with `uv tool install` or `pipx install`, then try again."
        )
    if not _for_each(chosen, lambda one: _install(one, Setup(scope, choices), dry_run)):
        raise typer.Exit(1)


def _choose(scope: Scope, all_found: bool) -> list[Installer]:
    """The hosts to set up when none is named."""
    found = [host for host in installers.all_hosts() if scope in host.scopes and host.is_present()]
    if all_found:
        return found or refuse(
            f"found no host with {scope} settings; name one of {', '.join(HOSTS)}"
        )
    states = {host.name: _state(host) for host in installers.all_hosts()}
    for name, state in states.items():
        say(f"{name:12} {state}")
    if set(states.values()) == {_NOT_FOUND}:
        say("None is on PATH or has settings here. `tinyjuice install HOST` sets one up anyway.")
    waiting = [host for host in found if states[host.name] != _INSTALLED]
    if not (waiting and sys.stdin.isatty() and sys.stdout.isatty()):
        return []
    names = ", ".join(host.name for host in waiting)
    return waiting if typer.confirm(f"\nSet up {names}?", default=True) else []


def _for_each(hosts: list[Installer], action: Callable[[Installer], None]) -> bool:
    """Whether all went well. One host's refusal does not stop the others."""
    is_well = True
    for host in hosts:
        if len(hosts) > 1:
            say()
            say(f"{host.name}:")
        try:
            action(host)
        except typer.Exit:
            is_well = False
    return is_well


def _install(host: Installer, setup: Setup, dry_run: bool) -> None:
    if not _change(host, setup, settings.plan_install, dry_run):
        say(f"Nothing to change for {host.name}.")
    if not dry_run:
        if setup.scope is Scope.PROJECT:
            say("Check this in. It runs the tinyjuice on PATH, and does nothing without one.")
        for note in host.notes(setup):
            say(note)
        _warn_of_doubles(host)


def _warn_of_doubles(host: Installer) -> None:
    from tinyjuice.install.doctor import doubles

    # Another scope's file that does not parse is for `doctor` to report.
    with contextlib.suppress(SettingsError):
        for double in doubles(host):
            say(f"Warning: tinyjuice is now {double.message}. To keep one, {double.fix}.")


def uninstall(
    host: Annotated[str | None, typer.Argument(help=_HOST_HELP)] = None,
    scope: ScopeOption = Scope.USER,
    dry_run: DryRunOption = False,
    purges: Annotated[
        bool,
        typer.Option(
            "--purge",
            help="Also delete originals, the ledger and caches. Without a host, uninstall all.",
        ),
    ] = False,
) -> None:
    """Take tinyjuice out of a coding agent's settings."""
    if host is None and not purges:
        refuse(f"name a host ({', '.join(HOSTS)}), or pass --purge to remove everything", 2)
    if host is not None:
        chosen = [_host(host, scope)]
    elif not (chosen := [one for one in installers.all_hosts() if _has_our_part(one, scope)]):
        say(f"Nothing to remove: tinyjuice is not in the {scope} settings of any host.")
    is_well = _for_each(chosen, lambda one: _uninstall(one, scope, dry_run))
    if purges and dry_run:
        say("Would delete the stored originals, the ledger and the caches.")
    elif purges:
        roots = (root for one in installers.all_hosts() for root in one.handover_roots())
        refused = [f"cannot delete {path}" for path in handover.expire(0, *roots)]
        cleared, problems = purge.everything()
        for line in [f"Cleared {folder}" for folder in cleared] or ["Nothing was stored."]:
            say(line)
        if problems or refused:
            refuse("; ".join(problems + refused))
    elif is_well and not dry_run and os.path.isdir(store.folder()):
        say(f"Stored originals remain in {store.folder()}. --purge deletes them.")
    if not is_well:
        raise typer.Exit(1)


def _has_our_part(host: Installer, scope: Scope) -> bool:
    if scope not in host.scopes:
        return False
    try:
        planned = [settings.plan_uninstall(edit, scope) for edit in host.edits(Setup(scope))]
    except SettingsError:
        return True  # unknown; trying to uninstall will report what is wrong with the file
    return any(change.before != change.after for change in planned)


def _uninstall(host: Installer, scope: Scope, dry_run: bool) -> None:
    if not (edited := _change(host, Setup(scope), settings.plan_uninstall, dry_run)):
        say(f"Nothing to remove: tinyjuice is not in the {scope} settings of {host.name}.")
    for folder in () if dry_run else settings.remove_made_folders(edited, scope):
        say(f"Removed {folder}")


def doctor(output_format: FormatOption = Format.TEXT) -> None:
    """Run each installed hook on a sample, and say what is broken and how to fix it."""
    from tinyjuice.install.doctor import examine
    from tinyjuice.reports import discover

    tips = discover.suggestions()[:_TOP_SUGGESTIONS]
    findings = [*examine(), *(Finding("discover", Status.TIP, tip) for tip in tips)]
    is_well = all(finding.status is not Status.BROKEN for finding in findings)
    if output_format is Format.JSON:
        print(json.dumps({"ok": is_well, "findings": [asdict(one) for one in findings]}, indent=2))
    else:
        for finding in findings:
            say(f"{finding.status:8} {finding.subject}: {finding.message}")
            if finding.fix:
                say(f"{'':8} fix: {finding.fix}")
    raise typer.Exit(0 if is_well else 1)


def _launching(name: str, launch: Callable[[list[str]], NoReturn]) -> Callable[..., None]:
    def command(context: typer.Context) -> None:
        try:
            launch(context.args)
        except OSError as error:
            refuse(f"cannot start {name}: {error}", 127)

    command.__doc__ = launch.__doc__
    return command


def hook(
    host: Annotated[str, typer.Argument(help=f"{_HOST_HELP} Or generic, for any other.")],
    lines: Annotated[
        bool, typer.Option("--lines", help="generic: answer one request a line until input ends.")
    ] = False,
) -> None:
    """Answer a host's JSON payload on standard input. Hosts run this; `install` sets it up."""
    # Only the help is shown from here: the entry point runs hooks before it loads this module.
    refuse(f"write the host first: tinyjuice hook {host}{' --lines' if lines else ''}", 1)


def _host(name: str, scope: Scope) -> Installer:
    if name.lower() not in HOSTS:
        near = difflib.get_close_matches(name.lower(), HOSTS, 1)
        refuse(f"unknown host {name!r}. {f'Did you mean {near[0]}?' if near else _HOST_HELP}", 2)
    host = installers.load(name.lower())
    if scope not in host.scopes:
        refuse(f"{host.name} has no {scope} scope; use {' or '.join(host.scopes)}", 2)
    return host


def _state(host: Installer) -> str:
    try:
        if host.hooks():
            return _INSTALLED
    except SettingsError as error:
        return f"found, but its settings cannot be read: {error}"
    return f"found: tinyjuice install {host.name}" if host.is_present() else _NOT_FOUND


def _change(
    host: Installer, setup: Setup, plan: Callable[[Edit, Scope], settings.Change], dry_run: bool
) -> list[Path]:
    """Make and print the changes. Returns the files that they touch."""
    try:
        planned = [(edit, plan(edit, setup.scope)) for edit in host.edits(setup)]
    except SettingsError as error:
        refuse(f"{error}. Nothing was written.")
    changes = [(edit, change) for edit, change in planned if change.before != change.after]
    for edit, change in changes:
        try:
            if not dry_run:
                settings.apply(change)
        except SettingsError as error:
            refuse(str(error))
        verb = "create" if change.before is None else "remove" if change.after is None else "change"
        say(f"Would {verb} {change.path}" if dry_run else f"{verb.title()}d {change.path}")
        before, after = ((text or "").splitlines() for text in (change.before, change.after))
        # No context lines: settings hold keys and tokens.
        for line in list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]:
            if edit.shows_diff and not line.startswith("@@"):
                say(f"  {line}")
        if change.backup and not dry_run:
            say(f"Backup: {change.backup}")
    return [change.path for _, change in changes]
