"""Windows' rules for files, imitated on other systems and met as they are on Windows itself."""

import errno
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.storage.support import DAY, age
from tinyjuice.storage import files, ledger, store


@pytest.fixture
def hold_open(monkeypatch):
    """Opens a file as another process would. Nothing sleeps."""
    held = []

    def guarded(action):
        def act(*names):
            if any(file.name in names and not file.closed for file in held):
                raise PermissionError(errno.EACCES, "Access is denied")
            return action(*names)

        return act

    def hold(path):
        held.append(Path(path).open("rb"))  # noqa: SIM115
        return held[-1]

    if os.name != "nt":
        monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
        msvcrt = SimpleNamespace(locking=lambda *given: None, LK_NBLCK=2, LK_UNLCK=0)
        monkeypatch.setitem(sys.modules, "msvcrt", msvcrt)
        for name in ("replace", "rename", "unlink"):
            monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    yield hold
    for file in held:
        file.close()


def test_a_write_waits_for_a_reader_or_changes_nothing(hold_open, home, monkeypatch):
    path = home / "settings.json"
    path.write_bytes(b"old")
    reader = hold_open(path)
    with pytest.raises(PermissionError):
        files.write_atomic(str(path), b"new", 0o444)
    assert [file.read_bytes() for file in home.iterdir()] == [b"old"]
    monkeypatch.setattr(time, "sleep", lambda seconds: reader.close())
    files.write_atomic(str(path), b"new")
    assert [file.read_bytes() for file in home.iterdir()] == [b"new"]


def test_an_original_that_is_being_read_can_be_stored_again(hold_open):
    token = store.put("text")
    age(token, 29 * DAY)
    hold_open(os.path.join(store.folder(), token))
    assert store.put("text") == token
    assert store.shrink(DAY, 0) == []
    assert store.get(token) == "text"


def test_a_sweep_passes_over_an_open_original(hold_open):
    tokens = [store.put(text) for text in ("one", "three")]
    for token in tokens:
        age(token, 2 * DAY)
    hold_open(os.path.join(store.folder(), tokens[0]))
    assert store.shrink(DAY, 0) == [5]
    assert store.get(tokens[0]) == "one"


def test_a_ledger_that_is_being_read_turns_over_later(hold_open, monkeypatch):
    ledger.record_fault("codex", "fault: 0")
    monkeypatch.setattr(ledger, "_SEGMENT_BYTES", 1)
    reader = hold_open(os.path.join(ledger.folder(), "current.jsonl"))
    ledger.record_fault("codex", "fault: 1")
    reader.close()
    ledger.record_fault("codex", "fault: 2")
    assert [entry.reason[-1] for entry in ledger.read()] == ["2", "1", "0"]
    assert "current.jsonl" not in os.listdir(ledger.folder())


def test_an_append_waits_for_the_lock_and_gives_it_back(hold_open, home, monkeypatch):
    path, calls = home / "log", []

    def locking(descriptor, mode, size):
        calls.append((mode, os.lseek(descriptor, 0, os.SEEK_CUR), path.read_bytes()))
        if len(calls) == 1:
            raise PermissionError(errno.EACCES, "Permission denied")

    msvcrt = SimpleNamespace(locking=locking, LK_NBLCK="lock", LK_UNLCK="unlock")
    monkeypatch.setitem(sys.modules, "msvcrt", msvcrt)
    path.write_bytes(b"a")
    assert files.append(str(path), b"b") == 2
    assert calls == [("lock", 2**30, b"a"), ("lock", 2**30, b"a"), ("unlock", 2**30, b"ab")]
