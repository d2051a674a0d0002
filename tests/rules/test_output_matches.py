"""Rules that know a program by its output."""

import pytest

from tests.rules.helpers import ALL, LINES, OUTPUT, problems, save, with_line
from tests.support import cli_here, hook
from tinyjuice import rules
from tinyjuice.rules import layers, matcher, patterns

MARKS = {"outputMatches": [r"^step 1 of", r"^step \d+ of the long job"]}
SKIPS = {"filters": {"skipGroups": {"steps": [r"^step \d+ "]}}, "summarize": ALL}
FILLER = [f"{word} {n}" for n in range(40) for word in ("alpha", "beta is")]


def rule_for(command, output=OUTPUT, **fields):
    return hook(output, command, **fields).rule_id


@pytest.mark.parametrize(
    "command",
    [
        "make seed",
        "npm run build",
        "sh scripts/seed.sh",
        "./scripts/seed.sh && echo OK",
        "for n in 1 2; do ./seed.sh $n; done",
        "docker compose exec db seed 2>&1 | grep -v DEBUG | tail -99",
    ],
)
def test_it_applies_however_the_program_is_started(user, command):
    save(user, match=MARKS, **SKIPS)
    result = hook(OUTPUT + "seeded\n", command, exit_code=0)
    assert (result.rule_id, result.gaps) == ("local/acme", ((1, 60),))


def test_it_outscores_every_built_in_rule():
    own = layers.IndexedRule(layers.Folder(layers.USER, ""), "own", 0, {"outputMatches": ["x"]})
    assert matcher.score(own) > max(map(matcher.score, layers.built_in().values()))


@pytest.mark.parametrize(
    ("lines", "applies"),
    [
        ([*FILLER[:49], "seeded", *FILLER], True),
        ([*FILLER, "\x1b[32mseeded\x1b[0m \r", *FILLER[:49]], True),
        ([*FILLER[:50], "seeded", *FILLER[:50]], False),
        (FILLER, False),
    ],
)
def test_every_pattern_must_match_near_an_end(user, lines, applies):
    save(user, match={"outputMatches": ["^alpha", "^seeded$"]})
    assert (rule_for("make", "\n".join(lines) + "\n") == "local/acme") is applies


@pytest.mark.parametrize(
    "call",
    [
        {"command": "cat notes.txt"},
        {"command": "tail -99 seed.log"},
        {"command": "ssh db cat /var/log/seed.log"},
        {"command": "grep -rh step logs"},
        {"command": "make seed | grep step"},
        {"command": "git show"},
        {"command": None, "tool": "read", "path": "seed.log"},
        {"command": None, "tool": "mcp__files__fetch"},
    ],
)
def test_it_never_applies_to_a_read(user, call):
    save(user, match=MARKS, **SKIPS)
    assert rule_for(**call) != "local/acme"


def test_its_other_clauses_must_hold_for_some_part_of_the_command(user):
    save(user, match=MARKS | {"argv0": ["seed.sh"]})
    assert rule_for("make db && sh scripts/seed.sh") == "local/acme"
    assert rule_for("make db") != "local/acme"
    assert "if its output matches, local/acme" in rules.describe("./seed.sh", None)
    assert "local/acme" not in rules.describe("make db", None)


def test_a_projects_rule_needs_trust_for_its_full_effect(local):
    save(local, match=MARKS, **SKIPS)
    output = with_line("step 0 error: the disk is full") + "done\n"
    untrusted = hook(output, "make", exit_code=0).text
    assert "disk is full" in untrusted and " steps " not in untrusted
    cli_here("trust")
    assert " steps " in hook(output, "make", exit_code=0).text


def test_a_runaway_pattern_is_named_and_leaves_the_next_rule_its_turn(user, monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    save(user, "slow", match={"outputMatches": ["^(a|aa)+$"]}, priority=1)
    save(user, match=MARKS)
    assert rule_for("make", "\n".join(["a" * 99 + "!", *LINES])) == "local/acme"
    assert "match.outputMatches[0]: runs past" in problems()[0]


@pytest.mark.parametrize("value", [[], [""], ["("], "seeded"])
def test_a_clause_that_would_match_anything_or_nothing_is_an_error(user, value):
    save(user, match={"outputMatches": value})
    assert "match.outputMatches" in problems()[0]
    assert "local/acme" not in rules.ids(None)
