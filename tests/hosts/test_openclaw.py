import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_view,
    succeed,
    suite,
)
from tests.hosts.harness import chat, openclaw
from tests.hosts.logs import FAILURE


@pytest.fixture
def run(binary, home, project, later_node_env):
    def run(*calls):
        result = openclaw.run(binary("openclaw"), calls, home=home, cwd=project, env=later_node_env)
        assert result.returncode == 0, result.stderr
        return chat.texts(result, "tool")

    return run


def test_from_install_to_uninstall(run, home, project):
    server = {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}
    settings = openclaw.configure(home, project, {"mcp": {"servers": {"demo": server}}})
    before = settings.read_text()
    succeed("install", "openclaw", "--shorter-output")
    assert "openclaw: the hook" in succeed("doctor")
    report = "tool_call", {"id": "demo__report", "args": {"tests": 200}}

    before_any_command, view, original, long, mcp, _, polled, late = run(
        report,
        openclaw.shell(suite(project, exit_code=3)),
        openclaw.shell("@ID@"),
        openclaw.shell(suite(project, tests=3500, exit_code=4)),
        report,
        ("exec", {"command": f"sleep 1; {suite(project, 250, exit_code=5)}", "background": True}),
        ("process", {"action": "poll", "sessionId": "@PROCESS@", "timeout": 20_000}),
        ("exec", {"command": f"{suite(project, 260)}; sleep 30", "timeoutSeconds": 3}),
    )
    assert "[compact view]" not in before_any_command and "test_case_57" in before_any_command
    assert_is_view(view)
    assert view.endswith("\n\n(Command exited with code 3)")
    assert_is_original(original)
    assert long.startswith("[earlier output was discarded") and "[compact view]" in long
    assert "1 failed, 3499 passed" in long and long.endswith("(Command exited with code 4)")
    assert_is_view(mcp)
    inside, _, outside = mcp.partition("<<<END_EXTERNAL_UNTRUSTED_CONTENT")
    assert inside.startswith("SECURITY NOTICE") and FAILURE in inside
    assert "tinyjuice retrieve" in outside
    assert_is_view(polled, 250)
    assert polled.endswith("Process exited with code 5.")
    assert_is_view(late, 260)
    assert "timed out" in late.partition("tinyjuice retrieve")[2]

    succeed("uninstall", "openclaw")
    assert not list(home.glob(".openclaw/extensions/*/*"))
    assert settings.read_text() == before


def test_by_default_a_long_output_keeps_its_start_and_its_end(run, home, project):
    openclaw.configure(home, project, {})
    assert "--shorter-output" in succeed("install", "openclaw")
    (result,) = run(openclaw.shell(suite(project, tests=3500, exit_code=4)))
    assert "test session starts" in result and "1 failed, 3499 passed" in result
    assert "(Command exited with code 4)" in result


def test_a_script_gets_the_data(run, home, project):
    openclaw.configure(home, project, {"tools": {"codeMode": True}})
    succeed("install", "openclaw", "--shorter-output")
    code = f"const r = await exec({{command: '{suite(project)}'}}); return r"
    (result,) = run(("exec", {"code": code, "title": "run"}))
    assert "[compact view]" not in result and result.count("PASSED") >= 199
