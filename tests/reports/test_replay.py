import json
import os
import shutil
import tracemalloc
from itertools import islice, permutations
from pathlib import Path

import pytest

from tests.reports.books import report, run
from tests.support import cli
from tinyjuice.base import hosts
from tinyjuice.engine import pipeline
from tinyjuice.reports import names, replay
from tinyjuice.reports.transcripts import files
from tinyjuice.view.tokens import estimate

RECORDED = Path(__file__).with_name("transcripts")
CLAUDE, CODEX = RECORDED / "claude-code", RECORDED / "codex"
WORDS = ("amber", "brook", "cedar", "delta", "ember", "fjord", "grove", "heath")
# Nothing in it is noise, so only a reference to an earlier copy can shorten it.
PROSE = "\n".join(" ".join(words) for words in islice(permutations(WORDS), 0, None, 2003))


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(rows, name="made.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def only(path, *ids):
    """A transcript of just these calls of a recorded one."""
    return write(row for row in records(path) if any(f'{id}"' in json.dumps(row) for id in ids))


def toolu(number):
    return f"toolu_{number:024}"


def bash(number, command, output, minute=0, **fields):
    common = {"uuid": f"u{number}", "timestamp": f"2026-01-01T10:{minute:02}:00Z"} | fields
    use = {"type": "tool_use", "id": toolu(number), "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": toolu(number), "content": output}
    return [
        common | {"type": "assistant", "message": {"content": [use]}},
        common | {"type": "user", "message": {"content": [result]}},
    ]


def total(*arguments):
    return report("replay", *arguments)["total"]


def real_hook(host, **payload):
    payload = {"hook_event_name": "PostToolUse", "cwd": os.getcwd()} | payload
    return json.loads(cli("hook", host, stdin=json.dumps(payload)).stdout)


def test_the_hosts_folders_are_found_and_nothing_on_disk_changes(home, project):
    shutil.copytree(CLAUDE, home / ".claude/projects/-home-dev-project")
    shutil.copytree(CODEX, home / "elsewhere/sessions/2026/12/25")
    (home / ".config/tinyjuice").mkdir(parents=True)
    (home / ".config/tinyjuice/policy.toml").write_text("budget = 2000\n")
    (home / "tmp").mkdir()

    def disk():
        return {path: path.is_file() and path.read_bytes() for path in home.parent.rglob("*")}

    before = disk()
    env = os.environ | {"CODEX_HOME": str(home / "elsewhere"), "TMPDIR": str(home / "tmp")}
    found = json.loads(cli("replay", "--format", "json", env=env).stdout)
    assert disk() == before
    assert (found["transcripts"], found["unreadable_lines"], found["skipped_files"]) == (10, 0, {})
    results = {host: sums["results"] for host, sums in found["by_host"].items()}
    assert results == {"claude-code": 13, "codex": 21}
    assert found["total"]["saved"] > 0


@pytest.mark.parametrize(("number", "tool"), [(1, "Bash"), (6, "Grep"), (8, "mcp__shop__orders")])
def test_a_claude_code_result_costs_what_the_real_hook_would_send(number, tool):
    path = only(CLAUDE / "first.jsonl", toolu(number))
    use, result = records(Path(path))[:2]
    inputs, response = use["message"]["content"][0]["input"], result["toolUseResult"]
    reply = real_hook("claude-code", tool_name=tool, tool_input=inputs, tool_response=response)
    sent = reply["hookSpecificOutput"]["updatedToolOutput"]
    text = sent[0]["text"] if isinstance(sent, list) else sent.get("stdout") or sent["content"]
    assert total(write([use, result]))["tokens_after"] == estimate(text)


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("direct", ["call_0"]),
        ("direct", ["call_2"]),  # a failure
        ("direct", ["call_3"]),  # cut
        ("direct", ["call_5"]),  # MCP
        ("direct", ["call_6", "call_7"]),  # polled
        ("mcp", ["call_1"]),  # two blocks
    ],
)
def test_a_codex_result_costs_what_the_real_hook_would_send(name, calls):
    path = only(CODEX / f"{name}.jsonl", *calls)
    if calls == ["call_2"]:  # it was recorded with no cause, and such a failure is left alone
        text = Path(path).read_text().replace("case_15 PASSED", "case_15 FAILED")
        Path(path).write_text(text.replace("30 passed", "1 failed, 29 passed"))
    payloads = [row["payload"] for row in records(Path(path))]
    item = next(payload["item"] for payload in payloads if "item" in payload)
    *earlier, last = (payload["output"] for payload in payloads if "output" in payload)
    if "result" in item:
        given = {"tool_name": "mcp__shop__orders", "tool_response": item["result"]}
    else:
        given = {"tool_name": "Bash", "tool_input": {"command": item["command"][-1]}}
        given["tool_response"] = last.partition("Output:\n")[2]
    sent = real_hook("codex", tool_use_id=calls[0], transcript_path=path, **given)["reason"]
    assert total(path)["tokens_after"] == sum(map(estimate, [*earlier, sent]))


def test_codex_results_that_the_hook_must_leave_alone_save_nothing():
    rows = records(Path(only(CODEX / "direct.jsonl", "call_0")))
    rows[-1]["payload"]["output"] = f"aborted by user\n{PROSE * 9}"
    found = report("replay", write(row for row in rows if row["type"] != "event_msg"))
    assert (found["total"]["saved"], list(found["no_saving_claimed"])) == (0, ["no-exit-code"])
    image = {"content": [{"type": "text", "text": PROSE * 9}, {"type": "image"}]}
    cut = {"content": [{"type": "text", "text": f"{PROSE * 9}…9 chars truncated…"}]}
    for change in (image, cut, {"structuredContent": {"more": 1}}):
        rows = records(Path(only(CODEX / "direct.jsonl", "call_5")))
        rows[1]["payload"]["item"]["result"] |= change
        sums = total(write(rows))
        assert (sums["results"], sums["views"]) == (1, 0)


def test_a_saved_output_is_counted_against_its_preview():
    path = only(CLAUDE / "first.jsonl", toolu(4))
    preview = records(Path(path))[1]["message"]["content"][0]["content"]
    lost = {"output-lost": {"results": 1, "tokens": estimate(preview)}}
    assert report("replay", path)["no_saving_claimed"] == lost
    assert total(path)["saved"] == 0

    shutil.copytree(CLAUDE / "first/tool-results", "made/tool-results")
    assert (total(path)["views"], total(path)["tokens_before"]) == (1, estimate(preview))


def test_a_view_larger_than_the_preview_is_a_loss():
    path = only(CLAUDE / "first.jsonl", toolu(4))
    saved = Path("made/tool-results/bw22y2qsr.txt")
    saved.parent.mkdir(parents=True)
    # Each failure has a cause of its own, so that they cannot be grouped.
    causes = map("".join, islice(permutations(WORDS, 4), 900))
    saved.write_text(
        "".join(f"FAILED tests/test_a.py::test_{one} - {one}Error\n" for one in causes)
    )
    assert total(path)["saved"] < 0
    assert run("replay", path).stdout.startswith("-")


@pytest.mark.parametrize(
    ("path", "call", "flags", "why"),
    [
        (CLAUDE / "first.jsonl", toolu(3), ["--no-failures"], ["failed-command"]),
        (CLAUDE / "edges.jsonl", toolu(4), ["--failures"], ["output-lost"]),
        (CLAUDE / "first.jsonl", toolu(5), [], []),  # Read
        (CODEX / "code-mode.jsonl", "call_0", [], ["script-call"]),
        (CODEX / "direct.jsonl", "call_4", [], []),  # cat
        (CODEX / "direct.jsonl", "call_6", [], []),  # still running
        (CODEX / "mcp.jsonl", "call_0", [], []),  # an MCP error
    ],
)
def test_no_saving_is_claimed_where_the_hook_could_not_act(path, call, flags, why):
    found = report("replay", only(path, call), *flags)
    assert (found["total"]["results"], found["total"]["saved"]) == (1, 0)
    assert found["total"]["tokens_before"] > 300
    assert list(found["no_saving_claimed"]) == why


@pytest.mark.parametrize(
    ("path", "calls", "flags"),
    [
        (CLAUDE / "edges.jsonl", [toolu(1)], []),  # two blocks
    ],
)
def test_a_saving_is_claimed_where_it_could(path, calls, flags):
    sums = total(only(path, *calls), *flags)
    assert sums["views"] == 1 and sums["saved"] > 200


def test_a_codex_output_that_was_cut_is_counted_as_cut():
    path = only(CODEX / "direct.jsonl", "call_3")
    assert total(path)["tokens_before"] == estimate(records(Path(path))[-1]["payload"]["output"])


def test_a_policy_cannot_lower_the_floor_of_the_hook(monkeypatch):
    monkeypatch.setenv("TINYJUICE_MIN_BYTES_TO_COMPRESS", "0")
    monkeypatch.setenv("TINYJUICE_CCR_MIN_TOKENS", "0")
    line = "a.py::test_1 PASSED\n"
    for size, views in ((hosts.HOOK_FLOOR - 1, 0), (hosts.HOOK_FLOOR, 1)):
        assert total(write(bash(1, "pytest", (line * 99)[:size])))["views"] == views


def test_views_a_policy_that_is_off_and_faults_are_told_apart(monkeypatch):
    def why(path):
        return list(report("replay", path)["no_saving_claimed"])

    view = f"{PROSE}\n[compact view] original: tinyjuice retrieve {'1' * 15}"
    assert why(write(bash(1, "make", view))) == ["already-a-view"]
    monkeypatch.setenv("TINYJUICE_PROFILE", "off")
    assert why(write(bash(1, "make", PROSE))) == ["policy-off"]
    monkeypatch.setattr(pipeline, "rehearse", lambda *_: 1 / 0)
    assert why(write(bash(1, "make", PROSE))) == ["fault"]


def test_a_fork_and_a_path_given_twice_count_once():
    alone = total(CLAUDE / "first.jsonl")
    assert total(CLAUDE / "first.jsonl", CLAUDE / "fork.jsonl", CLAUDE / "first.jsonl") == alone
    assert total(CLAUDE / "fork.jsonl")["results"] == 1


@pytest.mark.parametrize(
    ("between", "fields", "views"),
    [
        ([], {}, 1),
        ([{"type": "system", "subtype": "compact_boundary", "uuid": "c"}], {}, 0),
        ([], {"isSidechain": True, "agentId": "a"}, 0),
        ([], {"minute": 45}, 0),
    ],
)
def test_a_repeat_saves_only_while_the_model_has_the_first(between, fields, views):
    rows = [*bash(1, "./story", PROSE), *between, *bash(2, "./story", PROSE, **fields)]
    assert total(write(rows))["views"] == views


def test_a_result_that_an_ageing_recorded_again_counts_once():
    rows = bash(1, "./story", PROSE)
    boundary = {"type": "system", "subtype": "compact_boundary", "uuid": "c"}
    again = [*rows, boundary, *bash(1, "./story", PROSE, uuid="copy")]
    assert total(write(again)) == total(write(rows))


@pytest.mark.parametrize("path", [CLAUDE / "first.jsonl", CODEX / "direct.jsonl"])
def test_a_name_that_the_view_would_have_hidden_is_reported(path):
    sums = total(path)
    assert (sums["names_used"], sums["names_hidden"]) == (1, 1)
    assert sums["tokens_to_retrieve"] > 1000
    assert "test_total_case_31 (pytest)" in run("replay", path).stdout


def test_a_name_is_hidden_only_if_the_model_had_no_other_way_to_it():
    tracker = names.Tracker()
    tracker.hear("please fix from_user")
    tracker.watch("from_user in_view in_later lost_one lost_two too_late", "in_view", "make", 50)
    tracker.hear("in_later")
    uses = tracker.call("from_user in_view in_later lost_one lost_two invented_name")
    assert [(use.name, use.hidden, use.tokens_to_retrieve) for use in uses] == [
        ("in_later", False, 0),
        ("in_view", False, 0),
        ("lost_one", True, 50),
        ("lost_two", True, 0),
    ]
    assert [tracker.call(typed) for typed in ("lost_one", "", "too_late")] == [[], [], []]
    for family in ("first", "second"):
        tracker.watch("in_both", "", family, 9)
    assert tracker.call("in_both") == [names.Use("in_both", "second", True, 9)]


@pytest.mark.parametrize("path", [CLAUDE / "edges.jsonl", CODEX / "direct.jsonl"])
def test_unreadable_lines_are_counted_and_the_rest_is_replayed(path):
    lines = path.read_bytes().splitlines()
    bad = [
        lines[-1][:50],
        b"\xff\xfe\xfd",
        b"[1]",
        b"[" * 100_000,
        b'{"type":"user","uuid":"u","message":7}',
        b'{"type":"response_item","payload":{"type":"function_call"}}',
    ]
    harmless = [b"", b'{"type":"from-a-later-version"}']
    Path("saved.jsonl").write_bytes(
        b"\xef\xbb\xbf" + b"\r\n".join([lines[0], *bad, *harmless, *lines[1:]])
    )
    found = report("replay", "saved.jsonl")
    assert (found["unreadable_lines"], found["total"]) == (6, total(path))
    assert "6 lines could not be read" in run("replay", "saved.jsonl").stdout


def test_a_line_past_the_limit_counts_once(monkeypatch):
    monkeypatch.setattr(files, "_MAX_RECORD_BYTES", 1000)
    found = report("replay", write(bash(1, "make", "x" * 5000) + bash(2, "make", "\ud83d")))
    assert (found["unreadable_lines"], found["total"]["results"]) == (1, 1)


def test_a_history_is_streamed_and_every_byte_is_reported():
    row = {"type": "assistant", "uuid": "u", "message": {"content": "x" * 50_000}}
    path, sizes = Path(write([row] * 200)), []
    tracemalloc.start()
    replay.Replay(files.Reading(sizes.append)).play(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(sizes) == path.stat().st_size > 10 * peak


def test_each_refusal_names_its_cause():
    for arguments, cause in [
        ([], os.path.join(".claude", "projects")),
        (["missing.jsonl"], "cannot read missing.jsonl: "),
        ([write([{"level": "info"}])], "no line of it is a JSON record"),
    ]:
        result = run("replay", *arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr


def test_a_skipped_file_is_named_as_text():
    other = write([{}], "[red]\x9b2J.jsonl")
    assert "[red]\\x9b2J.jsonl: no line" in run("replay", other, CODEX / "mcp.jsonl").stdout
