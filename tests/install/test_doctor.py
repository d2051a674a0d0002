import json
import os
import sys
from pathlib import Path

import pytest
import typer

from tests.install.test_settings import write
from tests.support import cli, cli_here, path_with_only, program
from tinyjuice import install
from tinyjuice.cli import hosts
from tinyjuice.hosts import HOSTS
from tinyjuice.install import doctor, versions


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


# Claude Code has a known oldest version, and Aider's launcher checks the internals that it needs.
@pytest.mark.parametrize("host", [name for name in HOSTS if name not in ("claude-code", "aider")])
def test_a_host_older_than_the_tested_one(host, home, monkeypatch):
    tested = versions.spelled(install.load(host).tested_version)
    assert tested in (Path(__file__).parents[1] / "hosts/install-hosts.sh").read_text()
    cli_here("install", host)
    monkeypatch.setattr(doctor, "_active", lambda hooks: [])  # running the hook takes a second
    for version, is_old in (("0.9.1", True), (tested, False)):
        program(home / "bin" / host, f"{host} {version}.")
        assert any("is older" in one.message for one in doctor.examine()) is is_old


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


def test_an_edited_plugin(home):
    cli_here("install", "pi")
    with (home / ".pi/agent/extensions/tinyjuice.js").open("a") as file:
        file.write("}")
    assert "was edited" in findings("warning", 0)


@pytest.mark.parametrize(
    ("text", "is_on"),
    [
        ("plugins:\n  disabled: []\n  enabled:\n  - a\n  - tinyjuice\n", True),
        ("plugins:\n  enabled: [a, 'tinyjuice']", True),
        ("model: x\rplugins:\r  enabled:\r  - tinyjuice\r", True),
        ("plugins:\r\n\r\n  enabled:\n  - a\r\n\r\n  - tinyjuice\r\n", True),
        ("plugins:\n  enabled:\n  # - tinyjuice\n  disabled:\n  - tinyjuice\n", False),
        ("plugins: {}\nskills:\n  enabled: [tinyjuice]\n", False),
    ],
)
def test_hermes_must_have_the_plugin_switched_on(text, is_on):
    write(install.load("hermes").home() / "config.yaml", text)
    assert bool(install.load("hermes").findings()) is not is_on
