import json
import shlex
import shutil

import pytest

from tests.hosts.claude_code_support import bash
from tests.hosts.common import (
    succeed,
)
from tests.hosts.harness.claude_code import Call
from tests.hosts.logs import NOTES

SESSION = "11111111-1111-4111-8111-111111111111"


@pytest.fixture
def notes(project):
    """A command whose output no compressor shortens, and that output."""
    (project / "notes").write_text("#!/bin/sh\necho " + shlex.quote(NOTES))
    (project / "notes").chmod(0o755)
    return Call("Bash", {"command": "./notes"}, is_slow=True), NOTES


def test_a_repeat_is_referred_back_only_in_its_own_context(claude, notes):
    call, text = notes
    task = {"description": "look", "prompt": "the errand", "run_in_background": False}
    succeed("install", "claude-code")
    run = claude(call, call, Call("Agent", task), subagents={"the errand": [call]})
    first, second, _ = run.texts
    assert first == text
    assert len(second) < len(text) / 2 and "tinyjuice retrieve" in second
    assert run.subagent_texts == {"the errand": [text]}


def test_compaction_in_the_middle_of_a_turn_forgets(claude, notes):
    call, text = notes
    succeed("install", "claude-code")
    run = claude(call, Call("Bash", {"command": "true"}, fills_context=True), call, call)
    assert run.compactions == 1
    first, _, after_compaction, again = run.texts
    assert first == after_compaction == text
    assert "same as earlier" in again


def test_a_reference_lasts_across_prompts_until_compact_or_clear(claude, notes):
    call, text = notes
    succeed("install", "claude-code")
    run = claude(call, "again", call, "/compact", "again", call, "/clear", "again", call)
    first, next_prompt, *after_resets = run.texts
    assert run.compactions == 1
    assert [first, *after_resets] == [text] * 3
    assert "same as" in next_prompt


def test_a_rewind_loses_only_the_results_after_it(claude, home, notes):
    call, text = notes
    succeed("install", "claude-code")
    claude(bash("true"), "go on", call, args=["--session-id", SESSION])
    [resumed] = claude(call, args=["--resume", SESSION]).texts
    assert "same as" in resumed

    [transcript] = home.glob(f".claude/projects/*/{SESSION}.jsonl")
    lines = transcript.read_text().splitlines()
    first_answer = json.loads(
        next(one for one in lines if '"text":"done"' in one and "uuid" in one)
    )
    rewound = claude(call, args=["--resume", SESSION, "--resume-session-at", first_answer["uuid"]])
    assert text.partition("\n")[0] not in json.dumps(rewound.requests[0])
    assert rewound.texts == [text]


def test_two_of_our_hooks_do_not_take_new_output_for_a_repeat(claude, home, project, notes):
    call, text = notes
    succeed("install", "claude-code")
    shutil.rmtree(home / ".claude/skills")  # the plugin would leave the result to the slower hook
    [hook] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PostToolUse"][0][
        "hooks"
    ]
    slower = {
        "type": "command",
        "command": f"sleep 1; {shlex.join([hook['command'], *hook['args']])}",
    }
    (project / ".claude").mkdir()
    local = {"hooks": {"PostToolUse": [{"hooks": [slower]}]}}
    (project / ".claude/settings.local.json").write_text(json.dumps(local))
    first, second = claude(call, call).texts
    assert first == text and "same as" in second
    assert json.loads(succeed("stats", "--format", "json"))["total"]["results"] == 4


def test_no_reference_to_text_that_the_host_only_previewed(claude, project, notes):
    call, text = notes
    (project / "long.txt").write_text("filler\n" * 6000 + text)
    succeed("install", "claude-code")
    preview, whole = claude(bash("cat long.txt"), call).texts
    assert "Output too large" in preview and text not in preview
    assert whole == text
