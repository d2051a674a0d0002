"""A policy that was written for a newer release."""

import pytest

from tests.policies.support import TEST_RUN, decide, reason, write, write_trusted
from tests.support import cli_here, hook
from tinyjuice import policies
from tinyjuice.policies import settings, validation
from tinyjuice.storage import store

PYTEST = '[[override]]\ncommand = "pytest"\n'


@pytest.mark.parametrize(
    ("needed", "is_met"),
    [("0.9", True), ("0.10", True), (">= v0.10.0", True), ("0.10.1", False), ("1", False)],
)
def test_the_least_version_is_compared_by_number(monkeypatch, needed, is_met):
    monkeypatch.setattr(validation, "VERSION", "0.10.0")
    write(None, f'min_version = "{needed}"')
    assert (reason("make") != "policy-broken") is is_met


def test_raising_the_least_version_keeps_the_trust(project):
    write_trusted(project, "budget = 50")
    write(project, 'budget = 50\nmin_version = "0.1"')
    assert decide("make").budget == 50


def test_an_unknown_key_is_skipped_and_named(project):
    path = write(project, "new_key = true\nbudget = 9000")
    assert hook(TEST_RUN, "pytest -v").applied
    assert (decide("make").budget, decide("make").ledger) == (9000, True)
    verify = cli_here("verify")
    assert verify.returncode == 0
    for printed in (verify, cli_here("doctor"), cli_here("explain", "make")):
        assert f"{path}: unknown key `new_key` is skipped" in printed.stdout


@pytest.mark.parametrize(
    "line",
    [
        *("csv_enabled = true", "xml_enabled = true", "ccr_max_tokens = 5", 'reports = "x"'),
        *("ageing_after = 9", "store_days = 7", "[hosts]\ncodex = true", "[[alias]]\na = 1"),
    ],
)
def test_these_may_be_a_newer_releases(line):
    write(None, line)
    found = settings.load(None)
    assert (found.problems, len(found.skipped)) == ([], 1)


@pytest.mark.parametrize("start", ["", PYTEST])
@pytest.mark.parametrize(
    "key",
    [
        *("stor", "sotre", "stoer", "stored", "storage", "no_store", "store_output", "rwa"),
        *("ccr", "ccr_enable", "crr_enabled", "ccrEnabled", "ledger_enabled", "legder", "enabled"),
    ],
)
def test_a_near_miss_is_an_error_and_stores_nothing(start, key):
    write(None, f"{start}{key} = false")
    assert hook(TEST_RUN, "pytest -v").reason == "policy-broken"
    assert store.entries() == []
    assert f"unknown key `{key.lower()}`; " in policies.problems(None)[0]


@pytest.mark.parametrize(
    "header", ["[[overrides]]", "[[overide]]", "[[rule]]", "[commands.pytest]"]
)
def test_an_override_under_another_header_is_an_error(header):
    write(None, f'{header}\ncommand = "pytest"\nstore = false')
    assert reason("pytest") == "policy-broken"


@pytest.mark.parametrize(
    ("override", "pytests", "makes"),
    [
        (f"{PYTEST}budget = 9000", (9000, True), (3000, True)),
        (f"{PYTEST}budget = 50", (3000, True), (3000, True)),
        (f"{PYTEST}store = false", (3000, False), (3000, True)),
        (PYTEST, (3000, False), (3000, True)),
        ("[[override]]\nstore = false", (3000, False), (3000, False)),
        ("[[override]]\nbudget = 9000", (3000, True), (3000, True)),
    ],
)
def test_an_override_with_an_unknown_key_fails_safe(override, pytests, makes):
    write(None, f'{override}\nhost = "codex"')
    verdicts = decide("pytest"), decide("make")
    assert [(one.budget, one.options.ccr_enabled) for one in verdicts] == [pytests, makes]
    assert "override 1: unknown key `host` is skipped" in settings.load(None).skipped[0]
