import json
import re

from tests.hosts.common import (
    assert_is_original,
    assert_is_view,
    assert_not_quoted_with_authority,
    succeed,
    suite,
)
from tests.hosts.harness import chat, vibe


def test_from_install_to_uninstall(binary, home, project):
    retrieval = re.search(r"before it runs `(.*?)`", succeed("install", "vibe"))[1]
    assert "vibe: the hook" in succeed("doctor")
    commands = suite(project, exit_code=3), suite(project, 15_000), suite(project, 150)
    inner = f"tools.file_system.bash({{command: '{commands[2]}'}})"
    script = f"async function main() {{ return (await {inner}).stdout }}"
    calls = [
        vibe.shell(commands[0]),
        vibe.shell("@ID@"),
        vibe.shell(commands[1]),
        ("run_typescript", {"code": script}),
    ]
    config = f"[tools.bash]\nallowlist = {json.dumps([*commands, retrieval])}\n"
    result = vibe.run(binary("vibe"), calls, home=home, cwd=project, config=config)
    assert result.returncode == 0, result.stderr

    view, original, cut, in_script = chat.texts(result, "tool")
    assert_is_view(view)
    assert_not_quoted_with_authority(result)
    assert view.startswith("returncode: 3\n")
    assert_is_original(original.replace("\\n", "\n"))
    assert "1 failed, 14999 passed" in cut and "[compact view]" in cut
    assert "bytes of stdout omitted" in cut
    assert_is_original(in_script.replace("\\n", "\n"), 150)

    succeed("uninstall", "vibe")
    assert not (home / ".vibe/hooks.toml").exists()


def test_a_headless_run_that_may_not_retrieve_gets_no_gap(binary, home, project):
    succeed("install", "vibe")
    config = f"[tools.bash]\nallowlist = {json.dumps([command := suite(project)])}\n"
    result = vibe.run(binary("vibe"), [vibe.shell(command)], home=home, cwd=project, config=config)
    [text] = chat.texts(result, "tool")
    assert_is_original(text.replace("\\n", "\n"))
