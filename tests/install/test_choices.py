"""Installing for several hosts or a second time, and leaving nothing behind."""

import json
import os
import subprocess

import pytest
import typer
from typer.testing import CliRunner

from tests.adapters.support import PAYLOADS, reply
from tests.install.test_settings import files_in, write
from tests.support import TINYJUICE
from tinyjuice import install
from tinyjuice.cli import hosts as commands


def run(*arguments, exit_code=0):
    commands.register(app := typer.Typer())
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == exit_code, done.output
    return done


@pytest.fixture(autouse=True)
def no_agents_on_path(monkeypatch):
    monkeypatch.setenv("PATH", "")


def installed():
    return [host.name for host in install.all_hosts() if host.hooks()]


def test_all_sets_up_the_hosts_found_and_goes_on_past_a_broken_one(home):
    write(home / ".codex/config.toml", "= broken")
    for name in (".gemini", ".copilot"):
        (home / name).mkdir()
    run("install")
    assert installed() == []
    done = run("install", "--all", exit_code=1)
    assert installed() == ["gemini", "copilot"]
    assert "config.toml:1" in done.stderr


def test_all_says_so_if_it_finds_nothing():
    assert "found no host" in run("install", "--all", exit_code=1).stderr


@pytest.mark.unix("pseudo-terminals")
@pytest.mark.parametrize(("answer", "hosts"), [(b"\n", ["gemini"]), (b"n\n", [])])
def test_a_terminal_is_asked(answer, hosts, home):
    (home / ".gemini").mkdir()
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    subprocess.run([TINYJUICE, "install"], timeout=60, check=True, **streams)
    assert b"Set up gemini?" in os.read(keyboard, 10_000)
    assert installed() == hosts
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini", "copilot", "opencode"])
def test_uninstall_removes_the_folders_that_install_made_and_no_other(host, home):
    (home / ".config").mkdir()
    run("install", host)
    run("install", host)
    run("uninstall", host)
    assert list(home.rglob("*")) == [home / ".config"]


def test_a_folder_that_the_host_has_since_filled_stays(home):
    run("install", "copilot")
    theirs = write(home / ".copilot/config.json", "{}")
    run("uninstall", "copilot")
    assert list(theirs.parent.iterdir()) == [theirs]


def test_a_projects_folder_goes_too_and_holds_no_mark(project):
    run("install", "claude-code", "--scope", "project")
    assert list(files_in(project / ".claude")) == [project / ".claude/settings.json"]
    run("uninstall", "claude-code", "--scope", "project")
    assert not (project / ".claude").exists()


def test_a_permission_whose_hook_is_gone_is_taken_out(home):
    run("install", "gemini")
    run("install", "copilot")
    (home / ".gemini/settings.json").unlink()
    path = home / ".copilot/hooks/tinyjuice.json"
    hooks = json.loads(path.read_text())
    del hooks["hooks"]["postToolUse"]
    path.write_text(json.dumps(hooks))
    run("uninstall", "gemini")
    run("uninstall", "copilot")
    assert not any(b"tinyjuice" in text for text in files_in(home).values())


def test_installing_again_keeps_code_mode_until_told_otherwise(home):
    run("install", "codex", "--keep-code-mode")
    assert "Nothing to change" in run("install", "codex").stdout
    run("install", "codex", "--no-keep-code-mode")
    config = home / ".codex/config.toml"
    config.write_text(f"[mcp_servers.db]\n{config.read_text()}")
    run("install", "codex")
    assert '"mcp__db"' in config.read_text()


def test_purge_leaves_nothing_but_the_users_policy(home):
    policy = write(home / ".config/tinyjuice/policy.toml", "budget = 3000\n")
    run("install", "opencode")
    assert reply("opencode", PAYLOADS["opencode"]())
    before = files_in(home)
    run("uninstall", exit_code=2)
    assert "Would delete" in run("uninstall", "--purge", "--dry-run").stdout
    assert files_in(home) == before
    run("uninstall", "--purge")
    assert list(files_in(home)) == [policy]


def test_a_file_that_cannot_be_replaced_stays_as_it_was(home, monkeypatch):
    path, replace = write(home / ".gemini/settings.json", "{}"), os.replace

    def refuse_the_open_file(source, target):
        if target == str(path):
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_the_open_file)
    assert "has it open" in run("install", "gemini", exit_code=1).stderr
    assert files_in(home) == {path: b"{}"}
