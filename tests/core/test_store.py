import os
import stat
import time
from pathlib import Path

import platformdirs
import pytest

from tests.support import cli
from tinyjuice import retrieve
from tinyjuice.storage import paths, store

DAY = 24 * 3600
NUMBERED = "".join(f"line {n}\n" for n in range(1, 21))


def age(token, seconds):
    then = time.time() - seconds
    os.utime(Path(store.folder(), token), (then, then))


@pytest.mark.parametrize("text", ["", "한국어 🙂\r\n", "half \ud83d pair", "\udcff\udcfe", "a\0b"])
def test_text_comes_back_exactly(text):
    assert retrieve(store.put(text)) == text


def test_invalid_utf8_comes_back_as_the_same_bytes():
    original = b"".join(b"tests/a.py::test_%d[\xff] PASSED\r\n" % n for n in range(300))
    view = cli("reduce", stdin=original).stdout
    assert len(view) < len(original)
    assert cli("retrieve", view.split()[-1].decode(), stdin=b"").stdout == original


def test_store_is_private_under_a_lax_umask(home):
    previous = os.umask(0o022)
    try:
        store.put("secret")
    finally:
        os.umask(previous)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in home.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_variable_moves_the_store(monkeypatch, tmp_path):
    monkeypatch.setenv("TINYJUICE_CCR_DIR", str(tmp_path / "elsewhere"))
    assert (tmp_path / "elsewhere" / "v1" / store.put("text")).read_text() == "text"


def test_format_1_stays_readable(home):
    folder = Path(store.folder())
    folder.mkdir(parents=True)
    (folder / "185436613958566").write_bytes(b"hello\n")
    assert retrieve("185436613958566") == "hello\n"


def test_colliding_texts_get_different_tokens(monkeypatch):
    real = store._digest
    monkeypatch.setattr(store, "_digest", lambda data: ("7" * 15 + real(data))[:60])
    first, second = store.put("one"), store.put("two")
    assert (retrieve(first), retrieve(second)) == ("one", "two")
    assert store.put("two") == second


def test_token_from_a_thousand_calls_and_a_week_ago_works():
    token = store.put("old")
    age(token, 7 * DAY)
    age("swept", 2 * DAY)
    for n in range(1000):
        store.put(f"later {n}")
    assert retrieve(token) == "old"


def test_storing_expires_originals_after_thirty_days():
    token = store.put("old")
    age(token, 31 * DAY)
    age("swept", 2 * DAY)
    store.put("new")
    with pytest.raises(LookupError):
        retrieve(token)


def test_storing_keeps_the_cap_and_removes_the_oldest_first(monkeypatch):
    monkeypatch.setenv("TINYJUICE_CCR_MAX_BYTES", "50000")
    tokens = []
    for n in range(200):
        tokens.append(store.put(f"{n:04}" * 250))
        age(tokens[-1], 1000 - n)
        assert sum(entry.size for entry in store.entries()) <= 50000
    kept = [entry.token for entry in store.entries()]
    assert len(kept) >= 40
    assert kept == tokens[-len(kept) :]


def test_sweep_spares_an_original_stored_again_meanwhile(monkeypatch):
    token = store.put("again")
    age(token, 40 * DAY)
    stale_scan = store._scan()
    store.put("again")
    monkeypatch.setattr(store, "_scan", lambda: stale_scan)
    assert store.sweep(30 * DAY, 0) == []
    assert retrieve(token) == "again"


def test_damaged_original_is_refused_and_mended_by_storing_it_again():
    token = store.put("whole")
    Path(store.folder(), token).write_text("who")
    with pytest.raises(LookupError, match="damaged"):
        retrieve(token)
    assert retrieve(store.put("whole")) == "whole"


@pytest.mark.parametrize("token", ["../../etc/passwd", "/etc/passwd", "tally", "", "١" * 15])
def test_token_cannot_name_a_path(token):
    with pytest.raises(ValueError, match="not a token"):
        retrieve(token)


def test_malformed_and_missing_tokens_say_different_things():
    malformed, missing = cli("retrieve", "abc"), cli("retrieve", "1" * 15)
    assert (malformed.returncode, missing.returncode) == (2, 1)
    assert "Copy the 15 digits" in malformed.stderr
    assert "Run the command again" in missing.stderr


def test_retrieve_writes_nothing(home):
    token = store.put(NUMBERED)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    assert cli("retrieve", token).stdout == NUMBERED
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_ls_cat_and_gc():
    old, new = store.put("old"), store.put("new")
    age(old, 40 * DAY)
    assert [line.split()[0] for line in cli("ls").stdout.splitlines()] == [new, old]
    assert cli("gc").stdout == "Removed 1 (3 bytes), kept 1.\n"
    assert cli("cat", new).stdout == "new"


@pytest.mark.parametrize("moved", [False, True])
def test_folders_are_those_of_platformdirs(moved, monkeypatch, tmp_path):
    for kind in ("CACHE", "STATE") if moved else ():
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    assert paths.cache_dir() == platformdirs.user_cache_dir("tinyjuice", appauthor=False)
    assert paths.state_dir() == platformdirs.user_state_dir("tinyjuice", appauthor=False)
