"""The files that a team checks in, for every host that reads one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.adapters.support import PAYLOADS
from tests.install.test_settings import files_in, write
from tests.support import SHELL, TINYJUICE, cli, cli_here
from tinyjuice import install
from tinyjuice.adapters import hook_line, personal_hook
from tinyjuice.adapters.codex import approval
from tinyjuice.install.host import Scope

# Aider has no hook, only commands to wrap.
HOSTS = [h.name for h in install.all_hosts() if Scope.PROJECT in h.scopes and h.name != "aider"]
each_host = pytest.mark.parametrize("name", HOSTS)


def approve_for_codex(home):
    approvals = approval.needed(approval.users_hooks()).items()
    with (home / ".codex/config.toml").open("a") as file:
        file.writelines(f"[hooks.state.'{key}']\ntrusted_hash = '{it}'\n" for key, it in approvals)


def use_python(path, python):
    path.write_text(path.read_text().replace(json.dumps(sys.executable)[1:-1], str(python)))


@each_host
def test_it_names_no_path_touches_no_file_of_the_users_and_comes_out_whole(name, home, project):
    assert cli_here("install", name, "--scope", "project").returncode == 0
    assert not install.load(name).home().exists()
    for content in files_in(project).values():
        for folder in (Path(sys.executable).parent, home.parent):
            assert folder.as_posix().encode() not in content
    assert cli_here("uninstall", name, "--scope", "project").returncode == 0
    assert list(project.iterdir()) == [project / ".git"]


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "copilot", "vibe"])
def test_a_hooks_line_is_harmless_without_tinyjuice(name):
    cli_here("install", name, "--scope", "project")
    [hook] = install.load(name).hooks()
    done = subprocess.run(
        [*SHELL, hook.command], env=os.environ | {"PATH": ""}, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")
    # PowerShell complains of a missing program before it applies the redirection.
    assert b"not recognized" in done.stderr if os.name == "nt" else done.stderr == b""


@each_host
def test_it_stands_aside_only_for_a_users_hook_that_can_run(name, home):
    host = install.load(name)
    cli_here("install", name, "--scope", "project")
    [words] = (hook_line.words(hook.command) for hook in host.hooks())
    assert "times" not in cli_here("install", name).stdout
    if name == "codex":
        assert personal_hook.answers_for(name) is False
        approve_for_codex(home)
    payload = json.dumps(PAYLOADS[name]())

    assert cli(*words[1:], stdin=payload).stdout == ""
    assert [hook.scope for hook in host.active_hooks()] == [Scope.USER]
    use_python(host.path(Scope.USER), "/another/machine/python")
    assert cli(*words[1:], stdin=payload).stdout != ""
    assert [hook.scope for hook in host.active_hooks()] == [Scope.PROJECT]


@pytest.mark.unix("a script stands in for Python")
@pytest.mark.parametrize(("flag", "answers"), [("", True), ("-S", False)])
def test_another_python_counts_only_if_it_has_tinyjuice(flag, answers, home):
    cli_here("install", "gemini")
    python = write(home / "python", f'#!/bin/sh\nexec {sys.executable} {flag} "$@"\n')
    python.chmod(0o755)
    use_python(home / ".gemini/settings.json", python)
    assert personal_hook.answers_for("gemini") is answers


@pytest.mark.parametrize("name", ["gemini", "cline", "opencode", "copilot"])
def test_a_users_hook_that_the_host_skips_does_not_count(name, home):
    cli_here("install", name)
    assert personal_hook.answers_for(name)
    text = (path := install.load(name).path(Scope.USER)).read_text("utf-8")
    if name == "gemini":
        write(path, json.dumps(json.loads(text) | {"hooksConfig": {"disabled": ["tinyjuice"]}}))
    elif name == "cline":
        disabled = json.dumps({"disabledPlugins": [str(path)]})
        write(home / ".cline/data/settings/global-settings.json", disabled)
    else:
        write(path, text.replace("const ID", "const _").replace('"postToolUse"', '"other"'))
    assert not personal_hook.answers_for(name)


def test_doctor_passes_in_a_container_that_shares_a_home(home, project, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(TINYJUICE))
    cli_here("install", "gemini")
    cli_here("install", "gemini", "--scope", "project")
    use_python(home / ".gemini/settings.json", "/another/machine/python")
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    done = cli_here("doctor")
    assert done.returncode == 0, done.stdout
    assert f"{project / '.gemini' / 'settings.json'} works" in done.stdout
    assert "so the project's is used" in done.stdout and "in this subfolder" in done.stdout


@pytest.mark.parametrize("name", ["codex", "copilot", "vibe", "pi"])
def test_doctor_says_that_the_project_needs_trust(name, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(TINYJUICE))
    cli_here("install", name, "--scope", "project")
    assert "until you trust this project" in cli_here("doctor").stdout
