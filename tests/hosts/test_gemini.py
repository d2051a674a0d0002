import json

import pytest

from tests.adapters.support import varied_errors
from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_view,
    assert_not_quoted_with_authority,
    break_installation,
    check_project_scope,
    footer_command,
    succeed,
    suite,
)
from tests.hosts.harness import gemini
from tests.support import TINYJUICE

SERVERS = {"mcpServers": {"demo": {"command": MCP_SERVER[0], "args": MCP_SERVER[1:]}}}
SETTINGS = f"// My settings\n{json.dumps(gemini.SETTINGS | SERVERS, indent=2)}\n"


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "elsewhere"))
    path = home / "elsewhere/.gemini/settings.json"
    path.parent.mkdir(parents=True)
    path.write_text(SETTINGS)
    succeed("install", "gemini")
    return path


@pytest.fixture
def run(binary, home, project, host_env, settings):
    def run(*calls, **options):
        env = host_env | {"GEMINI_CLI_HOME": str(settings.parents[1])}
        result = gemini.run(binary("gemini"), calls, home=home, cwd=project, env=env, **options)
        assert result.returncode == 0, result.stderr
        assert_not_quoted_with_authority(result)
        return [response.get("output") or response for response in gemini.tool_results(result)]

    return run


def test_from_install_to_uninstall(run, settings, project):
    view, original, past_the_cut, mcp = run(
        gemini.shell(suite(project, exit_code=3)),
        gemini.shell("@ID@"),
        gemini.shell(suite(project, tests=1500)),
        gemini.call("mcp_demo_report", {"tests": 300}),
    )
    assert_is_view(view)
    assert view.startswith("<untrusted_context>\nOutput: ") and "\nExit Code: 3\n" in view
    assert_is_original(original)
    assert_is_view(past_the_cut, 1500)
    assert_is_view(mcp, 300)
    assert "\n</untrusted_context>\n[compact view]" in mcp

    succeed("uninstall", "gemini")
    assert settings.read_text() == SETTINGS
    assert not settings.with_name("policies").exists()


@pytest.mark.parametrize("is_on_path", [False, True])
def test_a_headless_run_may_retrieve_and_nothing_more(run, home, project, is_on_path):
    if is_on_path:
        (home.parent / "tools/tinyjuice").symlink_to(TINYJUICE)
    command = suite(project)
    calls = command, "@ID@", "@ID@ && touch made", "@ID@ > made", "@ID@ $(touch made)"
    allowed = ["--allowed-tools", f"run_shell_command({command})"]
    view, original, *_ = run(*map(gemini.shell, calls), args=allowed)
    assert_is_view(view)
    assert (": tinyjuice retrieve" in view) is is_on_path
    assert_is_original(original)
    assert not (project / "made").exists()


def test_a_sub_agent_without_read_file_gets_its_output(run, settings, project):
    (agents := settings.with_name("agents")).mkdir()
    about = "name: runner\ndescription: runs\ntools: [run_shell_command]"
    (agents / "runner.md").write_text(f"---\n{about}\n---\nRun it.\n")
    call = gemini.shell(suite(project))
    start = gemini.call("invoke_agent", {"agent_name": "runner", "prompt": "go"})
    in_sub_agent, _, in_parent = run(
        start, call, gemini.call("complete_task", {"result": "ok"}), call
    )
    assert_is_original(in_sub_agent)
    assert_is_view(in_parent)


@pytest.mark.parametrize("is_flag", [False, True])
def test_a_policy_that_denies_read_file_costs_no_output(run, settings, project, is_flag):
    policy = project / "deny.toml" if is_flag else settings.parent / "policies/deny.toml"
    policy.write_text('[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 500\n')
    args = ["--yolo", "--policy", str(policy)] if is_flag else ["--yolo"]
    assert_is_original(*run(gemini.shell(suite(project)), args=args))


def test_a_missing_tinyjuice_leaves_the_output(run, settings, project):
    break_installation(settings)
    assert_is_original(*run(gemini.shell(suite(project))))


def test_a_projects_file_serves_each_kind_of_teammate(run, settings, home, project):
    succeed("uninstall", "gemini")
    succeed("install", "gemini", "--scope", "project")

    def received(*commands):
        return run(*map(gemini.shell, commands))

    check_project_scope(received, home, project, lambda: succeed("install", "gemini"), settings)


def test_an_old_view_keeps_its_token_when_gemini_collapses_it(binary, home, project, host_env):
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(gemini.SETTINGS))
    succeed("install", "gemini")
    (project / "log").write_text(varied_errors())
    (project / "check").write_text("cat log; exit 1")
    reads = (gemini.shell(f"tail -c {39_000 - n} log") for n in range(8))
    calls = [gemini.shell("sh check"), *reads]
    result = gemini.run(binary("gemini"), calls, home=home, cwd=project, env=host_env)
    parts = (part for turn in result.requests[-1]["contents"] for part in turn["parts"])
    old = next(one["functionResponse"] for one in parts if "functionResponse" in one)
    kept = old["response"]["output"]
    assert "collapsed from previous turn" in kept
    assert succeed("retrieve", footer_command(kept).split()[-1]) == varied_errors().rstrip()
