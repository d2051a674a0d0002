"""`tinyjuice doctor`: whether views reach each host's model from this folder, and if not, why."""

from tinyjuice import install
from tinyjuice.adapters.command import SHARED, read_flags
from tinyjuice.install import commands, versions
from tinyjuice.install.doctor import surroundings, trial
from tinyjuice.install.host import Finding, Hook, Installer, SettingsError, Status


def examine() -> list[Finding]:
    found = [finding for host in install.all_hosts() for finding in _examine_host(host)]
    if not found:
        fix = "install a coding agent; `tinyjuice install` lists those that tinyjuice supports"
        found.append(Finding("hosts", Status.WARNING, "no coding agent was found", fix))
    return found + surroundings.findings()


def _examine_host(host: Installer) -> list[Finding]:
    try:
        hooks = host.hooks()
        own_findings = host.findings() if hooks or (host.launcher and host.is_present()) else []
        covered = [_coverage(host)] if hooks or own_findings else []
    except SettingsError as error:
        return [Finding(host.name, Status.BROKEN, str(error), "correct that file")]
    if not hooks and not own_findings:
        message, fix = "found, but not set up", f"run `tinyjuice install {host.name}`"
        return [Finding(host.name, Status.WARNING, message, fix)] if host.is_present() else []
    is_obstructed = any(finding.status is Status.BROKEN for finding in own_findings)
    trials = [trial.run(host, hook, is_obstructed) for hook in _active(hooks)]
    age = versions.older_than(host.tested_version, host.program) if host.tested_version else []
    return trials + doubles(host) + covered + own_findings + age


def _active(hooks: list[Hook]) -> list[Hook]:
    """A project's shared entry stands aside for the user's own."""
    personal = [hook for hook in hooks if not read_flags(commands.words(hook.command)).has(SHARED)]
    return personal or hooks


def _coverage(host: Installer) -> Finding:
    has = host.coverage()
    rest = f"Failed commands: {has.failures}. File reads: {has.reads}. Repeats: {has.repeats}"
    return Finding(host.name, Status.OK, f"covers {has.tools}. {rest}")


def doubles(host: Installer) -> list[Finding]:
    """Two hooks on one call do its work twice, and count its saving twice."""
    if len(hooks := _active(host.hooks())) < 2:
        return []
    places = " and ".join(dict.fromkeys(str(hook.path) for hook in hooks))
    extra = hooks[-1].scope
    action = "install" if all(hook.scope is extra for hook in hooks) else "uninstall"
    fix = f"run `tinyjuice {action} {host.name} --scope {extra}`"
    return [Finding(host.name, Status.BROKEN, f"installed {len(hooks)} times, in {places}", fix)]
