"""Policy files: precedence, what a repository may not do, and files that are broken."""

import json
import os
from importlib import resources
from pathlib import Path

import pytest

from tests.policies.support import LISTING, TEST_RUN, decide, reason, write, write_trusted
from tests.support import hook
from tinyjuice import policies
from tinyjuice.policies import keys, schema
from tinyjuice.storage import paths, store

PROSE = "".join(f"The {n}th paragraph rambles on about nothing much at all. " for n in range(90))


def test_the_shipped_schema_is_current():
    shipped = resources.files("tinyjuice.policies").joinpath("policy.schema.json").read_text()
    assert json.loads(shipped) == schema.json_schema()


def test_the_manual_gives_every_default():
    manual = (Path(__file__).parents[2] / "docs" / "policy.md").read_text(encoding="utf-8")
    for key in keys.TOP_LEVEL:
        value = getattr(keys.Values, key)
        assert f"| `{key}` | {'unset' if value is None else f'`{json.dumps(value)}`'} |" in manual


def test_each_layer_wins_over_those_below(project, monkeypatch):
    api = project / "api"

    def budget():
        return decide("make", cwd=str(api / "src")).budget

    assert budget() == 3000
    write(None, "budget = 101\nsearch_enabled = false")
    assert budget() == 101
    write_trusted(project, "budget = 102")
    assert budget() == 102
    write_trusted(api, "budget = 103")
    assert budget() == 103
    write_trusted(project, '[[override]]\ncommand = "make"\nbudget = 104')
    assert budget() == 104
    monkeypatch.setenv("TINYJUICE_BUDGET", "105")
    assert budget() == 105
    assert not decide("make").options.search_enabled


def test_the_walk_stops_at_the_repository_root(project):
    write(project.parent, "router_enabled = false")
    assert hook(TEST_RUN, "pytest -v").applied


@pytest.mark.parametrize(
    ("text", "why"),
    [("router_enabled = false", "router-disabled"), ('profile = "off"', "profile-off")],
)
def test_a_repository_can_be_turned_off(project, tmp_path, text, why):
    write(project, text)
    result = hook(TEST_RUN, "pytest -v", cwd=str(project / "api"))
    assert (result.text, result.reason) == (TEST_RUN, why)
    assert hook(TEST_RUN, "pytest -v", cwd=str(tmp_path)).applied


@pytest.mark.parametrize("text", ['profile = "light"', "ccr_enabled = false"])
def test_folding_without_cutting(project, text):
    assert hook(TEST_RUN, "pytest -v").lossy
    write(project, f"{text}\nbudget = 50")
    assert not hook(TEST_RUN, "pytest -v").lossy
    listing = hook(LISTING, "find . -type f")
    assert not listing.lossy
    assert all(f"endpoint_{n}" in listing.text for n in range(150))


def test_a_variable_that_makes_no_sense_is_ignored_and_reported(monkeypatch):
    monkeypatch.setenv("TINYJUICE_BUDGET", "lots")
    monkeypatch.setenv("TINYJUICE_HTML_ENABLED", " Off ")
    assert hook(TEST_RUN, "pytest -v").applied
    assert not decide("make").options.html_enabled
    assert policies.problems(None) == [
        "TINYJUICE_BUDGET: 'lots' is ignored; use a whole number from 1"
    ]


@pytest.mark.parametrize(
    ("match", "call", "matches"),
    [
        ('command = "terraform plan"', {"command": "terraform plan"}, True),
        ('command = "terraform plan"', {"command": "cd a && X=1 terraform  plan -x | tail"}, True),
        ('command = "terraform plan"', {"command": "terraform planet"}, False),
        ('command = "terraform plan"', {"command": "echo terraform plan"}, False),
        ('command = "pytest"', {"command": "bash -lc 'uv run python -m pytest'"}, True),
        ('command = "uv run"', {"command": "timeout 9 uv run pytest"}, True),
        ('command = "git log"', {"command": "git -C api log"}, True),
        ('command = ["tox", "make e2e*"]', {"command": "/usr/bin/make e2e-web"}, True),
        ('command = "make [a-c]?"', {"command": "make b1 -j2"}, True),
        ('command = "make e2e*"', {"command": "make unit"}, False),
        ('tool = "mcp__db__*"', {"tool": "mcp__db__query"}, True),
        ('tool = "mcp__db__*"', {"tool": "mcp__web__query"}, False),
        ('tool = "Bash"', {"command": "make"}, True),
        ('path = "vault/**"', {"command": "grep -r key vault"}, True),
        ('path = "vault/**"', {"command": "cd vault && grep key a/b"}, True),
        ('path = "vault/**"', {"command": "grep -r key vaults"}, False),
        ('path = "*.pem"', {"tool": "grep", "path": "certs/a.pem"}, True),
        ('path = "donne\u0301es"', {"tool": "grep", "path": "donn\u00e9es/a"}, True),
        ('command = "grep"\npath = "vault"', {"command": "grep -r key src"}, False),
    ],
)
def test_what_an_override_matches(project, match, call, matches):
    write(project, f"[[override]]\n{match}\nraw = true")
    assert (reason(**call) == "policy-override") is matches


def test_an_override_can_force_a_kind_or_keep_output_off_the_disk(project):
    write_trusted(
        project,
        '[[override]]\ncommand = "report"\nkind = "html"\n'
        '[[override]]\ncommand = "pytest"\nstore = false',
    )
    assert not hook(TEST_RUN, "pytest -v").lossy
    assert store.entries() == []
    assert hook(PROSE, "./report").content_kind == "html"


def test_no_policy_opens_an_exact_read(project):
    write_trusted(
        project, 'inventory = "compact-all"\n[[override]]\ntool = "*"\nraw = false\nkind = "log"'
    )
    assert hook(TEST_RUN, "cat results.py").text == TEST_RUN


@pytest.fixture
def callback(tmp_path, monkeypatch):
    """The name of an ML callback, and a file that appears once its module has been imported."""
    name, sign = f"shorten_{os.urandom(4).hex()}", tmp_path / "imported"
    source = f"open({str(sign)!r}, 'w').close()\ndef run(text):\n    return 'In short: nothing.'"
    (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    return f'ml_text_enabled = true\nml_callback = "{name}:run"', sign


def test_the_user_can_name_the_ml_callback(callback):
    write(None, callback[0])
    assert "In short: nothing." in hook(PROSE, tool="fetch").text


def test_a_repository_cannot_name_code_to_run(project, callback):
    text, imported = callback
    write(project, text)
    assert hook(PROSE, tool="fetch").reason == "policy-broken"
    assert "names code to run" in policies.problems(None)[0]
    assert not imported.exists()


def test_a_callback_that_is_missing_is_reported():
    write(None, 'ml_callback = "no_such_module:run"')
    assert "no_such_module:run cannot be loaded" in policies.problems(None)[0]


def test_a_repository_cannot_write_what_the_user_refused(project):
    write(None, "ccr_enabled = false\nledger = false")
    write_trusted(project, "ccr_enabled = true\nledger = true")
    decision = decide("pytest")
    assert (decision.options.ccr_enabled, decision.ledger) == (False, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ccr_dir = "/tmp/shared"', "cannot move the store"),
        ("lossy_without_ccr = true", "never cut unless its original is stored"),
        ('[[override]]\ncommand = "env"\nstore = true', "could put the user's secrets on disk"),
        ("budgt = 5", "unknown key `budgt`; the nearest known key is `budget`"),
        ('[[override]]\ncomand = "x"', "override 1: unknown key `comand`; the nearest known key"),
        ('[[override]]\ntool = "x"\nprofile = "off"', "move it above the first [[override]]"),
        ("raw = true", "put it under a line [[override]]"),
        ("[policy]\nbudget = 5", "remove the line [policy]"),
        ('[override]\ntool = "x"', "start each override with the line [[override]]"),
        ("override = [1]", "start each override with the line [[override]]"),
        ("[[override]]\nraw = true", "it matches nothing"),
        ('[[override]]\ntool = "x"', "it changes nothing"),
        ("[[override]]\npath = []\nraw = true", "`path` cannot be []"),
        ('version = "1"', "write `version = 1`, without quotes"),
        ('version = "0.2.0"', "`min_version` asks for a release"),
        ("min_version = 0.2", 'in quotes, such as "0.2.0"'),
        ('min_version = "latest"', "`min_version` cannot be 'latest'"),
        ('min_version = "99.1"\nprofile = "new"', "needs tinyjuice 99.1 or later, and this is"),
        ("version = 2", "reads only `version = 1`"),
        ('budget = "2000"', "`budget` cannot be '2000'; use a whole number from 1"),
        ("budget = 0", "`budget` cannot be 0"),
        ('profile = "most"', "use one of off, light, full, max"),
        ('ledger = "no"', "use true or false"),
        ("budget = 1\nBudget = 2", "`budget` is given twice"),
        ("\nprofile = light", "line 2"),
        ("budget =\xa05", r"in 'budget =\xa05'"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("budget = 5".encode("utf-16"), "save it as UTF-8"),
        ("#" * 300_000, "larger than 256 KiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_passes_output_through_and_is_explained(project, text, message):
    path = write(project, text)
    for _ in ("validated", "cached"):
        result = hook(TEST_RUN, "pytest -v")
        assert (result.text, result.reason) == (TEST_RUN, "policy-broken")
        (problem,) = policies.problems(None)
        assert problem.startswith(f"{path}: ")
        assert message in problem


@pytest.mark.parametrize(
    "make",
    [
        os.mkdir,
        pytest.param(lambda path: os.mkfifo(path), marks=pytest.mark.unix("named pipes")),
        pytest.param(
            lambda path: os.symlink("gone", path),
            marks=pytest.mark.unix("symbolic links that need no privilege"),
        ),
    ],
)
def test_what_is_not_a_file_is_broken_too(project, make):
    path = write(project, "")
    path.unlink()
    make(path)
    assert "is not a regular file" in policies.problems(None)[0]


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffinventory = "skip-all"',
        '\r\n# ours\r\n\r\ninventory = "skip-all"\r\n',
        'Inventory = " Skip_All "',
    ],
)
def test_files_as_people_save_them(project, text):
    write(project, text)
    assert reason("ls") == "inspection-command"


def test_an_edit_shows_at_once_even_with_the_same_size_and_time(project):
    path = write(project, "budget = 5111")
    before = path.stat()
    assert decide("make").budget == 5111
    write(project, "budget = 5222")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert decide("make").budget == 5222


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"stamp": 1}', b"\xff"])
def test_a_damaged_cache_is_rebuilt(project, damage):
    write(project, "budget = 5111")
    decide("make")
    (entry,) = os.scandir(os.path.join(paths.cache_dir(), "policies"))
    with open(entry, "wb") as file:
        file.write(damage)
    assert decide("make").budget == 5111


def test_a_policy_works_without_a_cache(project, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "file"))
    write(project, "budget = 5111")
    assert decide("make").budget == 5111
