"""`replay`'s shares of everything sent and of the bill."""

from datetime import UTC, datetime

import pytest

from tests.conversation import support
from tests.conversation.support import edit, read, source
from tests.engine.reads.support import module
from tests.reports.books import report, run
from tests.reports.test_replay import CODEX, records, write
from tinyjuice.reports.transcripts.events import typed_in
from tinyjuice.view.tokens import estimate

SYSTEM = 10_000
TESTS = "".join(f"test_shop.py::test_{n} PASSED\n" for n in range(300)) + "300 passed in 1s\n"
IDLE = support.run("true", "ok")
PAUSE, SUMMARY, AGEING = "an hour passes", "the host summarises", "the user has it aged"


def transcript(*steps, ratio=1.0, ttl="5m", name="made.jsonl"):
    """One request for each step, billed by a provider that counts `ratio` tokens to our one."""
    rows, size, last, now = [], 0, 0, 0
    for number, step in enumerate(steps):
        common = {"uuid": f"u{number}", "timestamp": str(datetime.fromtimestamp(now, UTC))}
        if step == PAUSE:
            now, last = now + 3601, 0
            continue
        if step in (SUMMARY, AGEING):
            rows.append(common | {"type": "system", "subtype": "compact_boundary"})
            opening = {"type": "user", "message": {"content": "Go on."}}
            rows.append(common | opening | ({"isCompactSummary": True} if step == SUMMARY else {}))
            continue
        sent = SYSTEM + round(size * ratio)
        usage = {"cache_read_input_tokens": last, "cache_creation_input_tokens": sent - last}
        usage |= {"cache_creation": {f"ephemeral_{ttl}_input_tokens": sent - last}}
        use, answer = support.turns(step, first=number)
        # Each block of a reply has its own record, and only the last knows the output.
        for content, output in (([{"type": "thinking"}], 1), (use["content"], 20)):
            message = {"id": number * "m" + "1", "content": content}
            message["usage"] = usage | {"output_tokens": output}
            rows.append(common | {"type": "assistant", "message": message})
        rows.append(common | {"type": "user", "message": answer})
        size, last, now = size + tokens_of(step), sent, now + 10
    return write(rows, name)


def tokens_of(step):
    return estimate(f"{typed_in(step[1])}\n{step[2]}")


def usage(*paths):
    return report("replay", *paths)["usage"]


def test_each_text_counts_once_for_every_request_that_carried_it():
    steps = {
        "reads": read("a.py", source("a", 9)),
        "writes": support.write("b.py", source("b", 2)),
        "shell": support.run("make"),
        "MCP: shop": ("mcp__shop__orders", {}, support.log("order")),
        "searches": ("Grep", {"pattern": "a"}, "a.py"),
        "other tools": ("Agent", {"prompt": "Look."}, "Nothing."),
    }
    found = usage(transcript(*steps.values(), IDLE))
    expected = {name: tokens_of(step) * (6 - at) for at, (name, step) in enumerate(steps.items())}
    expected["system prompt and tools"] = 7 * SYSTEM
    assert {name: row["tokens"] for name, row in found["by_source"].items()} == expected
    assert (found["requests"], found["tokens_sent"]) == (7, sum(expected.values()))


def test_another_tokenizers_count_is_learnt():
    steps = [read(f"{n}.py") for n in range(4)]
    reads = usage(transcript(*steps, IDLE, ratio=1.4))["by_source"]["reads"]["tokens"]
    assert reads == pytest.approx(1.4 * tokens_of(steps[0]) * (4 + 3 + 2 + 1), rel=0.02)


@pytest.mark.parametrize(("ttl", "write_price"), [("5m", 1.25), ("1h", 2)])
def test_a_view_saves_one_write_and_then_reads(ttl, write_price):
    tests = support.run("pytest -v", TESTS)
    found = report("replay", transcript(tests, IDLE, IDLE, IDLE, ttl=ttl))
    saved, spent = found["total"]["saved"], found["usage"]
    written = SYSTEM + tokens_of(tests) + 2 * tokens_of(IDLE)
    bill = written * write_price + (spent["tokens_sent"] - written) * 0.1 + 4 * 20 * 5
    assert spent["bill"] == pytest.approx(bill, abs=1)
    assert spent["would_save"]["views"] == {
        "tokens": 3 * saved,
        "percent_of_sent": round(100 * 3 * saved / spent["tokens_sent"], 1),
        "percent_of_bill": round(100 * saved * (write_price + 0.2) / bill, 1),
    }


def test_a_hidden_name_costs_a_request_and_the_result():
    steps = support.run("pytest -v", TESTS), support.run("echo test_151", "ok"), IDLE
    assert usage(transcript(*steps))["would_save"]["views"]["tokens"] < 0


@pytest.mark.parametrize("profile", ["full", "max"])
def test_max_is_shown_beside_the_users_profile_and_pays_for_an_edit(profile, project):
    (project / "big.py").write_text(text := module(120))
    numbered = "\n".join(f"{n}\t{line}" for n, line in enumerate(text.split("\n"), 1))
    big = read(path := str(project / "big.py"), numbered)
    left = usage(transcript(big, IDLE, IDLE), "--profile", profile)["would_save"]
    assert left["views"]["tokens"] == 0 < left["max"]["tokens"]
    edited = usage(transcript(big, edit(path), IDLE), "--profile", profile)["would_save"]
    assert edited["max"]["tokens"] < 0


def test_ageing_is_tried_only_at_a_cold_cache():
    old = [read("a.py"), read("b.py"), IDLE, IDLE]
    assert usage(transcript(*old, IDLE, IDLE))["would_save"]["ageing"]["tokens"] == 0
    found = usage(transcript(*old, PAUSE, IDLE, IDLE))
    cold, saved = found["ageing"]["cold_cache"], found["would_save"]["ageing"]
    assert cold["times"] == 1
    assert 0.9 < cold["tokens_freed"] / (2 * tokens_of(old[0])) < 1
    assert saved["tokens"] == 2 * cold["tokens_freed"]
    assert saved["percent_of_bill"] == round(100 * cold["tokens_freed"] * 1.35 / found["bill"], 1)


@pytest.mark.parametrize(("needs", "costs"), [(edit("a.py"), True), (edit("other.py"), False)])
def test_an_edit_of_an_aged_file_costs_reading_it_again(needs, costs):
    steps = read("a.py"), read("b.py"), IDLE, IDLE, PAUSE, needs, IDLE
    found = usage(transcript(*steps))
    whole = 2 * found["ageing"]["cold_cache"]["tokens_freed"]
    assert (whole - found["would_save"]["ageing"]["tokens"] > SYSTEM + tokens_of(steps[0])) == costs


def test_summaries_that_ageing_could_have_replaced_are_counted():
    path = transcript(read("a.py"), read("b.py"), IDLE, IDLE, SUMMARY, IDLE, SUMMARY)
    found = usage(path)
    assert (found["ageing"]["instead_of_summary"]["times"], found["summaries"]) == (1, 2)
    assert "in place of 1 of 2 summaries" in run("replay", path).stdout


def test_an_ageing_is_not_counted_as_a_summary():
    found = usage(transcript(read("a.py"), read("b.py"), IDLE, IDLE, AGEING, IDLE))
    assert (found["ageing"]["instead_of_summary"]["times"], found["summaries"]) == (0, 0)


def test_a_fork_repeats_requests_which_count_once():
    steps = support.run("pytest -v", TESTS), IDLE, IDLE
    fork = transcript(*steps, IDLE, name="fork.jsonl")
    assert usage(transcript(*steps), fork) == usage(fork)


def test_codex_gives_usage_after_the_results_and_repeats_it():
    rows = records(CODEX / "usage.jsonl")
    found = usage(write([*rows, rows[-1]]))
    assert (found["requests"], found["tokens_sent"]) == (3, 12_000 + 15_000 + 18_000)
    assert found["bill"] == 27_000 * 0.1 + 18_000 + 3 * 40 * 5
    assert found["by_source"]["system prompt and tools"]["tokens"] == 3 * 12_000
    assert "ageing" not in run("replay", CODEX / "usage.jsonl").stdout


def test_the_chart_has_bars_and_says_what_they_are_shares_of():
    path = transcript(support.run("pytest -v", TESTS), ("mcp__[b]\x1b[2J__x", {}, TESTS), IDLE)
    lines = run("replay", path, COLUMNS="80").stdout.splitlines()
    assert any(line.startswith("system prompt and tools") and "█" * 30 in line for line in lines)
    assert any(line.startswith("MCP: [b]\\x1b[2J") for line in lines)
    assert any("of all sent" in line and "of the bill" in line for line in lines)


def test_without_usage_no_share_is_claimed():
    assert usage(CODEX / "direct.jsonl") is None
    assert "record no usage" in run("replay", CODEX / "direct.jsonl").stdout
