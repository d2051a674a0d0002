"""Each built-in rule earns its place."""

import re
from pathlib import Path

import pytest

from tests.engine.test_promises import real_tokens
from tests.support import cli, hook
from tinyjuice.cli import fixtures
from tinyjuice.rules import layers, patterns, schema

RULES = layers.built_in()
# About what one gap marker costs.
WORTHWHILE_TOKENS = 10
REMARKS = (" SKIPPED (disk full)", " ignoré", " - übersprungen", " 失敗")
# Patterns whose lines end in free text, with the reason why a remark there cannot matter.
FREE_ENDS = {
    ("cloud/gh", r"^  ✓ \S.*$"): "the name of a step, after the sign that it passed",
    **{
        (rule_id, r"^npm (?:warn|WARN) deprecated \S+: .*$"): "its maintainer's reason"
        for rule_id in ("install/npm-ci", "install/npm-install")
    },
    ("lint/biome", r"^ +\d+ +\d+ │(?:   .*)?$"): "the source around a fix, which is unchanged",
}


def fixtures_of(rule_id):
    paths = (
        Path(layers.BUILT_IN_FIXTURES, f"{rule_id}{end}.fixture.json") for end in ("", ".failing")
    )
    return [schema.Fixture.model_validate_json(path.read_text()) for path in paths if path.exists()]


def test_every_fixture_passes():
    done = cli("verify", "--fixtures")
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(RULES) >= 80


def skip_patterns(rule_id):
    filters = RULES[rule_id].load().get("filters", {})
    groups = filters.get("skipGroups", {}).values()
    return [*filters.get("skipPatterns", ()), *(one for group in groups for one in group)]


@pytest.mark.parametrize("rule_id", [one for one in RULES if skip_patterns(one)])
def test_a_line_with_a_remark_is_not_skipped(rule_id):
    lines = [
        line.rstrip()
        for fixture in fixtures_of(rule_id)
        for line in fixtures.job_of(fixture.input).lines
    ]
    tried = 0
    for source in skip_patterns(rule_id):
        assert source.endswith("$"), source
        search = patterns.compile_plain(source, "").search
        skipped = [line for line in lines if search(line)]
        tried += len(skipped)
        assert all(patterns.required_text(source) in line for line in skipped), source
        remarked = [line + end for line in skipped for end in REMARKS if search(line + end)]
        assert bool(remarked) == ((rule_id, source) in FREE_ENDS), (source, remarked[:1])
    assert tried


@pytest.mark.parametrize("rule_id", sorted(RULES))
def test_a_rule_saves_tokens_or_keeps_a_fact_that_the_compressors_hide(rule_id):
    wins = []
    for fixture in fixtures_of(rule_id):
        job = fixtures.job_of(fixture.input)
        if "summarize" in RULES[rule_id].load():
            # A window applies only past the budget.
            job = job.replace(budget=real_tokens(job.text) // 2)
        without, with_it = (fixtures.view(job, one) for one in (None, RULES[rule_id]))
        saved = real_tokens(without) - real_tokens(with_it)
        keeps_more = any(
            fact in job.text and fact not in without for fact in fixture.expect.contains
        )
        assert saved >= 0 or keeps_more
        wins.append(keeps_more or saved >= WORTHWHILE_TOKENS)
    assert any(wins)


def test_each_rule_has_a_failing_run():
    lacking = {one for one in RULES if not any(f.id.endswith(".failing") for f in fixtures_of(one))}
    assert not lacking


def test_each_fixture_says_where_it_came_from():
    for rule_id in RULES:
        assert all(
            f.description.startswith(("Recorded", "Not recorded")) for f in fixtures_of(rule_id)
        )


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/catalogue.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)/` \| (.*) \|$", page)
    listed = {f"{family}/{name}" for family, names in rows for name in re.findall(r"[\w-]+", names)}
    assert listed == set(RULES)


def test_clutter_that_was_asked_for_is_listed():
    clutter = [f"src/app{n % 4}/__pycache__/module_{n}.cpython-311.pyc" for n in range(40)]
    sources = [f"src/app{n % 4}/module_{n}.py" for n in range(40)]
    assert "module_7.cpython" in hook("\n".join(clutter), "find src -name '*.pyc'").text
    assert "module_7.cpython" not in hook("\n".join(sources + clutter), "find src").text
