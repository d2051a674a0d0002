import json
import os
from pathlib import Path

import pytest

from tests.storage.support import DAY, age
from tests.support import cli_here, hook
from tinyjuice.storage import files, ledger, paths, purge, store

LOG = "".join(f"tests/test_a.py::test_case_{n} PASSED   [ 50%]\n" for n in range(900))


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_ls_names_the_family_where_the_ledger_knows_it():
    unknown = store.put("old")
    age(unknown, DAY)
    token = hook(LOG, "pytest -k hunter2").ccr_token
    rows = [line.split() for line in cli_here("ls").stdout.splitlines()]
    assert [(row[0], row[-1]) for row in rows] == [(token, "pytest"), (unknown, "-")]
    rows = json.loads(cli_here("ls", "--format", "json").stdout)
    assert [row["family"] for row in rows] == ["pytest", None]


def test_rm_deletes_just_what_it_is_given():
    kept, gone = store.put("kept"), store.put("gone")
    assert cli_here("rm", kept, "../tally").returncode == 2
    done = cli_here("rm", "1" * 15, gone)
    assert (done.returncode, done.stdout) == (1, f"Removed {gone}.\n")
    assert "1" * 15 in done.stderr
    assert [entry.token for entry in store.entries()] == [kept]


def test_gc_removes_the_expired_and_the_memory_of_repeats():
    token = hook(LOG, "pytest", context="session").ccr_token
    memory = Path(paths.cache_dir(), "repeats")
    assert files_in(memory)
    age(store.put("old"), 40 * DAY)
    assert cli_here("gc").stdout == "Removed 1 (3 bytes), kept 1.\n"
    assert not memory.exists()
    assert cli_here("cat", token).stdout == LOG


def test_purge_leaves_nothing_of_what_hooks_wrote(home, project, monkeypatch):
    (project / ".tinyjuice" / "rules").mkdir(parents=True)
    (project / ".tinyjuice" / "policy.toml").write_text("repeats = true\n")
    for cache in (str(home / "moved"), ""):
        monkeypatch.setenv("XDG_CACHE_HOME", cache)
        assert hook(LOG, "pytest", context=f"session {cache}").applied
    cleared, problems = purge.everything()
    assert store.folder() in cleared
    assert problems == []
    assert files_in(home) == set()
    assert not os.path.exists(paths.cache_dir())
    assert purge.everything() == ([], [])


def test_purge_touches_nothing_else(home, monkeypatch):
    monkeypatch.setenv("TINYJUICE_CCR_DIR", str(home / "mine"))
    others = [
        Path(store.folder(), "notes.tmp"),
        Path(paths.cache_dir(), "notes"),
        Path(paths.state_dir(), "backups", "settings.json"),
        home / "work" / "rules" / "mine.json",
    ]
    for path in others:
        files.write_atomic(str(path), b"")
    files.write_atomic(os.path.join(paths.cache_dir(), "moved", "v1", "x"), bytes(home / "work"))
    assert hook(LOG, "pytest").applied
    purge.everything()
    assert files_in(home) == set(others)


def test_purge_names_what_stays_and_deletes_the_rest(monkeypatch):
    token = hook(LOG, "pytest").ccr_token
    other, remove = store.put("other"), files.remove

    def refuse_one(path):
        if path.endswith(token):
            raise PermissionError(13, "In use", path)
        remove(path)

    monkeypatch.setattr(files, "remove", refuse_one)
    assert purge.everything()[1] == [f"cannot delete {os.path.join(store.folder(), token)}: In use"]
    assert not os.path.exists(ledger.folder())
    with pytest.raises(LookupError):
        store.get(other)
