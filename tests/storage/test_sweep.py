import os
import time
from itertools import pairwise
from pathlib import Path

import pytest

from tests.storage.support import DAY, age
from tests.support import hook
from tinyjuice import retrieve
from tinyjuice.storage import files, store, sweep


@pytest.fixture
def hurried(monkeypatch):
    """Each hook has time for ten files."""
    monkeypatch.setattr(sweep, "_SECONDS_A_HOOK", 0)
    monkeypatch.setattr(sweep, "_FILES_A_HOOK", 10)


def fill(count, days):
    """Oldest first, with a sweep due."""
    tokens = [store.put(f"{n:04}" * 25) for n in range(count)]
    for n, token in enumerate(tokens):
        age(token, days * DAY - n)
    age("swept", 2 * DAY)
    return tokens


def stored():
    """What is on disk, expired or not, oldest first."""
    originals = [path for path in Path(store.folder()).iterdir() if store.is_token(path.name)]
    return [path.name for path in sorted(originals, key=os.path.getmtime)]


def is_under_way():
    return Path(store.folder(), "sweeping").exists()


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


def test_an_expired_original_is_neither_listed_nor_retrieved_nor_renewed():
    (token,) = fill(1, days=31)
    assert (store.entries(), store.holds(token), store.renew(token)) == ([], False, 0)
    with pytest.raises(LookupError, match="expired"):
        retrieve(token)


def test_a_call_that_stores_nothing_removes_what_has_expired():
    fill(1, days=31)
    hook("text\n" * 200, "cat notes.txt")
    assert stored() == []


def test_a_shell_without_the_hooks_variable_goes_by_their_age_limit(monkeypatch):
    monkeypatch.setenv("TINYJUICE_CCR_TTL_SECS", "0")
    age(token := store.put("old"), 400 * DAY)
    monkeypatch.delenv("TINYJUICE_CCR_TTL_SECS")
    assert retrieve(token) == "old"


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


def test_each_hook_does_a_bounded_share_and_the_next_goes_on(hurried, monkeypatch):
    tokens = fill(60, days=1)
    monkeypatch.setenv("TINYJUICE_CCR_MAX_BYTES", "2300")
    counts = []
    for _ in range(12):
        new = store.put("new")
        counts.append(len(stored()))
    assert counts[0] == 61
    assert max(before - after for before, after in pairwise(counts)) == 10
    assert stored() == [*tokens[40:], new]
    assert not is_under_way()


def test_an_original_stored_again_during_a_sweep_is_spared(hurried):
    tokens = fill(30, days=40)
    while len(stored()) >= 30:
        new = store.put("new")
    assert store.put("0029" * 25) == tokens[-1]
    for _ in range(3):
        store.put("new")
    assert set(stored()) == {tokens[-1], new}


def test_an_original_stored_again_at_the_last_moment_is_spared(monkeypatch):
    (token,) = fill(1, days=40)
    rename = os.rename
    monkeypatch.setattr(os, "rename", lambda path, aside: (os.utime(path), rename(path, aside)))
    assert store.shrink(30 * DAY, 0) == []
    assert stored() == [token]


def test_dates_in_the_future_stop_nothing():
    old, ahead = fill(2, days=40)
    age("swept", -400 * DAY)
    age(ahead, -400 * DAY)
    store.put("new")
    assert old not in stored()
    assert max(entry.stored_at for entry in store.entries()) < time.time() + 1
    assert retrieve(ahead)


@pytest.mark.parametrize("progress", [b"", b"\xff", b"2\n\n\n", b"1\n../x\nx\n0 0 ../x,y"])
def test_damaged_progress_deletes_nothing_else_and_is_got_over(progress):
    (old,) = fill(1, days=40)
    other = Path(store.folder()).parent / "x"
    other.touch()
    os.utime(other, (0, 0))
    Path(store.folder(), "sweeping").write_bytes(progress)
    store.put("first")
    store.put("second")
    assert other.exists()
    assert old not in stored()
    assert not is_under_way()


def test_only_our_own_abandoned_writes_go():
    (token,) = fill(1, days=1)
    names = [files.temporary_name(token), files.temporary_name(token), "notes.tmp"]
    for name, seconds in zip(names, (DAY, 0, DAY), strict=True):
        Path(store.folder(), name).touch()
        age(name, seconds)
    store.put("new")
    assert [Path(store.folder(), name).exists() for name in names] == [False, True, True]


def test_a_sweep_that_fails_costs_no_view():
    Path(store.folder(), "tally").mkdir(parents=True)
    assert retrieve(store.put("text")) == "text"
