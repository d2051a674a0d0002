import json

import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_reference,
    assert_is_view,
    break_installation,
    check_project_scope,
    prose,
    succeed,
    suite,
)
from tests.hosts.harness import chat, opencode

SERVER = {"type": "local", "command": MCP_SERVER, "timeout": 120_000}


def shell(command, **more):
    return "shell", {"command": command, **more}


def script(code):
    return "execute", {"code": code}


@pytest.fixture
def run(binary, home, project, host_env):
    succeed("install", "opencode")

    def run(*calls, **settings):
        (project / "opencode.json").write_text(json.dumps(settings))
        result = opencode.run(binary("opencode2"), calls, home=home, cwd=project, env=host_env)
        assert result.returncode == 0, result.stderr
        last = len(result.requests) - 1
        for role in ("system", "developer", "user"):
            assert "test_refund" not in "".join(chat.texts(result, role, last))
        return opencode.each_result(result)

    return run


def test_shell_failure_mcp_and_retrieval_under_default_permissions(run, project):
    failed, original, saved, late, mcp, scripted, counted = run(
        shell(suite(project, exit_code=3)),
        shell("@ID@"),
        shell(suite(project, tests=5000)),
        shell(f"{suite(project, tests=250)}; sleep 30", timeout=3000),
        ("direct_report", {"tests": 3000}),
        script("return await tools.demo.report({tests: 300})"),
        script("return (await tools.demo.report({tests: 400})).split('PASSED').length"),
        mcp={"demo": SERVER, "direct": SERVER | {"codemode": False}},
    )
    assert_is_view(failed)
    assert failed.endswith("Exited with code 3")
    assert_is_original(original)
    assert_is_view(saved, 5000)
    assert_is_view(late, 250)
    assert late.endswith("Timed out before completion")
    assert_is_view(mcp, 3000)
    assert_is_view(scripted, 300)
    assert counted == "400"


def test_references_end_at_a_sub_agent_and_at_compaction(run, project):
    command, text = prose(project)
    call = shell(command)
    task = "subagent", {"description": "look", "prompt": "look", "agent": "general"}
    first, again, _, in_sub_agent, _, back, _, _, compacted, last = run(
        *(call, call, task, call, "seen", call),
        *((*shell("true"), 199_000), "## Objective\n- go", call, call),
        compaction={"keep": {"tokens": 0}},
    )
    assert first == in_sub_agent == compacted == text
    for reference in (again, back, last):
        assert_is_reference(reference, text)


def test_the_users_limit_and_refusal_hold(run, project):
    rules = {"bash": {"*": "deny", "./suite*": "allow"}}
    (result,) = run(shell(suite(project)), permission=rules)
    assert "[compact view]" not in result
    assert all(f"test_case_{n}" in result for n in (0, 57, 199))

    _, mcp = run(
        shell("sleep 2"),  # while the server starts
        ("demo_report", {"tests": 300}),
        mcp={"demo": SERVER | {"codemode": False}},
        tool_output={"max_bytes": 1500, "max_lines": 30},
    )
    assert_is_view(mcp, 300)
    assert "saved to" not in mcp


def test_a_missing_tinyjuice_leaves_the_output(run, home, project):
    break_installation(home / ".config/opencode/plugins/tinyjuice.js")
    assert_is_original(*run(shell(suite(project))))


def test_a_projects_plugin_serves_each_kind_of_teammate(run, home, project):
    succeed("uninstall", "opencode")
    succeed("install", "opencode", "--scope", "project")

    def received(*commands):
        return run(*map(shell, commands))

    users = home / ".config/opencode/plugins/tinyjuice.js"
    check_project_scope(received, home, project, lambda: succeed("install", "opencode"), users)
