import pytest

from tests.reports.books import enter, enter_retrieval, report, run
from tinyjuice.reports import discover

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
    thrice("grep", 2000, 900, rule="search/grep", compressor="search")
    enter("grep", 600, 5000, "large", rule="search/grep", compressor="search")
    assert discover.suggestions() == []
    assert "1 view showed more than" in " ".join(run("stats").stdout.split())
