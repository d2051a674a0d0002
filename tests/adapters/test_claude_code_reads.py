"""The hooks of `--reads`, their installation, and `replay --profile max`."""

import json
import random
import re

import pytest

from tests.engine.reads.support import module, use_max
from tests.reports.test_replay import write
from tests.reports.test_replay_claude_code import used
from tests.support import cli
from tinyjuice.adapters.claude_code import hook as claude_code
from tinyjuice.adapters.claude_code.file_reads import NOTE_HEADING
from tinyjuice.adapters.command import Flags
from tinyjuice.base.hosts import HOSTS

SOURCE = module(40)
FLAGS = Flags(("--repeats", "--reads"))


class Session:
    def __init__(self, path):
        self.path, self.calls = path, 0
        path.write_text(SOURCE)

    def send(self, event, **fields):
        self.calls += 1
        payload = {"session_id": "s", "prompt_id": "p", "tool_use_id": f"call-{self.calls}"}
        reply = claude_code.answer(payload | {"hook_event_name": event} | fields, FLAGS)
        return reply and reply["hookSpecificOutput"]

    def read(self, offset=None, limit=None, response=None, **fields):
        lines = self.path.read_text().split("\n")
        content = "\n".join(lines[(offset or 1) - 1 :][:limit])
        file = {"filePath": str(self.path), "content": content, "startLine": offset or 1}
        return self.send(
            "PostToolUse",
            tool_name="Read",
            tool_input={"file_path": str(self.path), "offset": offset, "limit": limit},
            tool_response=response or {"type": "text", "file": file | {"totalLines": len(lines)}},
            **fields,
        )

    def write(self, **fields):
        inputs = {"file_path": str(self.path)}
        return self.send("PreToolUse", tool_name="Write", tool_input=inputs, **fields)


@pytest.fixture
def session(project):
    use_max()
    return Session(project / "a.py")


def test_without_the_profile_the_hooks_change_nothing(project):
    session = Session(project / "a.py")
    assert [session.read(), session.read(), session.write()] == [None] * 3


def test_without_the_flag_a_read_ends_in_the_entry_point():
    payload = json.dumps({"tool_name": "Read", "tool_response": SOURCE}).encode()
    assert HOSTS["claude-code"].needs_no_work(payload, ["--repeats"])
    assert not HOSTS["claude-code"].needs_no_work(payload, ["--reads"])


def test_a_range_is_never_outlined(session):
    assert session.read(limit=2000) is None


def test_ranges_that_show_the_rest_lift_the_guard(session):
    assert session.read() and session.read(7, 200) is None and session.read(207, 400) is None
    assert session.write() is None


def test_the_guard_outlasts_a_compaction_and_belongs_to_one_agent(session):
    session.read()
    session.send("PreCompact")
    assert session.write(agent_id="other") is None
    assert session.write()["permissionDecision"] == "deny"
    assert session.read() is None


def test_after_a_compaction_a_file_is_outlined_again(session):
    assert session.read() and session.read() is None
    session.send("PreCompact")
    assert "main parts" in session.read()["updatedToolOutput"]["file"]["content"]


def test_a_second_hook_on_one_call_does_not_take_the_file_for_seen(session):
    assert session.read(tool_use_id="same") and session.read(tool_use_id="same") is None
    assert session.write()["permissionDecision"] == "deny"


def test_a_host_that_says_unchanged_after_an_outline_gives_the_file(session):
    unchanged = {"type": "file_unchanged", "file": {"filePath": str(session.path)}}
    session.read()
    assert session.read(response=unchanged)["updatedToolOutput"]["file"]["content"] == SOURCE
    assert session.read(response=unchanged) is None


@pytest.mark.parametrize("seed", range(25))
def test_the_window_and_the_lines_said_to_be_known_make_the_file(session, seed):
    chance, old = random.Random(seed), module(20).split("\n")
    session.path.write_text("\n".join(old))
    session.read()
    new = old.copy()
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(60, len(new) - 30)
        new[at : at + chance.choice([0, 1, 11])] = chance.choice([[], ["x = 1"], new[at - 11 : at]])
    session.path.write_text("\n".join(new))
    reply = session.read()
    file = reply["updatedToolOutput"]["file"]
    shown, note = file["content"].split(f"\n{NOTE_HEADING}\n")
    start, stop = file["startLine"] - 1, file["startLine"] + shown.count("\n")
    assert shown.split("\n") == new[start:stop] and "additionalContext" not in reply
    said = re.findall(r"Lines (\d+)-(\d+)", note)
    left_out = [(int(first) - 1, int(last)) for first, last in said]
    assert left_out == [(a, b) for a, b in [(0, start), (stop, len(new))] if a < b]
    assert all("\n".join(new[a:b]) in "\n".join(old) for a, b in left_out)


def test_install_keeps_the_choice_and_doctor_wants_both_halves(home):
    def events():
        return set(json.loads((home / ".claude/settings.json").read_text())["hooks"])

    use_max()
    cli("install", "claude-code")
    assert "PreToolUse" not in events() and "claude-code --reads" in cli("doctor").stdout
    cli("install", "claude-code", "--reads")
    cli("install", "claude-code")
    assert "PreToolUse" in events() and "claude-code --reads" not in cli("doctor").stdout
    cli("install", "claude-code", "--no-reads")
    assert "PreToolUse" not in events()


def test_replay_says_what_the_outlines_would_have_cost():
    def read(number, name, source):
        text = "\n".join(f"{n:6}→{line}" for n, line in enumerate(source.split("\n"), 1))
        return used(number, "Read", {"file_path": f"/home/dev/{name}"}, text)

    path = write(
        read(1, "edited.py", SOURCE)
        + read(2, "searched.py", SOURCE.replace("check_limit", "verify_cap"))
        + read(3, "unused.py", SOURCE.replace("check_limit", "test_bound"))
        + used(4, "Grep", {"pattern": "verify_cap_7"}, "none")
        + used(5, "Edit", {"file_path": "/home/dev/edited.py"}, "done")
    )
    plain, found = (
        json.loads(cli("replay", path, "--format", "json", *flags).stdout)
        for flags in ([], ["--profile", "max"])
    )
    assert plain["total"]["views"] == 0 and "outlines" not in plain
    total, outlines = found["total"], found["outlines"]
    assert [outlines[key] for key in ("files", "edited", "held_a_name", "needed")] == [3, 1, 1, 2]
    assert outlines["saved_if_all_are_read_again"] == -total["tokens_after"]
    left = total["saved"] - total["tokens_before"] * 2 / 3
    assert outlines["saved_if_needed_are_read_again"] == pytest.approx(left, abs=100)
    assert "3 files would have been outlined" in cli("replay", path, "--profile", "max").stdout
