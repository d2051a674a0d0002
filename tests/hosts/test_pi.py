import json

import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_reference,
    assert_is_view,
    break_installation,
    prose,
    succeed,
    suite,
)
from tests.hosts.harness import pi
from tests.hosts.harness.opencode import each_result
from tests.hosts.logs import pytest_log


@pytest.fixture
def run(binary, home, project, later_node_env):
    succeed("install", "pi")
    server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}
    servers = {"demo": server | {"exposure": "direct"}, "scripted": server}
    (home / ".pi/agent/mcp.json").write_text(json.dumps({"mcpServers": servers}))

    def run(*calls, args=()):
        result = pi.run(binary("pi"), calls, home=home, cwd=project, args=args, env=later_node_env)
        assert result.returncode == 0, result.stderr
        return each_result(result)

    return run


def test_from_install_to_uninstall(run, home, project):
    assert "pi: the hook" in succeed("doctor")
    script = f"return (await tools.bash({{command: '{suite(project)}'}})).output"
    view, original, saved, late, mcp, saved_mcp, in_script = run(
        pi.shell(suite(project, exit_code=3)),
        pi.shell("@ID@"),
        pi.shell(suite(project, tests=5000, exit_code=1)),
        ("bash", {"command": f"{suite(project, tests=250)}; sleep 30", "timeout": 2}),
        ("mcp__demo__report", {"tests": 300}),
        ("mcp__demo__report", {"tests": 3000}),
        ("codemode", {"code": script}),
    )
    assert_is_view(view)
    assert view.endswith("\n\nCommand exited with code 3")
    assert_is_original(original)
    assert_is_view(saved, 5000)
    assert saved.endswith("\n\nCommand exited with code 1")
    assert_is_view(late, 250)
    assert late.endswith("\n\nCommand timed out after 2 seconds")
    assert_is_view(mcp, 300)
    assert_is_view(saved_mcp, 3000)
    assert_is_original(in_script)

    succeed("uninstall", "pi")
    assert not list(home.glob(".pi/agent/extensions/*"))


def test_references_end_at_compaction(run, home, project):
    (home / ".pi/agent/settings.json").write_text('{"compaction": {"keepRecentTokens": 1}}')
    command, text = prose(project)
    call, fills_the_context = pi.shell(command), (*pi.shell("true"), 999_000)
    first, again, _, compacted, last = run(call, call, fills_the_context, call, call)
    assert first == compacted == text
    assert_is_reference(again, text)
    assert_is_reference(last, text)


def test_no_gap_for_an_agent_without_bash(run):
    (result,) = run(("mcp__demo__report", {"tests": 200}), args=["--exclude-tools", "bash"])
    assert "[compact view]" not in result
    assert all(f"test_case_{n}" in result for n in (0, 57, 199))


def test_a_missing_tinyjuice_leaves_the_output(run, home, project):
    break_installation(home / ".pi/agent/extensions/tinyjuice.js")
    assert run(pi.shell(suite(project))) == [pytest_log()]
