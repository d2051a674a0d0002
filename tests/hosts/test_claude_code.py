import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_view,
    break_installation,
    footer_command,
    succeed,
    suite,
)
from tests.hosts.harness import claude_code
from tests.hosts.harness.claude_code import Call
from tests.hosts.logs import FAILURE, pytest_log
from tests.support import TINYJUICE

SESSION = "11111111-1111-4111-8111-111111111111"
RETRIEVE = Call("Bash", lambda texts: {"command": footer_command(texts[-1])})


def bash(command):
    return Call("Bash", {"command": command})


@pytest.fixture
def claude(binary, home, project):
    def run(*calls, allow=("Bash",), cwd=project, **options):
        result = claude_code.run(
            binary("claude"), calls, project=cwd, home=home, allowed_tools=allow, **options
        )
        assert result.returncode == 0, result.stderr
        return result

    return run


def test_a_real_test_run_from_install_to_uninstall(claude, home, project):
    settings = home / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(before := '{"permissions": {"deny": ["Bash(rm:*)"]}}\n')
    tests = [f"def test_case_{n}():\n    assert {n} + 1 > {n}\n" for n in range(299)]
    tests.insert(150, f"def {FAILURE}():\n    assert round(2.6) == 2\n")
    (project / "test_shop.py").write_text(source := "\n\n".join(tests))
    (project / "bin").mkdir()
    (project / "bin/pytest").symlink_to(Path(sys.executable).with_name("pytest"))
    succeed("install", "claude-code")

    view, original, denied, unasked, read = claude(
        bash("pytest -v | tail -400"),
        RETRIEVE,
        bash("rm test_shop.py"),
        bash("touch new-file"),
        bash("cat test_shop.py"),
        allow=["Bash(pytest:*)"],
        env={"PATH": f"{project}/bin:{os.defpath}"},
    ).results

    assert FAILURE in view.text and "assert 3 == 2" in view.text
    assert "1 failed, 299 passed" in view.text
    assert len(view.text) < len(original.text) / 5
    assert not original.is_error and original.text.count("PASSED") == 299
    assert original.text == succeed("retrieve", view.text.split()[-1])
    assert denied.is_error and (project / "test_shop.py").exists()
    assert unasked.is_error and not (project / "new-file").exists()
    assert read.text == source.strip()
    assert "works" in succeed("doctor")
    succeed("uninstall", "claude-code")
    assert settings.read_text() == before


# With a `$` in the folder's name the host asks whatever the rule says, as its page tells.
@pytest.mark.parametrize("folder", ["my tools", 'it\'s (x86) "new" a\\b'])
def test_the_footer_runs_unasked_from_an_awkward_folder(claude, home, project, folder):
    (home / folder).mkdir()
    (home / folder / "tinyjuice").symlink_to(TINYJUICE)
    succeed("install", "claude-code", env={"HOME": str(home), "PATH": str(home / folder)})
    command = suite(project)
    view, original = claude(bash(command), RETRIEVE, allow=[f"Bash({command})"]).texts
    assert shlex.split(footer_command(view))[0] == str(home / folder / "tinyjuice")
    assert_is_original(original)


def test_each_tool_gets_its_own_shape(claude, project):
    deep = project / "src/billing/invoices/templates"
    deep.mkdir(parents=True)
    for n in range(80):
        (deep / f"page_{n}.txt").write_text("".join(f"needle {n} {m}\n" for m in range(3)))
    (project / "big.log").write_text(pytest_log())
    server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}
    succeed("install", "claude-code")

    saved, *searches, mcp, previewed_mcp, saved_mcp, read = claude(
        bash(suite(project, 3000)),
        Call("Grep", {"pattern": "needle", "output_mode": "content"}),
        Call("Grep", {"pattern": "needle", "output_mode": "files_with_matches"}),
        Call("Glob", {"pattern": "**/*.txt"}),
        Call("mcp__demo__report", {"tests": 200, "image": True}),
        Call("mcp__demo__report", {"tests": 1500}),
        Call("mcp__demo__report", {"tests": 8000}),
        Call("Read", {"file_path": str(project / "big.log")}),
        allow=["Bash", "Grep", "Glob", "mcp__demo__report"],
        args=["--mcp-config", json.dumps({"mcpServers": {"demo": server}})],
    ).texts

    assert_is_view(saved, 3000)
    assert "Output too large" not in saved
    for text in searches:
        assert "tinyjuice retrieve" in text and text.count("src/billing") < 20
    assert_is_view(mcp)
    assert "[image]" in mcp
    assert_is_view(previewed_mcp, 1500)
    assert_is_view(saved_mcp, 8000)
    assert read.count("PASSED") == 199


def many_failures(project, decoration, exit_code=0):
    """A command with more distinct failures than any view has room for."""
    lines = (f"FAILED t.py::test_{n}_{decoration} - KeyError: k{n * 7919:x}" for n in range(2000))
    (project / "failures.py").write_text(f"print({chr(10).join(lines)!r})\nexit({exit_code})")
    return bash(f"{sys.executable} failures.py")


@pytest.mark.parametrize(
    ("settings", "decoration", "exit_code"),
    [
        ({}, "a", 0),
        ({}, "😀" * 20, 0),
        ({}, "😀" * 20, 1),
        ({"bashOutputMaxChars": 5000}, "a", 0),
        ({"bashOutputMaxChars": 5000}, "a", 1),
    ],
    ids=["plain", "emoji", "emoji-failing", "lowered", "lowered-failing"],
)
def test_a_view_as_long_as_the_cap_keeps_its_footer(
    claude, home, project, settings, decoration, exit_code
):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps(settings))
    succeed("install", "claude-code", "--failures")
    call = many_failures(project, decoration, exit_code)
    [view] = claude(call, env={"TINYJUICE_BUDGET": "1000000"}).texts
    assert len(view) > 4000 and "truncated" not in view and "persisted-output" not in view
    assert view.endswith(footer_command(view))
    assert succeed("retrieve", view.split()[-1]).count("FAILED") == 2000


def test_a_policy_at_the_root_applies_in_a_subfolder(claude, project):
    (inner := project / "services/api").mkdir(parents=True)
    call = bash(suite(inner))
    succeed("install", "claude-code")
    assert_is_view(claude(call, cwd=inner).texts[0])
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice/policy.toml").write_text("router_enabled = false\n")
    assert_is_original(claude(call, cwd=inner).texts[0])


def test_a_missing_installation_changes_nothing(claude, home, project):
    succeed("install", "claude-code", "--failures")
    break_installation(home / ".claude/settings.json")
    assert_is_original(claude(bash(suite(project))).texts[0])


def test_project_scope_with_and_without_tinyjuice(claude, home, project):
    call, on_path = bash(suite(project)), {"PATH": f"{Path(TINYJUICE).parent}:{os.defpath}"}
    succeed("install", "claude-code", "--scope", "project")
    assert_is_original(claude(call).texts[0])
    view, original = claude(call, RETRIEVE, env=on_path).texts
    assert footer_command(view).startswith("tinyjuice retrieve")
    assert_is_original(original)
    succeed("install", "claude-code")
    view = claude(call, env=on_path).texts[0]
    assert_is_view(view)
    assert footer_command(view).startswith("/")


@pytest.fixture
def notes(project):
    """A command whose output no compressor shortens, and that output."""
    words = re.findall(r"\w+", "alder birch cedar elm fir hazel larch maple oak pine box lime yew")
    lines = [" ".join(words[(n * m + m * m + n // 13) % 13] for m in range(9)) for n in range(40)]
    (project / "notes").write_text("#!/bin/sh\necho " + shlex.quote("\n".join(lines)))
    (project / "notes").chmod(0o755)
    return bash("./notes"), "\n".join(lines)


def test_a_repeat_is_referred_back_only_in_its_own_context(claude, notes):
    call, text = notes
    task = {"description": "look", "prompt": "the errand", "run_in_background": False}
    succeed("install", "claude-code")
    run = claude(call, call, Call("Agent", task), subagents={"the errand": [call]})
    first, second, _ = run.texts
    assert first == text
    assert len(second) < len(text) / 2 and "tinyjuice retrieve" in second
    assert run.subagent_texts == {"the errand": [text]}


def test_compaction_in_the_middle_of_a_turn_forgets(claude, notes):
    call, text = notes
    succeed("install", "claude-code")
    run = claude(call, Call("Bash", {"command": "true"}, fills_context=True), call, call)
    assert run.compactions == 1
    first, _, after_compaction, again = run.texts
    assert first == after_compaction == text
    assert "same as earlier" in again


def test_compact_clear_resume_and_a_new_prompt_forget(claude, notes):
    call, text = notes
    succeed("install", "claude-code")
    steps = (call, "again", call, "/compact", "again", call)
    first = claude(*steps, args=["--session-id", SESSION])
    resumed = claude(call, "/clear", "again", call, args=["--resume", SESSION])
    assert first.compactions == 1
    assert first.texts + resumed.texts == [text] * 5


def test_no_reference_to_text_that_the_host_only_previewed(claude, project, notes):
    call, text = notes
    (project / "long.txt").write_text("filler\n" * 6000 + text)
    succeed("install", "claude-code")
    preview, whole = claude(bash("cat long.txt"), call).texts
    assert "Output too large" in preview and text not in preview
    assert whole == text


def test_without_the_option_a_failure_is_the_hosts(claude, project):
    succeed("install", "claude-code")
    [result] = claude(bash(suite(project, exit_code=3))).results
    assert result.is_error
    assert_is_original(result.text)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_failures(claude, project, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    failing = suite(project, exit_code=3)
    (project / "source.py").write_text(pytest_log())
    (project / "inner").mkdir()
    succeed("install", "claude-code", "--failures")

    huge, _, moved, quoted, read, straggler, traced, _, where, denied = claude(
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
        args=["--disallowedTools", "Bash(rm:*)"],
        env={"SHELL": shutil.which(shell)},
    ).results

    assert huge.is_error and huge.text.startswith("Exit code 7\n")
    assert_is_view(huge.text, 3000)
    assert (project / "build.log").read_text() == pytest_log()
    assert_is_view(moved.text, 210)
    assert_is_view(quoted.text)
    assert_is_original(read.text)
    assert_is_original(straggler.text)
    assert "retrieve" not in traced.text and "claude-code-exit" not in traced.text
    assert where.text == str(project / "inner")
    assert denied.is_error and (project / "source.py").exists()


def test_failures_leaves_a_long_diff_to_the_hook(claude, project):
    (project / "old").write_text("")
    (project / "new").write_text("".join(f"value_{n} = {n * 7919:x}\n" for n in range(800)))
    succeed("install", "claude-code", "--failures")
    [diff] = claude(bash("diff -u old new")).results
    assert not diff.is_error and diff.text.count("+value_") == 800


def test_failures_leaves_another_tools_exit_trap_in_place(claude, home, project):
    other = """echo "trap 'echo ran >>$PWD/other-trap' EXIT" >>"$CLAUDE_ENV_FILE\""""
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": other}]}]}
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
    succeed("install", "claude-code", "--failures")
    assert_is_original(claude(bash(suite(project, exit_code=3))).texts[0])
    assert (project / "other-trap").read_text() == "ran\n"
