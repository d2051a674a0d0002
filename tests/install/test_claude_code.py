"""Claude Code's entries through installs and upgrades, and what `doctor` reads in its settings."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.adapters.support import claude_code
from tests.install.test_settings import hook_in, write
from tests.support import program
from tinyjuice.adapters import hook_line
from tinyjuice.adapters.claude_code import config, install_plugin
from tinyjuice.adapters.claude_code.install import INSTALLER
from tinyjuice.adapters.command import hook_argv
from tinyjuice.cli import hosts
from tinyjuice.install.doctor import trial
from tinyjuice.install.host import Scope
from tinyjuice.policies import keys
from tinyjuice.policies import settings as policies


@pytest.fixture(autouse=True)
def settings(home, monkeypatch):
    """The user's file, on a machine with no shell, no host and no managed settings."""
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.setattr(config, "MANAGED_DIR", str(home / "managed"))
    return home / ".claude/settings.json"


def install(scope=Scope.USER, **choices):
    hosts.install({f"--{flag}": is_on for flag, is_on in choices.items()}, "claude-code", scope)


def found():
    faults = (one for one in INSTALLER.findings() if one.status in ("warning", "broken"))
    return [f"{one.status}: {one.message}" for one in faults]


@pytest.mark.unix("the trap for failed commands")
def test_installing_again_keeps_the_choice_about_failures():
    for choice, covered in (({}, True), ({"failures": False}, False), ({"failures": True}, True)):
        install(**choice)
        install()
        assert INSTALLER.coverage().failures.startswith("yes") == covered


def test_a_shell_line_is_upgraded_in_place(settings):
    line = hook_line.line(hook_argv("claude-code", "--program", "/old/tinyjuice"), powershell=False)
    hooks = {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": line}]}]}
    rules = ["Bash(/old/tinyjuice retrieve:*)", "Bash(uv run tinyjuice retrieve:*)"]
    write(settings, json.dumps({"hooks": hooks, "permissions": {"allow": rules}}))
    assert INSTALLER.coverage().tools == "Bash"
    install()
    assert len(INSTALLER.hooks()) == 1 and hook_in(settings)["command"] == sys.executable
    allowed = json.loads(settings.read_text())["permissions"]["allow"]
    assert rules[0] not in allowed and rules[1] in allowed
    assert found() == []


def test_uninstall_takes_out_rules_whose_hook_is_gone(settings):
    install()
    value = json.loads(settings.read_text())
    value["permissions"]["allow"] += ["Bash('/my tools'/tinyjuice retrieve:*)", "Bash(ls:*)"]
    write(settings, json.dumps({"permissions": value["permissions"]}))
    hosts.uninstall("claude-code")
    assert json.loads(settings.read_text()) == {"permissions": {"allow": ["Bash(ls:*)"]}}


@pytest.mark.parametrize("scope", [Scope.USER, Scope.LOCAL])
def test_doctor_tries_the_hook_with_no_shell(scope):
    install(scope)
    assert shutil.which("sh") is None
    assert trial.run(INSTALLER, *INSTALLER.hooks(), False).status == "ok"


def test_doctor_does_not_run_arguments_that_came_with_a_clone(project):
    install(Scope.LOCAL)
    path = project / ".claude/settings.local.json"
    path.write_text(path.read_text().replace('"-EP"', '"-E"'))
    assert "was not run" in trial.run(INSTALLER, *INSTALLER.hooks(), False).message


def test_a_python_without_the_package_ends_quietly(settings):
    install()
    hook = hook_in(settings)
    without_site = [hook["command"], "-S", *hook["args"]]
    done = subprocess.run(
        without_site, input=json.dumps(claude_code()).encode(), capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "managed",
    [
        {"allowManagedHooksOnly": True},
        {"disableAllHooks": True},
        {"strictPluginOnlyCustomization": ["hooks"]},
        {"allowManagedPermissionRulesOnly": True},
    ],
)
@pytest.mark.parametrize("name", ["managed-settings.json", "managed-settings.d/10-team.json"])
def test_a_managed_setting_that_stops_us_is_named(home, managed, name):
    install()
    path = write(home / "managed" / name, "\ufeff" + json.dumps(managed))
    [finding] = found()
    assert finding.startswith(f'broken: "{next(iter(managed))}" in {path}')


def test_managed_settings_that_leave_us_alone(home):
    install()
    managed = {
        "strictPluginOnlyCustomization": ["skills"],
        "allowManagedPermissionRulesOnly": True,
        "permissions": {"allow": ["Bash(*tinyjuice retrieve *)"]},
    }
    write(home / "managed/managed-settings.json", json.dumps(managed))
    assert found() == []


SANDBOX = pytest.mark.unix("Claude Code's sandbox")


def sandbox(**filesystem):
    return {"sandbox": {"enabled": True, "filesystem": filesystem}}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        pytest.param(sandbox(), ["warning: the sandbox may not write"], marks=SANDBOX),
        (sandbox(allowWrite=["~/.cache/tinyjuice/ccr"]), []),
        pytest.param(
            sandbox(allowWrite=["~/.cache/tiny"]),
            ["warning: the sandbox may not write"],
            marks=SANDBOX,
        ),
        pytest.param(
            sandbox(allowWrite=["~"], denyRead=["~/.cache/"]),
            ["broken: the sandbox may not read"],
            marks=SANDBOX,
        ),
        (sandbox(allowWrite=["~"], denyRead=["~/"], allowRead=["~/.cache"]), []),
        (sandbox(allowWrite=["~"], denyRead=["~/.ssh", "./secrets"]), []),
        ({"sandbox": {"filesystem": {"denyRead": ["~/"]}}}, []),
        ({"permissions": {"deny": ["Bash(tinyjuice:*)"]}}, ["broken: the deny rule"]),
        ({"permissions": {"ask": ["Bash(* retrieve *)"]}}, ["warning: the ask rule"]),
        ({"permissions": {"deny": ["Bash(rm:*)", "Bash(tinyjuice rm:*)"]}}, []),
    ],
)
def test_rules_that_stop_the_trap_or_retrieval(project, value, expected):
    install()
    write(project / ".claude/settings.json", json.dumps(value))
    assert len(found()) == len(expected) and all(map(str.startswith, found(), expected))


@pytest.mark.parametrize(
    ("version", "expected"), [("2.1.99", ["broken"]), ("2.1.150", ["warning"]), ("2.10.0", [])]
)
def test_a_host_that_is_too_old(home, version, expected):
    install()
    program(home / "bin/claude", f"{version} (Claude Code)")
    assert [finding.partition(":")[0] for finding in found()] == expected


def has_plugin():
    return (install_plugin.folder() / ".claude-plugin/plugin.json").exists()


def test_the_plugin_is_tried_and_then_removed_without_trace(home):
    install()
    [finding] = INSTALLER.findings()
    assert finding.status == "ok" and f"{install_plugin.folder()} works" in finding.message
    hosts.uninstall("claude-code")
    assert not (home / ".claude").exists()


@pytest.mark.parametrize(
    "managed",
    [
        {"pluginConfigs": {"guard@builtin": {"options": {"allowManagedModsOnly": True}}}},
        {"strictKnownMarketplaces": []},
        {"blockedMarketplaces": [{"source": "skills-dir"}]},
        {"strictPluginOnlyCustomization": ["skills"]},
    ],
)
@pytest.mark.parametrize("name", ["managed/managed-settings.json", ".claude/remote-settings.json"])
def test_where_the_plugin_is_forbidden_only_the_hooks_stay(home, managed, name):
    install()
    path = write(home / name, json.dumps(managed))
    install()
    [finding] = INSTALLER.findings()
    assert finding.status == "tip" and f"in {path} forbids it" in finding.message
    assert INSTALLER.hooks() and not has_plugin()


def test_a_marketplaces_plugin_that_cannot_load_is_broken(home, settings):
    write(settings, json.dumps({"enabledPlugins": {"tinyjuice@team": True}}))
    [finding] = INSTALLER.findings()
    assert finding.status == "broken" and "plugin install tinyjuice@team" in finding.fix
    installed = {"plugins": {"tinyjuice@team": [{"scope": "user"}]}}
    write(home / ".claude/plugins/installed_plugins.json", json.dumps(installed))
    assert len(INSTALLER.hooks()) == 1 and INSTALLER.findings() == []
    program(home / "bin/claude", "2.1.250 (Claude Code)")
    assert [finding.status for finding in INSTALLER.findings()] == ["broken"]


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [("CLAUDE_CODE_SIMPLE", "1", "broken"), ("TINYJUICE_PROFILE", "off", "warning")],
)
def test_a_variable_in_the_hosts_settings_that_stops_views(settings, variable, value, expected):
    write(settings, json.dumps({"env": {variable: value}}))
    install()
    [finding] = found()
    assert finding.startswith(expected) and variable in finding


def test_the_flag_for_ageing_edits_only_its_key_of_the_policy(capsys):
    policy = write(Path(keys.user_file()), '# mine\n[[override]]\ncommand = "x"\nstore = false\n')
    before = policy.read_text()
    install()
    assert "--ageing" in capsys.readouterr().out and policy.read_text() == before
    install(ageing=True)
    hosts.uninstall("claude-code")
    assert policies.load(None).ages and "# mine" in policy.read_text()
    install(ageing=False)
    assert not policies.load(None).ages and not policies.load(None).problems
