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
from tests.hosts.harness import opencode
from tests.support import TINYJUICE


@pytest.fixture
def run(binary, home, project, host_env):
    def run(*calls, steps=(), **env):
        options = {"home": home, "cwd": project, "env": host_env | env, "steps": steps}
        result = opencode.run(binary("opencode"), calls, **options)
        assert result.returncode == 0, result.stderr
        return opencode.each_result(result)

    return run


def test_from_install_to_uninstall(run, home, project, monkeypatch):
    server = {"type": "local", "command": MCP_SERVER, "timeout": 120_000}
    (project / "opencode.json").write_text(json.dumps({"mcp": {"demo": server}}))
    (home.parent / "tools/tinyjuice").symlink_to(TINYJUICE)
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", folder := str(home / "elsewhere"))
    succeed("install", "opencode")

    view, original, saved_to_a_file, mcp = run(
        opencode.shell(suite(project, exit_code=3)),
        opencode.shell("@ID@"),
        opencode.shell(suite(project, tests=5000)),
        ("demo_report", {"tests": 300}),
        OPENCODE_CONFIG_DIR=folder,
    )
    assert_is_view(view)
    assert ": tinyjuice retrieve" in view
    assert_is_original(original)
    assert_is_view(saved_to_a_file, 5000)
    assert_is_view(mcp, 300)

    succeed("uninstall", "opencode")
    assert not (home / "elsewhere/plugins").exists()


def test_references_end_at_a_sub_agent_and_at_compaction(run, project):
    succeed("install", "opencode")
    command, text = prose(project)
    call = opencode.shell(command)
    task = "task", {"description": "look", "prompt": "look", "subagent_type": "general"}
    fills_the_context = *opencode.shell("true"), 199_000

    first, again, _, in_sub_agent, _, back, _, compacted, last = run(
        call, call, task, call, "seen", call, fills_the_context, call, call
    )
    assert first == in_sub_agent == compacted == text
    for reference in (again, back, last):
        assert_is_reference(reference, text)


def test_references_cross_prompts_but_not_an_undo_or_pruning(run, project):
    (project / "opencode.json").write_text(json.dumps({"compaction": {"prune": True}}))
    (project / "long.txt").write_text(f"{'word ' * 200}\n" * 45)
    succeed("install", "opencode")
    command, text = prose(project)
    call, fill = opencode.shell(command), [opencode.shell("cat long.txt")] * 6
    # Pruning spares the last two prompts, and the newest 40,000 tokens before them.
    turns = [[call], [call, *fill], [call], [], [call]]
    calls = [step for turn in turns for step in (*turn, "done")]
    results = run(*calls, steps=["turn", "undo", "turn", "turn", "turn", "turn"])
    first, after_undo, next_prompt, after_pruning = (
        result for step, result in zip(calls, results, strict=False) if step is call
    )
    assert first == after_undo == after_pruning == text
    assert_is_reference(next_prompt, text)


def test_no_gap_for_an_agent_without_bash_nor_for_a_script(run, project):
    server = {"type": "local", "command": MCP_SERVER, "timeout": 120_000}
    config = {"mcp": {"demo": server}, "permission": {"bash": {"*": "deny", "./suite*": "allow"}}}
    (project / "opencode.json").write_text(json.dumps(config))
    succeed("install", "opencode")
    (result,) = run(opencode.shell(suite(project)))
    assert "[compact view]" not in result
    assert all(f"test_case_{n}" in result for n in (0, 57, 199))

    (project / "opencode.json").write_text(json.dumps({"mcp": {"demo": server}}))
    script = "execute", {"code": "return await tools.demo.report({tests: 200})"}
    assert_is_original(*run(script, OPENCODE_EXPERIMENTAL_CODE_MODE="1"))


def test_a_missing_tinyjuice_leaves_the_output(run, home, project):
    succeed("install", "opencode")
    break_installation(home / ".config/opencode/plugins/tinyjuice.js")
    assert_is_original(*run(opencode.shell(suite(project))))


def test_a_projects_plugin_serves_each_kind_of_teammate(run, home, project):
    succeed("install", "opencode", "--scope", "project")

    def received(*commands):
        return run(*map(opencode.shell, commands))

    users = home / ".config/opencode/plugins/tinyjuice.js"
    check_project_scope(received, home, project, lambda: succeed("install", "opencode"), users)
