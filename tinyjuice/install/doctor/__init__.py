"""`tinyjuice doctor`: whether views reach each host's model from this folder, and if not, why."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from tinyjuice import install
from tinyjuice.install import commands, rivals, settings, versions
from tinyjuice.install.doctor import surroundings, trial
from tinyjuice.install.host import Finding, Hook, Scope, SettingsError, Setup, Status, project_root
from tinyjuice.install.installer import Installer
from tinyjuice.storage import ledger

_WEEK_SECONDS = 7 * 24 * 3600


def examine() -> list[Finding]:
    found = []
    for host in install.all_hosts():
        try:
            found += _examine_host(host)
        except SettingsError as error:
            found.append(Finding(host.name, Status.BROKEN, str(error), "correct that file"))
        except Exception as error:  # one host's odd files must not cost the report on the others
            message = f"could not be checked ({type(error).__name__}: {error})"
            fix = f"look for a damaged file in {host.home()}, or report this"
            found.append(Finding(host.name, Status.BROKEN, message, fix))
    if not found:
        fix = "install a coding agent; `tinyjuice install` lists those that tinyjuice supports"
        found.append(Finding("hosts", Status.WARNING, "no coding agent was found", fix))
    return found + surroundings.findings()


def _examine_host(host: Installer) -> list[Finding]:
    hooks = host.active_hooks()
    own = host.findings() if hooks or (host.launcher and host.is_present()) else []
    if not hooks and not own:
        fix = commands.reinstall(host.name)
        found = [Finding(host.name, Status.WARNING, "found, but not set up", fix)]
        return found if host.is_present() else []
    own += [*_project_file_skipped(host, hooks), *rivals.among_neighbours(host)]
    is_obstructed = any(finding.status is Status.BROKEN for finding in own)
    found = [trial.run(host, hook, is_obstructed) for hook in hooks]
    found += [*doubles(host), *_idle(host, hooks), _coverage(host), *own, *versions.untested(host)]
    if not any(
        "tinyjuice install" in (one.fix or "") and one.status != Status.TIP for one in found
    ):
        found += _outdated(host, hooks)
    return [*found, *_traffic(host, hooks)]


def _coverage(host: Installer) -> Finding:
    has = host.coverage()
    rest = f"Failed commands: {has.failures}. File reads: {has.reads}. Repeats: {has.repeats}"
    return Finding(host.name, Status.OK, f"covers {has.tools}. {rest}")


def doubles(host: Installer) -> list[Finding]:
    """Two hooks on one call do its work twice, and count its saving twice."""
    if len(hooks := host.active_hooks()) < 2:
        return []
    places = " and ".join(dict.fromkeys(str(hook.path) for hook in hooks))
    extra = hooks[-1].scope
    action = "install" if all(hook.scope is extra for hook in hooks) else "uninstall"
    fix = f"run `tinyjuice {action} {host.name} --scope {extra}`"
    return [Finding(host.name, Status.BROKEN, f"installed {len(hooks)} times, in {places}", fix)]


def _idle(host: Installer, active: list[Hook]) -> Iterator[Finding]:
    """Reports a user's hook that cannot run here, as in a home shared with another machine."""
    for hook in host.hooks():
        if not hook.is_shared and hook not in active:
            message = f"the hook in {hook.path} does not run here, so the project's is used"
            fix = f"none if another machine shares that file; else {commands.reinstall(host.name)}"
            yield Finding(host.name, Status.TIP, message, fix)


def _project_file_skipped(host: Installer, hooks: list[Hook]) -> Iterator[Finding]:
    if not hooks or any(hook.scope is not Scope.PROJECT for hook in hooks):
        return
    if not host.trusts_project():
        message = f"{host.title} skips {hooks[0].path} until you trust this project"
        yield Finding(
            host.name, Status.BROKEN, message, f"start `{host.program}` here and trust it"
        )
    if not host.looks_upwards and Path.cwd() != project_root():
        message = f"started in this subfolder, {host.title} does not load {hooks[0].path}"
        yield Finding(host.name, Status.WARNING, message, f"start it in {project_root()}")


def _outdated(host: Installer, hooks: list[Hook]) -> Iterator[Finding]:
    """The trial runs a hook's command alone, so it cannot judge the settings or code around it."""
    for scope in dict.fromkeys(hook.scope for hook in hooks if hook.is_installed):
        missing, changed = list[str](), list[str]()
        for edit in host.edits(Setup(scope)):
            with settings.naming(edit.path):
                if edit.add(text := settings.text_of(edit.path)) != text:
                    (changed if edit.path.exists() else missing).append(str(edit.path))
        messages = [f"our part of {one} was edited, or is another release's" for one in changed]
        if missing:
            messages.append(f"files of this release are missing: {', '.join(missing)}")
        for message in messages:
            yield Finding(host.name, Status.WARNING, message, commands.reinstall(host.name, scope))


def _traffic(host: Installer, hooks: list[Hook]) -> list[Finding]:
    """Only the ledger can show that the host really runs the hook."""
    if not hooks or not surroundings.keeps_ledger():
        return []
    age = time.time() - max(os.path.getmtime(hook.path) for hook in hooks)
    since = "in the last week" if age > _WEEK_SECONDS else "since its hook was written"
    try:
        entries = [
            one for one in ledger.recent(int(min(age + 1, _WEEK_SECONDS))) if one.host == host.name
        ]
    except OSError:  # reported among the faults
        return []
    if entries:
        views = sum(entry.is_view for entry in entries)
        return [Finding(host.name, Status.OK, f"results {since}: {len(entries)}; views: {views}")]
    fix = f"have {host.title} run something long. If this line stays, it is not running the hook"
    return [Finding(host.name, Status.TIP, f"no large output has come from it {since}", fix)]
