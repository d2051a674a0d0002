import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.hosts.claude_code_support import RETRIEVE, bash, configure
from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_view,
    break_installation,
    footer_command,
    succeed,
    suite,
)
from tests.hosts.harness.claude_code import Call
from tests.hosts.logs import FAILURE, pytest_log
from tests.support import TINYJUICE

SERVER = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}
WITH_SERVER = ["--mcp-config", json.dumps({"mcpServers": {"demo": SERVER}})]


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
        args=WITH_SERVER,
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
    configure(home, **settings)
    succeed("install", "claude-code")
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
    succeed("install", "claude-code")
    break_installation(home / ".claude/settings.json")
    run = claude(bash(suite(project)))
    assert_is_original(run.texts[0])
    assert "/gone/" not in json.dumps(run.requests)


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
    assert json.loads(succeed("stats", "--format", "json"))["total"]["views"] == 2


def test_the_bare_name_is_used_only_where_the_shell_finds_it(claude, home, project):
    call, on_path = bash(suite(project)), {"PATH": f"{Path(TINYJUICE).parent}:{os.defpath}"}
    options = {"allow": [f"Bash({call.input['command']})"], "env": on_path}
    succeed("install", "claude-code")
    view, original = claude(call, RETRIEVE, **options).texts
    assert footer_command(view).startswith("tinyjuice retrieve")
    assert_is_original(original)

    narrow = f'echo "export PATH={os.defpath}" >>"$CLAUDE_ENV_FILE"'
    configure(home, hooks={"SessionStart": [{"hooks": [{"type": "command", "command": narrow}]}]})
    succeed("install", "claude-code")
    view, original = claude(call, RETRIEVE, **options).texts
    assert footer_command(view).startswith("/")
    assert_is_original(original)


def test_an_agent_without_a_shell_gets_no_gaps(claude, home, project):
    (home / ".claude/agents").mkdir(parents=True)
    for name, tools in (("reader", ""), ("runner", ", Bash")):
        front = f"name: {name}\ndescription: x\ntools: mcp__demo__report{tools}"
        (home / f".claude/agents/{name}.md").write_text(f"---\n{front}\n---\nWork.")
    report = Call("mcp__demo__report", {"tests": 200}, is_slow=True)
    task = {"description": "look", "run_in_background": False}
    succeed("install", "claude-code")

    run = claude(
        Call("Agent", task | {"subagent_type": "reader", "prompt": "errand one"}),
        Call("Agent", task | {"subagent_type": "runner", "prompt": "errand two"}),
        subagents={"errand one": [report], "errand two": [report, RETRIEVE]},
        allow=["mcp__demo__report"],
        args=WITH_SERVER,
    )
    denied = [*WITH_SERVER, "--disallowedTools", "Bash"]
    main = claude(report, allow=["mcp__demo__report"], args=denied)

    for [text] in (run.subagent_texts["errand one"], main.texts):
        assert "retrieve" not in text
        assert all(re.search(rf"\b(test_case_)?{n}\b", text) for n in range(100))
    view, original = run.subagent_texts["errand two"]
    assert_is_view(view)
    assert_is_original(original)


def read_log(earlier, **inputs):
    """A Read of the file that the result with this index names."""
    named = r"/\S+/(?:tasks|tool-results)/\w+\.\w+"
    return Call(
        "Read",
        lambda texts: {"file_path": re.search(named, texts[earlier])[0], **inputs},
        is_slow=True,
    )


def unnumbered(text):
    return re.sub(r"(?m)^\d+\t", "", text)


def test_logs_that_arrive_through_read_or_as_a_resource(claude, project):
    (project / "source.txt").write_text(pytest_log(1000))
    succeed("install", "claude-code")

    *_, log, original, part, _, saved_read, resource, file = claude(
        Call("Bash", {"command": suite(project, 3000), "run_in_background": True}),
        read_log(0),
        RETRIEVE,
        read_log(0, offset=11, limit=200),
        bash("cat source.txt"),
        read_log(4),
        Call("ReadMcpResourceTool", {"server": "demo", "uri": "demo://log"}),
        Call("ReadMcpResourceTool", {"server": "demo", "uri": "demo://repo/tests.py"}),
        allow=["Bash", "ReadMcpResourceTool"],
        args=WITH_SERVER,
    ).texts

    assert_is_view(unnumbered(log), 3000)
    assert "numbers at the left" in log.partition("\n")[0] and "[exited with code 0]" in log
    assert "test_case_0 PASSED" in original
    assert part.startswith("11\t") and part.count("PASSED") == 200
    assert_is_original(unnumbered(saved_read), 1000)
    assert_is_view(json.loads(resource)["contents"][0]["text"])
    assert_is_original(json.loads(file)["contents"][0]["text"])


@pytest.mark.parametrize("place", ["file", "flag"])
def test_a_raised_limit_keeps_a_long_diff_whole(claude, home, project, place):
    (project / "old").write_text("")
    (project / "new").write_text("".join(f"value_{n} = {n * 7919:x}\n" for n in range(3000)))
    raised = {"bashOutputMaxChars": 128_000}
    configure(home, **(raised if place == "file" else {}))
    succeed("install", "claude-code")
    args = ["--settings", json.dumps(raised)] if place == "flag" else []
    [diff] = claude(bash("git diff --no-index old new | cat"), args=args).texts
    assert diff.count("+value_") == 3000


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_powershell(claude, home, project):
    (folder := home / "zoë").mkdir()
    (folder / "tinyjuice").symlink_to(TINYJUICE)
    (project / "shop.py").write_text(pytest_log())
    succeed("install", "claude-code", env={"HOME": str(home), "PATH": str(folder)})
    pwsh, command = Path(shutil.which("pwsh")), suite(project)
    failing = suite(project, 210, 3)

    view, original, read, failed = claude(
        Call("PowerShell", {"command": command}),
        Call("PowerShell", RETRIEVE.input),
        Call("PowerShell", {"command": "Get-Content shop.py"}),
        Call("PowerShell", {"command": failing}),
        allow=[f"PowerShell({command})", f"PowerShell({failing})"],
        env={
            "PATH": f"{os.defpath}:{pwsh.parent}",
            "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            # conda-forge's build needs these.
            "DOTNET_ROOT": str(pwsh.parents[1] / "lib/dotnet"),
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        },
    ).texts

    assert_is_view(view)
    assert_is_original(original)
    assert_is_original(read)
    assert_is_view(failed, 210)
