import json

import pytest

from tests.hosts.common import (
    MCP_SERVER,
    assert_is_original,
    assert_is_reference,
    assert_is_view,
    prose,
    succeed,
    suite,
)
from tests.hosts.harness import kilo
from tests.hosts.harness.opencode import each_result, shell


@pytest.fixture
def run(binary, home, project, host_env):
    def run(*calls, bash):
        server = {"type": "local", "command": MCP_SERVER, "timeout": 120_000}
        config = {"mcp": {"demo": server}, "permission": {"bash": bash, "demo_report": "allow"}}
        (home / ".config/kilo/kilo.json").write_text(json.dumps(config))
        result = kilo.run(binary("kilo"), calls, home=home, cwd=project, env=host_env)
        assert result.returncode == 0, result.stderr
        return each_result(result)

    succeed("install", "kilo")
    return run


def test_from_install_to_uninstall(run, home, project):
    assert "kilo: the hook" in succeed("doctor")
    command, text = prose(project)
    view, original, saved, mcp, first, again, _, compacted = run(
        shell(suite(project, exit_code=3)),
        shell("@ID@"),
        shell(suite(project, tests=5000)),
        ("demo_report", {"tests": 300}),
        shell(command),
        shell(command),
        (*shell("pwd"), 199_000),
        shell(command),
        # The project's own scripts. Nothing here allows a retrieval.
        bash={"./*": "allow"},
    )
    assert_is_view(view)
    assert_is_original(original)
    assert_is_view(saved, 5000)
    assert_is_view(mcp, 300)
    assert first == compacted == text
    assert_is_reference(again, text)
    assert "kilo" in succeed("stats", "--format", "json")

    succeed("uninstall", "kilo")
    assert not list(home.glob(".config/kilo/plugins/*"))


def test_the_users_refusal_overrides_our_rule_and_leaves_no_gap(run, project):
    (result,) = run(shell(suite(project)), bash={"*": "deny", "./*": "allow"})
    assert "[compact view]" not in result
    assert all(f"test_case_{n}" in result for n in (0, 57, 199))
