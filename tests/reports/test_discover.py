import json
import random

import pytest

from tests.reports.books import enter, enter_retrieval, report, run
from tests.reports.test_replay import bash
from tinyjuice.base.call import ToolCall
from tinyjuice.engine import pipeline
from tinyjuice.reports import discover
from tinyjuice.storage import ledger, store
from tinyjuice.view import tokens

FALLBACK = "generic/fallback"


def thrice(family, before, after, **fields):
    for number in range(3):
        enter(family, before, after, f"{family}{number}", **fields)


def test_the_three_kinds_come_with_a_next_step_and_the_worst_first():
    thrice("bazel", 900, 900, reason="declined", rule=FALLBACK)
    thrice("make", 2000, 1900, rule="build/make", compressor="log")
    thrice("pytest", 2000, 100, rule="tests/pytest", compressor="log")
    thrice("git diff", 900, 300, rule=FALLBACK, compressor="diff")
    for number in range(3):
        enter_retrieval(100, f"git diff{number}")
    found = report("discover")["findings"]
    assert [(f["kind"], f["family"], f["reducer"], f["tokens"]) for f in found] == [
        ("often-retrieved", "git diff", "diff", 300),
        ("weak-reducer", "make", "build/make", 5700),
        ("missing-rule", "bazel", FALLBACK, 2700),
    ]
    assert "`tinyjuice show git diff2`" in found[0]["next_step"]
    assert "override build/make" in found[1]["next_step"]
    assert "Write a rule" in found[2]["next_step"]
    assert discover.suggestions() == [f"{f['problem']} {f['next_step']}" for f in found]
    assert all(f["next_step"] in run("discover").stdout for f in found)


@pytest.mark.parametrize(
    ("family", "size", "fields"),
    [
        ("cat", 900, {"reason": "file-content-inspection-command"}),
        ("tiny", 150, {"reason": "declined", "rule": FALLBACK}),
        ("make (compound)", 900, {"reason": "declined", "rule": FALLBACK}),
        ("python3", 900, {"reason": "declined", "rule": FALLBACK}),
        ("git diff", 900, {"reason": "not-smaller", "rule": FALLBACK, "kind": "diff"}),
        ("git show", 900, {"compressor": "diff", "rule": FALLBACK}),
        ("rg (compound)", 9000, {"reason": "declined", "rule": FALLBACK}),
        ("other", 900, {"reason": "declined", "rule": FALLBACK}),
        ("mcp__shop__orders", 900, {"reason": "declined"}),
    ],
)
def test_no_rule_is_suggested_where_none_could_help(family, size, fields):
    thrice(family, size, size, **fields)
    assert run("discover").stdout == "Nothing to suggest from 3 results.\n"


def test_one_view_retrieved_many_times_is_not_a_habit():
    thrice("pytest", 2000, 100, rule="tests/pytest")
    for _ in range(5):
        enter_retrieval(100, "pytest0")
    assert discover.suggestions() == []


def test_doctor_hears_only_of_the_last_month():
    thrice("bazel", 900, 900, reason="declined", rule=FALLBACK, days_ago=31)
    assert discover.suggestions() == []
    assert len(report("discover")["findings"]) == 1


def test_a_view_longer_than_the_hosts_preview_is_explained_and_blames_no_reducer():
    thrice("ps", 2000, 900, rule="system/ps", compressor="records")
    enter("ps", 600, 5000, "large", rule="system/ps", compressor="records")
    assert discover.suggestions() == []
    assert "1 view showed more than" in " ".join(run("stats").stdout.split())


def test_one_large_output_is_enough_and_the_most_tokens_left_come_first():
    for _ in range(50):
        enter("eslint", 200, 150, rule=FALLBACK, compressor="log")
    enter("eslint", 4600, 4200, "large", rule=FALLBACK, compressor="log")
    enter("make (compound)", 9000, 9000, reason="declined", rule=FALLBACK)
    enter("pytest", 90_000, 3000, rule="tests/pytest", compressor="log")
    thrice("bazel", 900, 900, reason="declined", rule=FALLBACK)
    found = report("discover")["findings"]
    ranked = [("make (compound)", 9000), ("eslint", 4200), ("bazel", 2700)]
    assert [(f["family"], f["tokens"]) for f in found] == ranked
    assert "`match.outputMatches`" in found[0]["next_step"]
    assert "`tinyjuice show large`" in found[1]["next_step"]


def test_history_counts_on_the_first_day_and_only_once(home, project):
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghij", k=chance.randint(2, 9))) for _ in range(2200)]
    output = "\n".join(" ".join(words[at : at + 10]) for at in range(0, len(words), 10))
    folder = home / ".claude/projects/shop"
    folder.mkdir(parents=True)
    for name in ("first", "fork"):
        rows = bash(1, "acme report", output)
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    [found] = report("discover")["findings"]
    assert (found["family"], found["tokens"]) == ("acme", tokens.estimate(output))
    assert "ledger is empty" not in run("discover").stdout
    assert report("discover", "--no-history")["findings"] == []
    assert (store.entries(), list(ledger.read())) == ([], [])

    pipeline.process(ToolCall("claude-code", output, command="acme report"))
    assert report("discover")["findings"] == [found]
