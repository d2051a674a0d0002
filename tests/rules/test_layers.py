import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rules.helpers import ALL, LINES, acme, problems, save, with_line
from tests.support import cli, cli_here
from tinyjuice import rules
from tinyjuice.cli import fixtures
from tinyjuice.rules import generate, layers, patterns
from tinyjuice.storage import files, paths

ERROR = "FAILED test_pay - AssertionError: 1 != 2"


def test_generated_files_are_current():
    fix = "run `make index`"
    assert Path(generate.SCHEMA).read_text() == generate.schema_text(), fix
    assert Path(layers.INDEX).read_text() == generate.index_text(), fix


def test_each_layer_overrides_the_one_before(home, project):
    below = project / "a" / "b"
    below.mkdir(parents=True)
    assert "(builtin)" in rules.describe("acme", str(below))
    for folder in (
        home / ".config/tokenjuice/rules",
        home / ".config/tinyjuice/rules/nested",
        project / ".tokenjuice/rules",
        project / ".tinyjuice/rules",
        project / "a/.tinyjuice/rules",
    ):
        path = save(folder, id="generic/fallback", match={})
        assert rules.describe("acme", str(below)).endswith(f": {path}")


def test_an_edit_shows_at_once(user):
    save(user, id="one")
    assert acme().rule_id == "one"
    path = save(user, id="three")
    assert acme().rule_id == "three"
    path.unlink()
    assert "three" not in rules.ids(None)


def test_rules_work_without_a_cache(home, user):
    save(user)
    files.write_atomic(paths.cache_dir(), b"not a folder")
    assert "local/acme" in rules.ids(None)


def test_a_damaged_cache_is_rebuilt(home, user):
    save(user)
    rules.ids(None)
    [cache] = Path(paths.cache_dir(), "rules").iterdir()
    cache.write_text('{"stamp": ')
    assert "local/acme" in rules.ids(None)


def test_a_file_as_windows_saves_it(user):
    path = save(user)
    text = "\ufeff\n" + path.read_text()
    path.unlink()
    path.with_name("ACME.JSON").write_text(text, newline="\r\n")
    assert acme().rule_id == "local/acme" and problems() == []


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"summarize": {"head": -1}}, "summarize.head: "),
        ({"summarize": None}, "summarize: should be a JSON object"),
        ({"filters": {"skipPatterns": ["a", "("]}}, "filters.skipPatterns[1]: not a valid"),
        ({"counters": [{"name": "n", "pattern": "a", "flags": "x"}]}, "counters[0].flags: "),
        ({"match": {"Argv0": ["acme"]}}, "match.Argv0: unknown field"),
        ({"match": {"argv0": "acme"}}, "match.argv0: "),
        ({"version": 2}, "version: "),
        ({"id": "local/acme"}, "id: duplicate of 'local/acme'"),
        ('{"id": "x",}', "not valid JSON: "),
        ("[" * 5000, "not valid JSON: "),
        ("[]", "top level: should be a JSON object"),
    ],
)
def test_a_broken_rule_is_skipped_and_named(user, fields, complaint):
    save(user)
    path = user / "broken.json"
    if isinstance(fields, str):
        path.write_text(fields)
    else:
        save(user, "broken", priority=9, **fields)
    assert acme().rule_id == "local/acme"
    [problem] = problems()
    assert problem.startswith(f"{path}: {complaint}")


def test_an_unknown_field_is_only_a_warning(user):
    path = save(user, comment="mine")
    assert acme().rule_id == "local/acme"
    assert problems() == [f"{path}: comment: unknown field, ignored"]


@pytest.mark.unix("symbolic links and named pipes")
def test_only_a_users_links_are_followed(user, local, tmp_path):
    for folder, name in ((user, "mine"), (local, "theirs")):
        folder.mkdir(parents=True)
        (folder / "link.json").symlink_to(save(tmp_path, name))
    os.mkfifo(local / "pipe.json")
    assert {"local/mine", "local/theirs"} & set(rules.ids(None)) == {"local/mine"}
    assert len(problems()) == 2


@pytest.mark.parametrize("source", ["(a+)+$", "^(a|aa)+$", r"^(\w+\s?)*$", r"(.*)a(.*)a(.*)a\1\d"])
def test_a_runaway_pattern_is_stopped_and_named(local, monkeypatch, source):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    path = save(local, filters={"skipPatterns": [source]})
    result = acme(with_line("a" * 19_000 + "!"))
    assert result.compressor != "rule"
    assert problems()[0].startswith(f"{path}: filters.skipPatterns[0]: runs past")


def test_a_sound_pattern_with_repeats_is_not_named(user):
    save(user, filters={"skipPatterns": [r"^(?:\w+ )+\d+$", "^.+::.+ FAILED$"]}, summarize=ALL)
    assert problems() == []


def test_trust(local):
    fields = {
        "filters": {"skipGroups": {"all tests passed": ["."]}},
        "matchOutput": [{"pattern": "step", "message": "all tests passed"}],
        "counters": [{"name": "all tests passed", "pattern": "."}],
        "onEmpty": "all tests passed",
        "summarize": {"head": 6, "tail": 6},
    }

    def has_full_effect():
        speaks, drops = "tests passed" in acme().text, ERROR not in acme(with_line(ERROR), 1).text
        assert speaks == drops == (not problems())
        return speaks

    save(local, **fields)
    assert not has_full_effect() and LINES[3] not in acme().text
    assert "tinyjuice trust" in problems()[0]
    assert "local/acme" in cli("trust").stdout
    assert has_full_effect()
    extra = save(local, "extra", match={"argv0": ["other"]})
    assert not has_full_effect()
    extra.unlink()
    assert cli("trust", "--revoke").stdout.startswith("No longer trusted")
    assert not has_full_effect()


def test_trust_follows_the_rules_into_another_clone(local, tmp_path):
    clone = tmp_path / "clone"
    for folder in (local, clone / ".tinyjuice/rules"):
        save(folder)
    assert "not trusted" in rules.describe("acme", str(clone))
    cli_here("trust")
    assert "not trusted" not in rules.describe("acme", str(clone))


def test_a_retired_id_can_still_be_named(user):
    fixture = {"id": "mine", "ruleId": "task/make", "expect": {"family": "task"}}
    fixture["input"] = {"toolName": "exec", "command": "make", "stdout": "ok"}
    user.mkdir(parents=True)
    (user / "make.fixture.json").write_text(json.dumps(fixture))
    assert [file.errors for file in fixtures.run(None) if file.id == "mine"] == [[]]
    request = {"toolName": "exec", "command": "npm install", "stdout": with_line("x")}
    reply = cli("reduce-json", "--classifier", "task/make", stdin=json.dumps(request)).stdout
    found = {"family": "task", "confidence": 1, "matchedReducer": "task/make"}
    assert json.loads(reply)["classification"] == found
    save(user, id="task/make")
    assert acme().rule_id == "task/make"


def test_a_warm_hook_imports_no_validator(user):
    save(user)
    rules.ids(None)
    request = json.dumps({"output": with_line("x"), "command": "cd api && python -m pytest"})
    command = [sys.executable, "-X", "importtime", "-m", "tinyjuice", "hook", "generic"]
    run = subprocess.run(command, input=request, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "tinyjuice.rules.refining" in imported and not imported & {"pydantic", "regex"}
