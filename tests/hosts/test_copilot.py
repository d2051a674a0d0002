import json

import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_view,
    assert_not_quoted_with_authority,
    break_installation,
    succeed,
    suite,
)
from tests.hosts.harness import copilot
from tests.hosts.logs import FAILURE
from tests.support import TINYJUICE
from tinyjuice.storage import ledger


@pytest.fixture
def run(binary, home, project, host_env):
    def run(*calls, args=("--allow-all-tools",), **env):
        env = host_env | env
        result = copilot.run(binary("copilot"), calls, home=home, cwd=project, args=args, env=env)
        assert result.returncode == 0, result.stderr
        return result

    return run


def test_from_install_to_uninstall(run, home, project, monkeypatch):
    (home.parent / "tools/tinyjuice").symlink_to(TINYJUICE)
    (folder := home / "elsewhere").mkdir()
    server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:], "tools": ["*"]}
    (folder / "mcp-config.json").write_text(json.dumps({"mcpServers": {"demo": server}}))
    monkeypatch.setenv("COPILOT_HOME", str(folder))
    succeed("install", "copilot")

    result = run(
        copilot.shell(suite(project, exit_code=3)),
        copilot.shell("@ID@"),
        copilot.shell(suite(project, tests=5000)),
        ("demo-report", {"tests": 3000}),
        COPILOT_HOME=str(folder),
    )
    view, original, saved_to_a_file, mcp = copilot.tool_results(result)
    assert_is_view(view)
    assert_not_quoted_with_authority(result)
    assert view.endswith("completed with exit code 3>")
    assert_is_original(original)
    assert_is_view(saved_to_a_file, 5000)
    assert_is_view(mcp, 3000)

    succeed("uninstall", "copilot")
    assert not (folder / "hooks").exists()


def test_a_headless_run_may_retrieve_and_nothing_more(run, project):
    succeed("install", "copilot")
    command = suite(project)
    calls = command, "@ID@", "@ID@ --grep 'a|FAILED'", "@ID@ && touch made", "@ID@ > made"
    allowed = ["--allow-tool", f"shell({command})"]
    view, original, found, *_ = copilot.tool_results(run(*map(copilot.shell, calls), args=allowed))
    assert_is_view(view)
    assert_is_original(original)
    assert FAILURE in found
    assert not (project / "made").exists()


def test_a_users_denial_of_retrieval_holds(run):
    succeed("install", "copilot")
    result = run(copilot.shell("tinyjuice retrieve 1"), args=["--deny-tool", "shell(tinyjuice:*)"])
    assert "denied" in copilot.tool_results(result)[0]


def test_the_hooks_of_claude_code_in_a_project_record_no_fault(run, home, project):
    (home.parent / "tools/tinyjuice").symlink_to(TINYJUICE)
    succeed("install", "claude-code", "--scope", "project")
    path = project / ".claude/settings.json"
    settings = json.loads(path.read_text())
    witness = {"type": "command", "command": "touch ran"}
    settings["hooks"]["PostToolUse"][0]["hooks"].append(witness)
    path.write_text(json.dumps(settings))
    (home / ".copilot").mkdir()
    (home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [str(project)]}))
    assert_is_original(*copilot.tool_results(run(copilot.shell(suite(project)))))
    assert (project / "ran").exists()
    assert ledger.recent_faults() == []


def test_a_missing_tinyjuice_leaves_the_output_and_the_permissions(run, home, project):
    succeed("install", "copilot")
    break_installation(home / ".copilot/hooks/tinyjuice.json")
    calls = copilot.shell(command := suite(project)), copilot.shell("touch made")
    original, _ = copilot.tool_results(run(*calls, args=["--allow-tool", f"shell({command})"]))
    assert_is_original(original)
    assert not (project / "made").exists()
