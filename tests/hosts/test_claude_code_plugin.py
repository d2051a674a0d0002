"""The plugin in the real Claude Code. The other files run with it too, as `install` sets it up."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.hosts.claude_code_support import RETRIEVE, bash, configure
from tests.hosts.common import assert_is_original, assert_is_view, footer_command, succeed, suite
from tests.hosts.harness.claude_code import Call
from tests.support import TINYJUICE

REPOSITORY = Path(__file__).parents[2]
ON_PATH = {"PATH": f"{Path(TINYJUICE).parent}:{os.defpath}"}


def totals():
    total = json.loads(succeed("stats", "--format", "json"))["total"]
    return total["results"], total["views"]


def after_footer(earlier, rest):
    return Call("Bash", lambda texts: {"command": footer_command(texts[earlier]) + rest})


def notices(run):
    return [event["text"] for event in run.printed if event.get("subtype") == "ui_log"]


@pytest.mark.parametrize("has_plugin", [True, False], ids=["plugin", "hooks alone"])
def test_each_result_is_worked_on_once_and_other_hooks_still_run(claude, home, project, has_plugin):
    theirs = {"hooks": [{"type": "command", "command": "echo ran >>their-hook"}]}
    configure(home, hooks={"PostToolUse": [theirs]})
    succeed("install", "claude-code")
    succeed("install", "claude-code", "--scope", "project")
    if not has_plugin:
        shutil.rmtree(home / ".claude/skills")
    warm = bash("pgrep -fc -P $CLAUDE_PID 'hook claude-code .*--line[s]' || true")
    parallel = Call("Bash", {"command": suite(project, 210)}, is_parallel=True)

    run = claude(
        bash(suite(project)),
        parallel,
        bash(suite(project, 220, 3)),
        warm,
        "/compact tinyjuice",
        env=ON_PATH,
    )

    for text, tests in zip(run.texts, (200, 210, 220), strict=False):
        assert_is_view(text, tests)
    assert totals() == (3, 3)
    assert run.texts[-1] == str(int(has_plugin))
    assert (project / "their-hook").read_text() == "ran\n" * 3
    assert run.compactions == 0 and "Nothing was aged" in json.dumps(run.printed)


def test_from_a_marketplace_with_no_hook_and_no_rule(claude, binary, home, project):
    def plugin_command(*words):
        env = {
            "HOME": str(home),
            "PATH": os.defpath,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        argv = [binary("claude"), "plugin", *words]
        done = subprocess.run(argv, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    plugin_command("validate", REPOSITORY)
    plugin_command("validate", REPOSITORY / "tinyjuice/adapters/claude_code/plugin")
    plugin_command("marketplace", "add", REPOSITORY)
    plugin_command("install", "tinyjuice@tinyjuice")
    passing, failing = suite(project), suite(project, 3000, 3)
    allow = [f"Bash({passing})", f"Bash({failing})"]

    without = claude(bash(passing), "again", "/compact tinyjuice", allow=allow)
    assert_is_original(without.texts[0])
    assert len(notices(without)) == 1 and "uv tool install" in notices(without)[0]
    assert without.compactions == 0

    view, original, part, chained, redirected, failed = claude(
        bash(passing),
        RETRIEVE,
        after_footer(0, " --grep 'case_1[0-1] ' -C 0"),
        after_footer(0, " && touch made"),
        after_footer(0, " >made"),
        bash(failing),
        allow=allow,
        env=ON_PATH,
    ).results
    assert_is_view(view.text)
    assert_is_original(original.text)
    assert part.text.count("PASSED") == 2
    assert chained.is_error and redirected.is_error and not (project / "made").exists()
    assert_is_view(failed.text, 3000)
    doctor = succeed("doctor", env=os.environ | ON_PATH)
    assert "works" in doctor and "install claude-code" not in doctor

    succeed("install", "claude-code")
    before = totals()
    assert_is_view(claude(bash(suite(project, 230)), env=ON_PATH).texts[0], 230)
    assert totals() == (before[0] + 1, before[1] + 1)


def test_a_users_hook_that_cannot_run_gives_way_to_the_tinyjuice_on_path(claude, home, project):
    succeed("install", "claude-code", "--scope", "project")
    succeed("install", "claude-code")
    settings = home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace(str(Path(TINYJUICE).parent), "/gone"))
    for _ in ("with the plugin", "without it"):
        view, original = claude(bash(suite(project)), RETRIEVE, env=ON_PATH).texts
        assert_is_view(view)
        assert_is_original(original)
        shutil.rmtree(home / ".claude/skills", ignore_errors=True)


def test_another_hooks_redaction_is_not_undone(claude, home, project):
    output = {"stdout": "redacted", "stderr": "", "interrupted": False}
    reply = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}
    redacts = {"type": "command", "command": f"echo '{json.dumps(reply)}'"}
    configure(home, hooks={"PostToolUse": [{"hooks": [redacts]}]})
    succeed("install", "claude-code")
    assert claude(bash(suite(project))).texts == ["redacted"]
