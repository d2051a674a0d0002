"""`init`, `explain` and `verify`, and what a fresh hook process loads."""

import json
import re
import subprocess
import sys

import pytest

from tests.policies.support import decide, reason, write, write_trusted
from tests.support import cli, cli_here
from tinyjuice import policies
from tinyjuice.policies import keys, settings


def test_init_writes_the_defaults_at_the_root_and_never_overwrites(project):
    (project / "api").mkdir()
    before = decide("terraform plan")
    assert cli("init", cwd=project / "api").returncode == 0
    assert decide("terraform plan") == before

    path = project / ".tinyjuice" / "policy.toml"
    enabled = re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", path.read_text())
    path.write_text(enabled)
    assert settings.load(None).values == keys.Values()
    assert reason("terraform plan") == "policy-override"

    again = cli_here("init")
    assert (again.returncode, path.read_text()) == (1, enabled)
    assert "already exists" in again.stderr


def test_init_can_write_the_users_file(home):
    cli_here("init", "--user")
    assert "version = 1" in (home / ".config" / "tinyjuice" / "policy.toml").read_text()
    assert policies.problems(None) == []


def test_explain_names_the_reading_the_verdict_the_rule_and_each_source(project, monkeypatch):
    user = write(None, "repeats = false")
    ours = write_trusted(project, '[[override]]\ncommand = "pytest"\nbudget = 900')
    rule = {"id": "acme/tests", "family": "tests", "match": {"argv0": ["pytest"]}, "priority": 99}
    (ours.parent / "rules").mkdir()
    (ours.parent / "rules" / "tests.json").write_text(json.dumps(rule))
    monkeypatch.setenv("TINYJUICE_PROFILE", "light")
    result = cli_here("explain", "cd api && python -m pytest -v | tail -500", "--format", "json")
    report = json.loads(result.stdout)
    assert report["runs"] == ["pytest -v | tail -500"]
    assert (report["raw"], report["reason"]) == (False, "not-a-read-or-listing")
    assert report["rule"].startswith("acme/tests (project")
    sources = {key: option["source"] for key, option in report["options"].items()}
    assert sources["repeats"] == str(user)
    assert sources["budget"] == f"{ours}, override 1"
    assert (sources["profile"], sources["inventory"]) == ("TINYJUICE_PROFILE", "default")


def test_explain_runs_nothing_and_prints_a_command_as_text(project):
    printed = cli_here("explain", "touch made; cat '\x1b[31ma.py'").stdout
    assert "raw: it prints a file" in printed
    assert "\x1b" not in printed
    assert not (project / "made").exists()


def test_verify_and_explain_say_why_a_policy_is_broken(project):
    path = write(project, "budgt = 5")
    verify = cli_here("verify")
    assert verify.returncode == 1
    for printed in (verify.stdout, cli_here("explain", "make").stdout):
        assert f"{path}: unknown key `budgt`" in printed


def slow_modules_loaded(command):
    script = (
        "import sys; from tinyjuice import policies; from tinyjuice.base.call import ToolCall;"
        "policies.decide(ToolCall('generic', '', command=sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, command], text=True).split()
    return {"pydantic", "bashlex", "tomllib", "tree_sitter"}.intersection(loaded)


def test_a_policy_is_validated_once(project):
    command = "cd api && python -m pytest -v 2>&1 | tail -500"
    assert slow_modules_loaded(command) == set()
    write(project, 'budget = 900\n[[override]]\npath = "vault/**"\nstore = false')
    assert slow_modules_loaded(command) == {"pydantic", "tomllib"}
    assert slow_modules_loaded(command) == set()


@pytest.mark.parametrize(
    ("command", "loaded"),
    [("cd api && ls -la", set()), ("ls | xargs wc", set()), ("ls | sort", {"bashlex"})],
)
def test_bashlex_is_loaded_only_for_its_verdict(command, loaded):
    assert slow_modules_loaded(command) == loaded
