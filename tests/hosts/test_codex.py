import json
import re

import pytest

from tests.engine.reads.support import module
from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_reference,
    assert_is_view,
    assert_not_quoted_with_authority,
    break_installation,
    check_project_scope,
    prose,
    succeed,
    suite,
)
from tests.hosts.harness import codex
from tinyjuice.adapters.codex import approval as approvals

CODE_MODE_MODEL = "gpt-6.3-astra"
CONFIG = f"""# My settings
[mcp_servers.my-demo]  # a test log
command = {json.dumps(MCP_SERVER[0])}
args = {json.dumps(MCP_SERVER[1:])}
default_tools_approval_mode = "approve"
startup_timeout_sec = 120
required = true
"""


@pytest.fixture
def run(binary, home, project, host_env):
    def run(*calls, env=(), **options):
        env = host_env | dict(env)
        result = codex.run(binary("codex"), calls, home=home, cwd=project, env=env, **options)
        assert result.returncode == 0, result.stderr
        return result

    return run


def approve(config, hooks=None):
    """Write what Codex writes when its user approves the hook, and return it."""
    ((key, digest),) = approvals.needed(str(hooks or approvals.users_hooks())).items()
    approval = f'\n[hooks.state.{json.dumps(key)}]\ntrusted_hash = "{digest}"\n'
    config.write_text(config.read_text() + approval)
    return approval


def test_a_code_mode_model_from_install_to_uninstall(run, home, project):
    config = home / ".codex/config.toml"
    config.parent.mkdir()
    config.write_text(CONFIG)
    succeed("install", "codex")
    approval = approve(config)
    succeed("doctor")

    result = run(
        codex.shell(suite(project, exit_code=3)),
        codex.shell("@ID@"),
        codex.shell(suite(project, tests=1200)),
        codex.call("report", {"tests": 300}, "mcp__my_demo"),
        codex.call("report", {"tests": 200, "image": True}, "mcp__my_demo"),
        model=CODE_MODE_MODEL,
        sandbox="read-only",
        args=["--strict-config"],
    )

    view, original, past_the_cut, mcp, with_image = codex.tool_results(result)
    assert_is_view(view)
    assert view.startswith("Process exited with code 3\n")
    assert_is_original(original)
    assert_is_view(past_the_cut, 1200)
    assert_is_view(mcp, 300)
    assert_is_original(with_image)
    assert_not_quoted_with_authority(result)
    assert '"name": "exec_command"' in json.dumps(result.requests[0]), "offered outside scripts"

    succeed("uninstall", "codex")
    assert config.read_text() == CONFIG + approval
    assert not (home / ".codex/hooks.json").exists()


def test_references_cross_turns_but_not_a_rewind_or_compaction(run, home, project):
    succeed("install", "codex")
    approve(home / ".codex/config.toml")
    command, text = prose(project)
    call, done = codex.shell(command), codex.DONE
    steps = ["turn", "turn", "revert", "turn", "compact", "turn"]
    result = run(call, done, call, done, call, done, done, call, call, steps=steps)
    first, next_turn, rewound, compacted, last = codex.tool_results(result)
    assert all(whole.endswith(text) for whole in (first, rewound, compacted))
    assert_is_reference(next_turn, text)
    assert_is_reference(last, text)


def test_a_reference_survives_a_resume_as_its_target_does(run, home, project):
    succeed("install", "codex")
    approve(home / ".codex/config.toml")
    command, text = prose(project)
    run(codex.shell(command))
    result = run(codex.shell("true"), codex.shell(command), args=["resume", "--last"])
    earlier, *_, again = (one["output"] for one in result.requests[-1]["input"] if "output" in one)
    assert earlier.endswith(text)
    assert_is_reference(again, text)


def test_a_sub_agent_gets_no_reference_to_its_parents_result(run, home, project):
    succeed("install", "codex")
    approve(home / ".codex/config.toml")
    command, text = prose(project)
    task = {"message": "look", "task_name": "look", "fork_turns": "none"}
    # The two ask the model in either order, and the pause leaves one call for each.
    spawn = codex.call("spawn_agent", task, "collaboration")
    call, wait = codex.shell(f"{command} && sleep 2"), codex.shell("sleep 2")
    result = run(
        codex.shell(command), spawn, call, call, wait, wait, args=["--enable", "multi_agent_v2"]
    )
    in_parent, in_sub_agent = sorted(codex.tool_results(result)[2:4], key=len)
    assert_is_reference(in_parent, text)
    assert in_sub_agent.endswith(text)


def test_a_command_without_the_hooks_cache_variable_can_retrieve(run, home, project):
    succeed("install", "codex")
    approve(home / ".codex/config.toml")
    calls = suite(project), "@ID@", 'echo "[$XDG_CACHE_HOME]"'
    result = run(
        *map(codex.shell, calls),
        env={"XDG_CACHE_HOME": str(home / "moved")},
        settings=['shell_environment_policy.inherit="core"'],
    )
    view, original, variable = codex.tool_results(result)
    assert "[compact view]" in view and variable.endswith("[]\n")
    assert_is_original(original)
    assert (home / "moved/tinyjuice").is_dir()


def test_a_script_gets_the_original(run, home, project):
    succeed("install", "codex", "--keep-code-mode")
    source = f"text((await tools.exec_command({{cmd: '{suite(project)}'}})).output); text('end');"
    args = ["--dangerously-bypass-hook-trust"]
    result = run(codex.script(source), model=CODE_MODE_MODEL, args=args)
    (text,) = codex.tool_results(result)
    assert_is_original(text)
    assert text.endswith("end")
    assert '"name": "exec_command"' not in json.dumps(result.requests[0])


def test_the_hook_runs_only_when_approved_and_fails_open(run, home, project, monkeypatch):
    (home / "real").mkdir()
    (folder := home / "linked").symlink_to("real")
    monkeypatch.setenv("CODEX_HOME", str(folder))
    succeed("install", "codex")

    def received():
        result = run(codex.shell(suite(project)), env={"CODEX_HOME": str(folder)})
        return codex.tool_results(result)[0]

    assert_is_original(received())
    config = folder / "config.toml"
    unapproved = config.read_text()
    approve(config)
    assert_is_view(received())
    break_installation(folder / "hooks.json")
    config.write_text(unapproved)
    approve(config)
    assert_is_original(received())


def test_a_cat_past_the_cut_keeps_what_codex_shows_and_gains_its_range(run, home, project):
    (project / "CANARY.py").write_text(source := module(400).replace("def ", "def CANARY_"))
    succeed("install", "codex")
    approve(home / ".codex/config.toml")

    result = run(codex.shell("cat CANARY.py"))

    [shown] = codex.tool_results(result)
    assert_not_quoted_with_authority(result, "CANARY")
    said = [item for item in result.requests[-1]["input"] if item.get("role") == "developer"]
    first, last = map(int, re.findall(r"\d+", said[-1]["content"][0]["text"]))
    head, tail = re.split("…\\d+ tokens truncated…", shown[shown.index(source[:200]) :])
    assert source.startswith(head) and source.endswith(tail)
    assert first == head.rstrip("\n").count("\n") + 2
    assert last == source.count("\n") - tail.lstrip("\n").count("\n")


def test_a_projects_files_serve_each_kind_of_teammate(run, home, project):
    succeed("install", "codex", "--scope", "project")
    (config := home / ".codex/config.toml").parent.mkdir()
    config.write_text(f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n')
    approve(config, project / ".codex/hooks.json")

    def received(*commands):
        return codex.tool_results(run(*map(codex.shell, commands), model=CODE_MODE_MODEL))

    def install_for_user():
        succeed("install", "codex")
        approve(config)

    check_project_scope(received, home, project, install_for_user, home / ".codex/hooks.json")
