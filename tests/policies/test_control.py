"""The user is in control: trust in a repository's policy, and the ways to turn tinyjuice off."""

import json
from pathlib import Path

import pytest

from tests.policies.support import TEST_RUN, decide, reason, write, write_trusted
from tests.support import cli_here, hook
from tinyjuice import policies
from tinyjuice.policies import settings
from tinyjuice.storage import paths

ALL = '[[override]]\ntool = "*"\n'


@pytest.mark.parametrize(
    ("users", "theirs"),
    [
        ("", "budget = 1"),
        ("", "max_inline_chars = 90000"),
        ("", "code_enabled = true"),
        ("", "repeat_reads = true"),
        ("", "ccr_min_tokens = 0"),
        ("", f'{ALL}kind = "log"'),
        ("", f"{ALL}budget = 1"),
        ("budget = 9000", "budget = 5000"),
        ('profile = "off"', 'profile = "full"'),
        ("router_enabled = false", "router_enabled = true"),
        (f"{ALL}raw = true", f"{ALL}raw = false"),
        (f"{ALL}budget = 9000", f"{ALL}budget = 5000"),
    ],
)
def test_showing_less_waits_for_trust(project, users, theirs):
    write(None, users)
    before = decide("cat a.py"), decide("make")
    write(project, theirs)
    assert (decide("cat a.py"), decide("make")) == before
    assert policies.problems(None) == []
    write_trusted(project, theirs)
    assert (decide("cat a.py"), decide("make")) != before


@pytest.mark.parametrize(
    "text",
    ["budget = 9000", 'profile = "light"', 'inventory = "skip-all"', f"{ALL}raw = true"],
)
def test_showing_more_does_not(project, text):
    before = decide("ls")
    write(project, text)
    assert decide("ls") != before
    assert settings.load(None).waiting == []


@pytest.mark.parametrize(
    ("users", "theirs", "ages"),
    [
        ("", "", False),
        ("ageing = true", "", True),
        ('profile = "max"', "", True),
        ('profile = "max"\nageing = false', "", False),
        ('profile = "max"', "ageing = false", False),
        ("", "ageing = true", False),
        ("", 'profile = "max"', False),
        ("ageing = true", 'profile = "off"', False),
        ("ageing = true", "ccr_enabled = false", False),
        ("ageing = true", "broken", False),
    ],
)
def test_ageing_is_the_users_choice(project, users, theirs, ages):
    write(None, users)
    write(project, theirs)
    assert settings.load(None).ages is ages


def test_trust_is_asked_for_given_and_ended(project):
    path = write(project, "budget = 50")
    verify = cli_here("verify")
    assert verify.returncode == 0
    for printed in (verify.stdout, cli_here("explain", "make").stdout):
        assert f"{path}: `budget` could show less" in printed
    assert "budget = 50" in cli_here("trust").stdout
    write(project, "# ours\r\nBudget = 50\r\n")
    assert decide("make").budget == 50
    write(project, "budget = 49")
    assert decide("make").budget == 3000
    write(project, "budget = 50")
    cli_here("trust", "--revoke")
    assert decide("make").budget == 3000


def test_trust_follows_content_until_it_is_revoked(project, tmp_path):
    def budgets():
        return [settings.load(str(folder)).values.budget for folder in (project, worktree)]

    worktree = tmp_path / "worktree"
    write(worktree, "budget = 50")
    write_trusted(project, "budget = 50")
    assert budgets() == [50, 50]
    write_trusted(project, "budget = 60")
    assert budgets() == [60, 50]
    cli_here("trust", "--revoke")
    assert budgets() == [3000, 3000]


@pytest.mark.unix("symbolic links that need no privilege")
def test_a_link_does_not_borrow_trust(project, tmp_path):
    trusted = write_trusted(tmp_path / "other", "budget = 50")
    (project / ".tinyjuice").symlink_to(trusted.parent)
    assert decide("make").budget == 3000


@pytest.mark.parametrize("text", ['hunter2 = "x"', 'budget = "hunter2"', "# hunter2"])
@pytest.mark.unix("symbolic links that need no privilege")
def test_a_links_target_is_neither_cached_nor_quoted(project, home, text):
    (home / "private").write_text(text)
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice" / "policy.toml").symlink_to(home / "private")
    assert "hunter2" not in str(policies.problems(None))
    (entry,) = Path(paths.cache_dir(), "policies").iterdir()
    assert "hunter2" not in entry.read_text()


@pytest.mark.parametrize(
    ("command", "is_raw"),
    [
        ("TINYJUICE_PROFILE=off pytest -v", True),
        ("cd api && env CI=1 TINYJUICE_PROFILE='OFF' uv run pytest -v | tail -999", True),
        ("export TINYJUICE_PROFILE=off; pytest -v", True),
        ("bash -lc 'TINYJUICE_PROFILE=off pytest -v'", True),
        ("pytest -v -k TINYJUICE_PROFILE=off", False),
    ],
)
def test_a_profile_typed_in_the_command(command, is_raw):
    assert (hook(TEST_RUN, command).text == TEST_RUN) is is_raw


def test_a_command_cannot_turn_it_on():
    write(None, 'profile = "off"')
    assert reason("TINYJUICE_PROFILE=full make") == "profile-off"


def test_off_wins_over_everything_until_on(project, monkeypatch):
    write_trusted(project, 'profile = "full"')
    monkeypatch.setenv("TINYJUICE_PROFILE", "full")
    assert cli_here("off").returncode == 0
    assert hook(TEST_RUN, "pytest -v").text == TEST_RUN
    for _ in ("off", "already on"):
        assert cli_here("on").stdout == "tinyjuice is on.\n"
    assert hook(TEST_RUN, "pytest -v").applied


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        (["--format", "json", "pytest", "-q", "-k", "a b"], "pytest -q -k 'a b'"),
        (["--format=json", "docker", "ps", "--format", "x"], "docker ps --format x"),
        (["make", "--format", "json"], "make"),
    ],
)
def test_explain_needs_no_quotes(words, runs):
    assert json.loads(cli_here("explain", *words).stdout)["runs"] == [runs]
