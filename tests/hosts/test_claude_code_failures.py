import os
import shlex
import shutil
from pathlib import Path

import pytest

from tests.hosts.claude_code_support import bash, configure
from tests.hosts.common import (
    assert_is_original,
    assert_is_view,
    succeed,
    suite,
)
from tests.hosts.logs import pytest_log


def test_a_user_who_declined_gets_the_hosts_own_failure(claude, project):
    succeed("install", "claude-code", "--no-failures")
    succeed("install", "claude-code")
    [result] = claude(bash(suite(project, exit_code=3))).results
    assert result.is_error
    assert_is_original(result.text)


def without_proc(shell, folder):
    """The same shell, but with an empty /proc, as on macOS."""
    hide = f'mount -t tmpfs none /proc && exec {shell} "$@"'
    unshare = shlex.join([shutil.which("unshare"), "-m" if os.geteuid() == 0 else "-rm"])
    wrapper = folder / Path(shell).name
    wrapper.write_text(f'#!/bin/sh\nexec {unshare} sh -c {shlex.quote(hide)} sh "$@"\n')
    wrapper.chmod(0o755)
    return str(wrapper)


@pytest.mark.parametrize("has_proc", [True, False], ids=["proc", "no-proc"])
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_failures(claude, home, project, shell, has_proc):
    if not (shell := shutil.which(shell)):
        pytest.skip("that shell is not installed")
    failing = suite(project, exit_code=3)
    (project / "source.py").write_text(pytest_log())
    (project / "inner").mkdir()
    succeed("install", "claude-code")

    proc, huge, _, moved, quoted, read, straggler, traced, _, where, denied, cleared = claude(
        bash("ls -d /proc/self"),
        bash(suite(project, 3000, 7)),
        bash(f"exec >build.log; {failing}"),
        bash(f"export HOME={project}/inner; set -eu; {suite(project, 210, 3)}"),
        bash(f"echo 'it'\"'\"'s' \"a b\" && eval true\n{failing}"),
        bash("cat source.py missing.py"),
        bash(f"sleep 20 & {failing}"),
        bash("set -x; false"),
        bash("cd inner"),
        bash("pwd"),
        bash("rm ../source.py"),
        "/clear",
        "again",
        bash(f"cd {project}; {suite(project, 220, 3)}"),
        args=["--disallowedTools", "Bash(rm:*)"],
        env={"SHELL": shell if has_proc else without_proc(shell, home)},
    ).results

    assert proc.is_error != has_proc
    assert_is_view(cleared.text, 220)
    assert moved.text.startswith("Exit code 3\n")
    assert huge.is_error and huge.text.startswith("Exit code 7\n")
    assert_is_view(huge.text, 3000)
    assert (project / "build.log").read_text() == pytest_log()
    assert_is_view(moved.text, 210)
    assert_is_view(quoted.text)
    assert_is_original(read.text)
    assert_is_view(straggler.text)  # by the plugin, since the trap must leave that file alone
    assert "retrieve" not in traced.text and "claude-code-exit" not in traced.text
    assert where.text == str(project / "inner")
    assert denied.is_error and (project / "source.py").exists()


def test_failures_leaves_a_long_diff_to_the_hook(claude, project):
    (project / "old").write_text("")
    (project / "new").write_text("".join(f"value_{n} = {n * 7919:x}\n" for n in range(800)))
    succeed("install", "claude-code")
    [diff] = claude(bash("diff -u old new")).results
    assert not diff.is_error and diff.text.count("+value_") == 800


def test_failures_leaves_another_tools_exit_trap_in_place(claude, home, project):
    other = """echo "trap 'echo ran >>$PWD/other-trap' EXIT" >>"$CLAUDE_ENV_FILE\""""
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": other}]}]}
    configure(home, hooks=hooks)
    succeed("install", "claude-code")
    [result] = claude(bash(suite(project, exit_code=3))).results
    assert result.is_error and result.text.startswith("Exit code 3\n")
    assert_is_view(result.text)  # by the plugin
    assert (project / "other-trap").read_text() == "ran\n"


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
@pytest.mark.parametrize("filesystem", ["default", "store allowed", "store hidden"])
def test_in_the_sandbox(claude, home, project, filesystem):
    cache = home / ".cache/tinyjuice"
    cache.mkdir(parents=True)
    rules = {
        "store allowed": {"allowWrite": [f"{cache}/ccr"]},
        "store hidden": {"denyRead": ["~/.cache"]},
    }
    configure(home, sandbox={"enabled": True, "filesystem": rules.get(filesystem, {})})
    (project / "repeats").write_text("yes 'retrying the upload' | head -900; echo gave up; exit 3")
    succeed("install", "claude-code")
    path = f"{os.defpath}:{Path(shutil.which('bwrap')).parent}"

    outside, passed, failed, folded = claude(
        bash(f"touch {home}/outside"),
        bash(suite(project, 210)),
        bash(suite(project, exit_code=3)),
        bash("sh repeats"),
        env={"PATH": path},
    ).results

    assert outside.is_error and not (home / "outside").exists()
    assert failed.is_error and folded.is_error and folded.text.startswith("Exit code 3\n")
    assert "900" in folded.text and "gave up" in folded.text and len(folded.text) < 500
    assert ("retrieve" in passed.text) == (filesystem != "store hidden")
    if filesystem == "store allowed":
        assert_is_view(failed.text)
    else:
        assert "retrieve" not in failed.text + folded.text
