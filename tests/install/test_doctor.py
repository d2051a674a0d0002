import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from tests.adapters.support import PAYLOADS, reply
from tests.install.test_settings import write
from tests.support import TINYJUICE, cli, cli_here, path_with_only, program
from tinyjuice import install
from tinyjuice.adapters.codex import config as codex_config
from tinyjuice.base.hosts import HOSTS
from tinyjuice.cli import hosts
from tinyjuice.install import versions
from tinyjuice.install.doctor import trial
from tinyjuice.install.host import Scope


@pytest.fixture(autouse=True)
def no_agents_on_path(home, monkeypatch):
    """Doctor starts the Aider that it finds, and this machine's is not ours to start."""
    (home / "bin").mkdir()
    for name in () if os.name == "nt" else ("sh", "bash"):
        (home / "bin" / name).symlink_to(f"/bin/{name}")
    monkeypatch.setenv("PATH", path_with_only(home / "bin"))


def findings(status, exit_code):
    done = cli_here("doctor", "--format", "json")
    assert done.returncode == exit_code, done.stdout
    found = [one for one in json.loads(done.stdout)["findings"] if one["status"] == status]
    assert status != "broken" or all(one["fix"] for one in found)
    return "\n".join(f"{one['subject']}: {one['message']}; {one['fix']}" for one in found)


@pytest.mark.parametrize("host", ["claude-code", "gemini", "copilot", "opencode"])
def test_a_fresh_install_is_well(host):
    cli_here("install", host)
    found = findings("ok", 0)
    assert f"{host}: the hook" in found and f"{host}: covers " in found


def test_codex_is_not_well_until_its_user_approves():
    cli_here("install", "codex")
    assert "approve" in findings("broken", 1)


def test_a_stale_path(home):
    cli_here("install", "claude-code")
    path = home / ".claude/settings.json"
    path.write_text(path.read_text().replace(json.dumps(sys.executable)[1:-1], "/gone/python"))
    found = findings("broken", 1)
    assert "/gone/python" in found
    assert "tinyjuice install claude-code" in found


def test_a_double_install():
    assert "2 times" not in cli_here("install", "claude-code").stdout
    assert "installed 2 times" in cli_here("install", "claude-code", "--scope", "local").stdout
    assert "installed 2 times" in findings("broken", 1)


@pytest.mark.parametrize("place", ["uv/archive-v0/Qx3", "pipx/4f1c"])
def test_install_refuses_an_environment_made_for_one_run(place, home, monkeypatch):
    write(home / "pipx/CACHEDIR.TAG", "")
    monkeypatch.setattr(sys, "prefix", str(home / place))
    with pytest.raises(typer.Exit):
        hosts.install({}, "claude-code")
    assert not (home / ".claude").exists()
    monkeypatch.setattr(sys, "prefix", str(home / "pipx/venvs/tinyjuice"))
    hosts.install({}, "claude-code")
    assert (home / ".claude").exists()


def test_another_tool_on_the_same_output(home):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "rtk hook claude"}]}
    write(home / ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [theirs]}}))
    cli_here("install", "claude-code")
    assert "rtk" in findings("broken", 1)


@pytest.mark.parametrize("name", [".tinyjuice/policy.toml", ".tinyjuice/rules/mine.json"])
def test_a_broken_file_is_named(name, project):
    assert str(write(project / name, "{ nonsense")) in findings("broken", 1)


def test_a_store_that_cannot_be_written(home, monkeypatch):
    monkeypatch.setenv("TINYJUICE_CCR_DIR", str(write(home / "a-file", "") / "store"))
    assert "store: " in findings("broken", 1)


def test_a_recent_fault():
    cli("hook", "claude-code", stdin="{")
    assert "JSONDecodeError" in findings("warning", 0)


def test_bare_install_lists_what_it_found(home):
    (home / ".codex").mkdir()
    cli_here("install", "gemini")
    states = dict(line.split(None, 1) for line in cli_here("install").stdout.splitlines())
    assert states["gemini"] == "installed"
    assert states["codex"] == "found: tinyjuice install codex"
    assert states["copilot"] == "not found"


def test_bare_install_says_what_to_do_when_it_finds_nothing():
    assert "tinyjuice install HOST" in cli_here("install").stdout


def test_purging_names_only_the_hosts_that_were_set_up():
    cli_here("install", "pi")
    said = cli_here("uninstall", "--purge").stdout
    assert "tinyjuice.js" in said and "Nothing to remove" not in said
    assert cli_here("uninstall", "--purge").stdout.count("Nothing to remove") == 1


# Aider's launcher checks the internals that it needs.
@pytest.mark.parametrize("name", [name for name in HOSTS if name != "aider"])
def test_a_host_that_is_older_than_the_tested_one_or_has_a_new_major_version(name, home):
    host, pins = install.load(name), Path(__file__).parents[1] / "hosts/install-hosts.sh"

    def warning_about(version):
        program(home / "bin" / host.program, f"{name} {version}.")
        return " ".join(one.message for one in versions.untested(host))

    for tested in host.tested_versions:
        major = int(tested.partition(".")[0])
        assert tested in pins.read_text()
        assert warning_about(tested) == warning_about(f"{major}.999.0") == ""
    assert "is older" in warning_about("0.9.1")
    assert "newer major version" in warning_about(f"{major + 1}.0.0")


@pytest.mark.parametrize(
    ("host", "old", "new", "status", "said"),
    [
        ("gemini", "run_shell_command|", "", "broken", "matcher leaves out the shell"),
        ("claude-code", "^(Bash|", "^((", "broken", "matcher leaves out the shell"),
        ("gemini", "30000", "3", "warning", "was edited"),
        ("copilot", '"permissionRequest"', '"other"', "warning", "was edited"),
        ("vibe", "file_system.bash", "bash", "warning", "was edited"),
        ("opencode", "tool.execute.after", "tool.after", "warning", "was edited"),
    ],
)
@pytest.mark.unix("on Windows, Copilot has no hook for permissions")
def test_a_command_that_works_in_an_entry_that_does_not(host, old, new, status, said):
    cli_here("install", host)
    path = install.load(host).path(Scope.USER)
    path.write_text(path.read_text().replace(old, new))
    assert said in findings(status, int(status == "broken"))


def test_files_that_an_earlier_release_did_not_write_are_missing_and_not_edited(home):
    cli_here("install", "claude-code")
    shutil.rmtree(home / ".claude/skills")
    (warning,) = findings("warning", 0).splitlines()
    assert "are missing" in warning and "register.js" in warning and "edited" not in warning


def test_the_ledger_shows_whether_the_host_runs_the_hook():
    cli_here("install", "copilot")
    assert "copilot: no large output has come" in findings("tip", 0)
    assert reply("copilot", PAYLOADS["copilot"]())
    assert "copilot: results since its hook was written: 1; views: 1" in findings("ok", 0)


@pytest.mark.unix("symbolic links that need no privilege")
@pytest.mark.parametrize("folder", ["O'Brien", 'a "b" c', "it's Jo's"])
def test_quotes_in_the_path_of_the_installation(folder, home):
    (script := home / folder / "tinyjuice").parent.mkdir()
    script.symlink_to(TINYJUICE)
    subprocess.run([script, "install", "hermes"], check=True, capture_output=True)
    hermes = install.load("hermes")
    assert trial.run(hermes, *hermes.hooks(), False).status == "ok"


def codex_findings():
    return "\n".join(f"{one.message}; {one.fix}" for one in install.load("codex").findings())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.toml", "allow_managed_hooks_only = true"),
        ("requirements.toml", "features = { hooks = false }"),
        ("managed_config.toml", "\ufeff[features]\r\nhooks = false\r\n"),
    ],
)
def test_an_administrator_can_stop_codexs_hook(name, text, home, monkeypatch):
    monkeypatch.setattr(codex_config, "SYSTEM_DIR", home / "etc")
    cli_here("install", "codex")
    assert "ask its" not in codex_findings()
    path = write(home / "etc" / name, text)
    assert f"says {path}; ask its administrator" in codex_findings()


def test_codexs_servers_come_from_projects_and_plugins_too(home, project):
    plugins = '[plugins."on@m"]\nenabled = true\n[plugins."off@m"]\nenabled = false\n'
    trust = f"[projects.{json.dumps(str(project))}]\ntrust_level = 'trusted'\n"
    write(home / ".codex/config.toml", plugins + trust)
    cli_here("install", "codex")
    for name in ("on", "off"):
        servers = json.dumps({"mcpServers": {f"{name}-db": {}}})
        write(home / f".codex/plugins/cache/m/{name}/1.0/.mcp.json", servers)
    write(home / ".codex/plugins/cache/m/on/2.0/.mcp.json", "{ damaged")
    write(project / ".codex/config.toml", "[mcp_servers.team]\n")
    assert "models call mcp__on_db, mcp__team from scripts" in codex_findings()
    cli_here("install", "codex")
    assert "from scripts" not in codex_findings()
    cli_here("install", "codex", "--scope", "project")
    assert "on_db" not in (project / ".codex/config.toml").read_text()
    assert "add mcp__on_db to direct_only" in codex_findings()


@pytest.mark.parametrize(("level", "is_off"), [("DO_NOT_TRUST", True), ("TRUST_FOLDER", False)])
def test_gemini_runs_no_hook_in_an_untrusted_folder(level, is_off, home, project):
    rules = {str(project.parent): "TRUST_FOLDER", str(project): level}
    write(home / ".gemini/trustedFolders.json", json.dumps(rules))
    assert any("untrusted" in one.message for one in install.load("gemini").findings()) is is_off


def test_a_policy_that_blocks_views_is_not_blamed_on_the_install(home):
    cli_here("install", "gemini")
    rule = '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 500\n'
    write(home / ".gemini/policies/mine.toml", rule)
    done = cli("doctor")
    assert done.returncode == 1 and "mine.toml has a rule that could refuse" in done.stdout
    assert "tinyjuice install" not in done.stdout


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"enabled": False}, "not allowed to load"),
        ({"allow": ["other"]}, "switched off"),
        ({"entries": {"tokenjuice": {"enabled": True}}}, "tokenjuice rewrites"),
    ],
)
def test_openclaws_settings_that_keep_views_from_the_model(change, said, home):
    cli_here("install", "openclaw")
    path = home / ".openclaw/openclaw.json"
    value = json.loads(path.read_text())
    path.write_text(json.dumps(value | {"plugins": value["plugins"] | change}))
    assert said in findings("broken", 1)


@pytest.mark.parametrize(
    ("text", "is_on"),
    [
        ("plugins:\n  disabled: []\n  enabled:\n  - a\n  - tinyjuice\n", True),
        ("plugins:\n  enabled: [a, 'tinyjuice']", True),
        ("model: x\rplugins:\r  enabled:\r  - tinyjuice\r", True),
        ("plugins:\r\n\r\n  enabled:\n  - a\r\n\r\n  - tinyjuice\r\n", True),
        ("plugins:\n  enabled:\n  # - tinyjuice\n  disabled:\n  - tinyjuice\n", False),
        ('{"plugins": {"enabled": ["tinyjuice"]}}', True),
        ("plugins: {enabled: [tinyjuice], disabled: [tinyjuice]}", False),
        ("plugins:\n  entries:\n    enabled: [tinyjuice]\n", False),
        ("plugins: {}\nskills:\n  enabled: [tinyjuice]\n", False),
    ],
)
def test_hermes_must_have_the_plugin_switched_on(text, is_on):
    write(install.load("hermes").home() / "config.yaml", text)
    assert bool(install.load("hermes").findings()) is not is_on


def test_one_hosts_odd_file_does_not_cost_the_report_on_the_others():
    cli_here("install", "copilot")
    write(install.load("hermes").home() / "plugins/tinyjuice/hook.json", '{"argv": 7}')
    assert "hermes: could not be checked" in findings("broken", 1)
    assert "copilot: the hook" in findings("ok", 1)
