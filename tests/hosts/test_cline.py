import json
import sys

import pytest

from tests.hosts.common import MCP_SERVER, assert_is_original, assert_is_view, succeed, suite
from tests.hosts.harness import chat, cline


@pytest.fixture
def run(binary, home, project, host_env):
    succeed("install", "cline")
    (settings := home / ".cline/data/settings").mkdir(parents=True)
    servers = {"demo": {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}}
    (settings / "cline_mcp_settings.json").write_text(json.dumps({"mcpServers": servers}))

    def run(*calls, **env):
        result = cline.run(binary("cline"), calls, home=home, cwd=project, env=host_env | env)
        assert result.returncode == 0, result.stderr
        assert "timed out" not in result.stdout + result.stderr
        return [json.loads(text) for text in chat.texts(result, "tool")]

    return run


def test_from_install_to_uninstall(run, home, project):
    assert "cline: the hook" in succeed("doctor")
    errors = 'for n in $(seq 400); do echo "src/m$n.c:$n: error: 😀 $(echo $n | md5sum)"; done'
    (failed, small), (original,), (cut,), (crowded,), mcp = run(
        cline.shell(suite(project, tests=100, exit_code=3), "echo small"),
        cline.shell("@ID@"),
        cline.shell(suite(project, tests=5000)),
        cline.shell(f"{errors}; exit 2"),
        ("demo__report", {"tests": 300}),
    )
    assert_is_view(failed["result"], 100)
    assert failed["result"].startswith("[Command exited with code 3]\n")
    assert (failed["success"], failed["error"]) == (False, "Command exited with code 3")
    assert small["result"] == "small\n"
    assert_is_original(original["result"], 100)
    assert "output truncated" in cut["result"]
    assert "1 failed, 4999 passed" in cut["result"] and "[compact view]" in cut["result"]
    assert "[compact view]" in crowded["result"] and "...[truncated" not in crowded["result"]
    assert_is_view(mcp["content"][0]["text"], 300)

    succeed("uninstall", "cline")
    assert not list(home.glob(".cline/plugins/*"))


def test_no_gap_for_an_agent_without_a_shell(run, home):
    settings = home / ".cline/data/settings/global-settings.json"
    settings.write_text('{"disabledTools": ["run_commands"]}')
    (result,) = run(("demo__report", {"tests": 100}))
    text = result["content"][0]["text"]
    assert "[compact view]" not in text
    assert all(f"test_case_{n}" in text for n in (0, 57, 99))


def test_a_view_fits_the_users_limit(run):
    errors = 'for n in $(seq 400); do echo "src/m$n.c:$n: error: $(echo $n | md5sum)"; done'
    ((item,),) = run(cline.shell(errors), CLINE_MESSAGE_BUILDER_MAX_TOOL_RESULT_CHARS="1500")
    assert "[compact view]" in item["result"] and "...[truncated" not in item["result"]


def test_a_slow_tinyjuice_is_given_up_before_cline_counts_a_failure(run, home, project):
    (slow := home / "slow").write_text("#!/bin/sh\nexec sleep 20\n")
    slow.chmod(0o755)
    plugin = home / ".cline/plugins/tinyjuice.js"
    plugin.write_text(plugin.read_text().replace(sys.executable, str(slow)))
    ((item,),) = run(cline.shell(suite(project, tests=100)))
    assert_is_original(item["result"], 100)


def test_the_projects_policy_holds(run, project):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice/policy.toml").write_text('profile = "off"')
    ((item,),) = run(cline.shell(suite(project, tests=100)))
    assert_is_original(item["result"], 100)
