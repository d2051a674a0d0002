import os
import stat
import sys
from pathlib import Path

import platformdirs
import pytest
from platformdirs.macos import MacOS

from tests.support import cli
from tinyjuice import retrieve
from tinyjuice.storage import files, paths, store

NUMBERED = "".join(f"line {n}\n" for n in range(1, 21))


@pytest.mark.parametrize("text", ["", "한국어 🙂\r\n", "half \ud83d pair", "\udcff\udcfe", "a\0b"])
def test_text_comes_back_exactly(text):
    assert retrieve(store.put(text)) == text


def test_invalid_utf8_comes_back_as_the_same_bytes():
    original = b"".join(b"tests/a.py::test_%d[\xff] PASSED\r\n" % n for n in range(300))
    view = cli("reduce", stdin=original).stdout
    assert len(view) < len(original)
    assert cli("retrieve", view.split()[-1].decode(), stdin=b"").stdout == original


@pytest.mark.unix("mode bits")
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
    store.put("another")
    malformed, missing = cli("retrieve", "abc"), cli("retrieve", "1" * 15)
    assert (malformed.returncode, missing.returncode) == (2, 1)
    assert "Copy the 15 digits" in malformed.stderr
    assert "has expired or was never stored here. Run the command again" in missing.stderr


def test_retrieve_writes_nothing(home):
    token = store.put(NUMBERED)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    assert cli("retrieve", token).stdout == NUMBERED
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


@pytest.mark.skipif(sys.platform == "darwin", reason="the cache there is not platformdirs'")
@pytest.mark.parametrize(
    "moved", [False, pytest.param(True, marks=pytest.mark.unix("XDG folders"))]
)
def test_folders_are_those_of_platformdirs(moved, monkeypatch, tmp_path):
    for kind in ("CACHE", "STATE") if moved else ():
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    assert paths.cache_dir() == platformdirs.user_cache_dir("tinyjuice", appauthor=False)
    assert paths.state_dir() == platformdirs.user_state_dir("tinyjuice", appauthor=False)


@pytest.mark.parametrize(("hooks", "shells"), [("a", ""), ("", "a"), ("a", "b"), ("a", "relative")])
def test_the_shell_finds_what_a_hook_with_another_cache_stored(hooks, shells, home, monkeypatch):
    values = {"a": str(home / "a b"), "b": str(home / "b"), "": "", "relative": "cache"}
    monkeypatch.setenv("XDG_CACHE_HOME", values[hooks])
    token = store.put("text")
    monkeypatch.setenv("XDG_CACHE_HOME", values[shells])
    assert retrieve(token) == "text"
    assert [entry.token for entry in store.entries()] == [token]
    assert store.remove(token)
    with pytest.raises(LookupError, match="expired"):
        retrieve(token)


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_store_that_a_sandbox_hides_is_not_said_to_have_expired(is_moved, home, monkeypatch):
    if is_moved:
        store.put("in the usual store")
        monkeypatch.setenv("XDG_CACHE_HOME", str(home / "moved"))
    token, folder = store.put("text"), store.folder()
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    os.rename(folder, home / "out of sight")
    with pytest.raises(LookupError, match="sandbox") as caught:
        retrieve(token)
    assert folder in str(caught.value)
    assert "expired" not in str(caught.value)


def test_a_store_that_may_not_be_read_is_named(monkeypatch):
    def deny(path):
        raise PermissionError(1, "Operation not permitted")

    token = store.put("text")
    monkeypatch.setattr(files, "read", deny)
    with pytest.raises(
        PermissionError, match=r"cannot be read from here \(Operation not"
    ) as caught:
        retrieve(token)
    assert store.folder() in str(caught.value)


def test_macos_keeps_state_in_its_library(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platformdirs, "PlatformDirs", MacOS)
    assert Path(paths.state_dir()) == home / "Library/Application Support/tinyjuice"
    assert Path(paths.config_dir()) == home / ".config/tinyjuice"


def test_macos_stores_where_geminis_sandbox_may_write_and_opens_the_former_store(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    former = home / "Library/Caches/tinyjuice/ccr/v1"
    former.mkdir(parents=True)
    (former / "185436613958566").write_bytes(b"hello\n")
    (former / ("1" * 15)).touch()
    os.utime(former / ("1" * 15), (0, 0))
    token = store.put("new")
    assert (home / ".cache/tinyjuice/ccr/v1" / token).read_text() == "new"
    assert retrieve("185436613958566") == "hello\n"
    assert {entry.token for entry in store.entries()} == {"185436613958566", token}
