import json
import random

import pytest

from tests.rules.helpers import ALL, LINES, OUTPUT, acme, save, with_line
from tests.support import hook
from tinyjuice import rules
from tinyjuice.rules import interpreter, layers
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import OTHER, HideReason, Label
from tinyjuice.view.ranking import Rank

ERROR = "error: the disk is full"


def shown(result):
    return [line for line in result.body.split("\n") if line in LINES]


def test_the_default_window_is_six_and_six(user):
    save(user)
    result = acme()
    assert shown(result) == LINES[:6] + LINES[-6:]
    assert (result.gaps, result.rule_id) == (((7, 54),), "local/acme")


@pytest.mark.parametrize(
    ("failure", "exit_code", "head", "tail"),
    [
        ({"preserveOnFailure": True}, 0, 2, 0),
        ({"preserveOnFailure": True}, 1, 6, 12),
        ({"preserveOnFailure": True, "head": 0, "tail": 3}, 2, 0, 3),
        ({"preserveOnFailure": True, "head": 1.0, "tail": 3.0}, 1, 1, 3),
        ({"head": 9}, 1, 2, 0),
    ],
)
def test_windows(user, failure, exit_code, head, tail):
    save(user, summarize={"head": 2, "tail": 0}, failure=failure)
    assert shown(acme(exit_code=exit_code)) == LINES[:head] + LINES[60 - tail :]


@pytest.mark.parametrize("line", [ERROR, "3 passed, 1 failed"])
@pytest.mark.parametrize("fields", [{}, {"filters": {"keepPatterns": ["step 1 "]}}])
def test_failures_and_totals_survive(user, line, fields):
    save(user, **fields)
    result = acme(with_line(line))
    assert result.lossy and line in result.body


@pytest.mark.parametrize("layer", ["user", "local"])
@pytest.mark.parametrize(
    ("report", "place"),
    [
        ("error[E0308]: mismatched types\n  --> src/money.rs:10:29\n   |", "src/money.rs:10:29"),
        (
            'Traceback (most recent call last):\n  File "/app/importer.py", line 7, in load\n'
            "    return rows[0]\nIndexError: list index out of range",
            'importer.py", line 7',
        ),
    ],
)
def test_a_failures_place_survives_a_window(request, layer, report, place):
    save(request.getfixturevalue(layer), summarize={"head": 1, "tail": 1})
    result = acme(with_line(report), exit_code=1)
    assert result.compressor == "rule" and result.body.count(place) == 1


def test_skip_then_keep(user):
    save(user, filters={"skipPatterns": ["step 10 "], "keepPatterns": [r"step \d0 "]})
    assert shown(acme()) == LINES[19::10]


def test_keep_patterns_that_find_nothing_keep_all(user):
    save(user, filters={"keepPatterns": ["absent"]})
    assert len(shown(acme())) == 12


def test_counters_are_shown_with_a_cut(user):
    counters = [{"name": "entry", "pattern": "^STEP", "flags": "i"}, {"name": "x", "pattern": "%"}]
    save(user, counters=counters, filters={"keepPatterns": [r"step [12]\d "]})
    assert acme().body.endswith("[lines counted: 20 entries]")
    save(user, counters=counters, filters={"keepPatterns": [r"p [12]\d "]}, counterSource="preKeep")
    assert acme().body.endswith("[lines counted: 60 entries]")


@pytest.mark.parametrize(
    "fields",
    [
        {"matchOutput": [{"pattern": r"share\nstep 2 ", "message": "all is well"}]},
        {"filters": {"skipPatterns": ["."]}, "onEmpty": "all is well"},
    ],
)
def test_messages_never_speak_over_a_failure(user, fields):
    save(user, **fields)
    result = acme()
    assert result.body.endswith("\nall is well") and result.gaps == ((1, 60),)
    assert "all is well" not in acme(exit_code=1).text
    assert "all is well" not in acme(with_line(ERROR)).text


def test_transforms(user):
    transforms = {"dedupeAdjacent": True, "trimEmptyEdges": True, "squeezeSpaces": True}
    save(user, transforms=transforms, summarize={"head": 50, "tail": 50})
    body = acme("\n\nNAME      STATE\n" + "\x1b[32mstill waiting\x1b[0m\r\n" * 99 + "\n").body
    first, second, gap = body.split("\n")
    assert (first, second) == ("NAME\tSTATE", "still waiting") and "98 repeats" in gap


def test_pretty_json_is_filtered_and_keeps_spellings(user):
    save(user, transforms={"prettyPrintJson": True}, filters={"keepPatterns": ['^  "id"']})
    text = '{"id":18446744073709551617,"id":1.10,"rest":' + json.dumps(LINES) + "}"
    assert '  "id": 18446744073709551617,\n  "id": 1.10,' in acme(text).body


def test_pretty_json_is_laid_out_as_usual():
    value = {"a": [1, {}, [], {"b": 'x, "y": [z]'}], "c": None}
    assert interpreter.indented_json(json.dumps(value)) == json.dumps(value, indent=2).split("\n")
    assert interpreter.indented_json('{"cut": [1,') is None


def test_the_example_of_tokenjuices_manual(user):
    save(
        user,
        id="git/status",
        match={"argv0": ["git"], "gitSubcommands": ["status"]},
        transforms=dict.fromkeys(
            ["stripAnsi", "prettyPrintJson", "dedupeAdjacent", "trimEmptyEdges"], True
        ),
        failure={"preserveOnFailure": True, "head": 12, "tail": 12},
        filters={"skipPatterns": ["^On branch ", "^Your branch is "]},
        summarize={"head": 10, "tail": 4},
        counters=[{"name": "modified", "pattern": "modified:"}],
    )
    files = [f"\tmodified:   src/module_{number}.py" for number in range(80)]
    output = "\n".join(["On branch main", "Your branch is up to date with 'origin/main'.", *files])
    body = hook(output, "git -C app status", exit_code=0).body
    assert [line for line in body.split("\n") if line in files] == files[:10] + files[-4:]
    assert "On branch" not in body and body.endswith(" 80 modified]")


def test_an_override_of_the_fallback_applies_to_sequences(user):
    save(user, id="generic/fallback", match={}, summarize={"head": 1, "tail": 1})
    assert shown(hook(OUTPUT, "acme one && acme two")) == [LINES[0], LINES[-1]]


def test_classifier(user):
    save(user)
    job = Job(OUTPUT, LINES)
    assert rules.apply(job, None, None) == (None, None)
    draft, rule_id = rules.apply(job, None, None, "local/acme")
    assert (len(draft.hidden), rule_id) == (48, "local/acme")
    with pytest.raises(LookupError, match="nope"):
        rules.apply(job, None, None, "nope")


def test_every_line_is_shown_or_in_a_gap(user):
    chance = random.Random(1)
    for round_ in range(15):
        picks = [[rf"step \d?{chance.randrange(10)} " for _ in range(3)] for _ in range(2)]
        save(
            user,
            name=f"rule{round_}",
            priority=round_,
            filters={"skipPatterns": picks[0], "keepPatterns": picks[1]},
            summarize={"head": chance.randrange(1, 5), "tail": chance.randrange(5)},
        )
        result = acme()
        gaps = [line for first, last in result.gaps for line in LINES[first - 1 : last]]
        assert result.lossy and sorted(gaps + shown(result)) == sorted(LINES)


def refined(layer, lines, draft, **fields):
    entry = layers.IndexedRule(layers.Folder(layer, ""), "x", 0, {}, source=json.dumps(fields))
    return rules.run(entry, Job("\n".join(lines), lines, command="x"), draft)


@pytest.mark.parametrize("layer", [layers.BUILT_IN, layers.USER])
def test_skipping_adds_to_the_compressors_work(layer):
    draft = Draft("log", LINES)
    draft.hide([0], Label("passing tests", HideReason.ROUTINE))
    filters = {"skipGroups": {"steps": ["step [12] "]}}
    result = refined(layer, LINES, draft, filters=filters, summarize=ALL)
    assert {at: label.many for at, label in result.hidden.items()} == {
        0: "passing tests",
        1: "steps",
    }


def test_a_built_in_rule_prefers_lines_and_cuts_nothing_by_position():
    draft = Draft("log", LINES)
    draft.hide([0, 1], OTHER)
    refined(layers.BUILT_IN, LINES, draft, filters={"keepPatterns": ["step 1 "]})
    assert (list(draft.hidden), draft.ranking.ranks[0]) == ([1], Rank.NOTABLE)
    assert refined(layers.BUILT_IN, LINES, None, filters={"skipPatterns": ["absent"]}) is None


def test_a_built_in_rule_spares_failures_and_changes():
    lines = ["--- a/x", "@@ -1,2 +1,2 @@", " same", "-old", "+new", "+new", ERROR]
    fields = {"filters": {"skipPatterns": ["."]}, "transforms": {"dedupeAdjacent": True}}
    result = refined(layers.BUILT_IN, lines, None, **fields, summarize={"head": 1, "tail": 0})
    assert sorted(result.hidden) == [1, 2]


def test_a_line_that_speaks_for_others_is_not_skipped():
    draft = Draft("listing", LINES)
    draft.fold(1, into=0)
    refined(layers.BUILT_IN, LINES, draft, filters={"skipPatterns": ["step 1 "]})
    assert not draft.hidden
