"""The commands that connect tinyjuice to a coding agent."""

import difflib
import json
import os
from collections.abc import Callable
from typing import Annotated

import typer

from tinyjuice import install as installers
from tinyjuice.adapters.hook import HOSTS
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.install import settings
from tinyjuice.install.host import Edit, Host, Scope, SettingsError, Setup, Status, is_present
from tinyjuice.storage import store

_HOST_HELP = f"One of {', '.join(HOSTS)}."
ScopeOption = Annotated[
    Scope,
    typer.Option(
        case_sensitive=False,
        help="Your own settings, the project's shared ones, or yours for this project only.",
    ),
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the changes; write nothing.")]


def register(app: typer.Typer) -> None:
    app.command()(install)
    app.command()(uninstall)
    app.command()(doctor)
    passes_all = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=passes_all, add_help_option=False)(aider)
    app.command()(hook)


def install(
    host: Annotated[str | None, typer.Argument(help=_HOST_HELP)] = None,
    scope: ScopeOption = Scope.USER,
    dry_run: DryRunOption = False,
    failures: Annotated[
        bool, typer.Option("--failures", help="Claude Code: also cover commands that fail.")
    ] = False,
    keep_code_mode: Annotated[
        bool, typer.Option("--keep-code-mode", help="Codex: leave config.toml alone.")
    ] = False,
) -> None:
    """Set up a coding agent to use tinyjuice. Without a host, list those found here."""
    if host is None:
        _list_hosts()
        return
    chosen, setup = _host(host, scope), Setup(scope, failures, keep_code_mode)
    if failures and chosen.NAME != "claude-code":
        refuse("--failures is for claude-code: the other hosts' hooks see failed commands", 2)
    if keep_code_mode and chosen.NAME != "codex":
        refuse("--keep-code-mode is for codex", 2)
    if not _change(chosen, setup, settings.plan_install, dry_run):
        say(f"Nothing to change for {chosen.NAME}.")
    if not dry_run:
        for note in chosen.notes(setup):
            say(note)


def uninstall(
    host: Annotated[str, typer.Argument(help=_HOST_HELP)],
    scope: ScopeOption = Scope.USER,
    dry_run: DryRunOption = False,
) -> None:
    """Take tinyjuice out of a coding agent's settings."""
    chosen = _host(host, scope)
    if not _change(chosen, Setup(scope), settings.plan_uninstall, dry_run):
        say(f"Nothing to remove: tinyjuice is not in the {scope} settings of {chosen.NAME}.")
    elif not dry_run and os.path.isdir(store.folder()):
        say(f"Stored originals remain in {store.folder()}. Delete that folder to remove them.")


def doctor(output_format: FormatOption = Format.TEXT) -> None:
    """Run each installed hook on a sample, and say what is broken and how to fix it."""
    from tinyjuice.install.doctor import examine

    findings = examine()
    is_well = all(finding.status is not Status.BROKEN for finding in findings)
    if output_format is Format.JSON:
        print(json.dumps({"ok": is_well, "findings": [vars(one) for one in findings]}, indent=2))
    else:
        for finding in findings:
            say(f"{finding.status:8} {finding.subject}: {finding.message}")
            if finding.fix:
                say(f"{'':8} fix: {finding.fix}")
    raise typer.Exit(0 if is_well else 1)


def aider(context: typer.Context) -> None:
    """Run Aider with compact command, test and lint output. All arguments go to Aider."""
    from tinyjuice.install import aider_launch

    try:
        aider_launch.launch(context.args)
    except OSError as error:
        refuse(f"cannot start Aider: {error}", 127)


def hook(
    host: Annotated[str, typer.Argument(help=f"{_HOST_HELP} Or generic, for any other.")],
    lines: Annotated[
        bool, typer.Option("--lines", help="generic: answer one request a line until input ends.")
    ] = False,
) -> None:
    """Answer a host's JSON payload on standard input. Hosts run this; `install` sets it up."""
    # Only the help is shown from here: the entry point runs hooks before it loads this module.
    refuse(f"write the host first: tinyjuice hook {host}{' --lines' if lines else ''}", 1)


def _host(name: str, scope: Scope) -> Host:
    if name.lower() not in HOSTS:
        near = difflib.get_close_matches(name.lower(), HOSTS, 1)
        refuse(f"unknown host {name!r}. {f'Did you mean {near[0]}?' if near else _HOST_HELP}", 2)
    host = installers.load(name.lower())
    if scope not in host.SCOPES:
        refuse(f"{host.NAME} has no {scope} scope; use {' or '.join(host.SCOPES)}", 2)
    return host


def _list_hosts() -> None:
    for host in installers.all_hosts():
        try:
            if host.hooks():
                state = "installed"
            else:
                state = f"found: tinyjuice install {host.NAME}" if is_present(host) else "not found"
        except SettingsError as error:
            state = f"found, but its settings cannot be read: {error}"
        say(f"{host.NAME:12} {state}")


def _change(
    host: Host, setup: Setup, plan: Callable[[Edit, Scope], settings.Change], dry_run: bool
) -> bool:
    """Make and print the changes. Returns whether there were any."""
    try:
        planned = [plan(edit, setup.scope) for edit in host.edits(setup)]
    except SettingsError as error:
        refuse(f"{error}. Nothing was written.")
    changes = [change for change in planned if change.before != change.after]
    for change in changes:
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
            if not line.startswith("@@"):
                say(f"  {line}")
        if change.backup and not dry_run:
            say(f"Backup: {change.backup}")
    return bool(changes)
