"""The store, the policy, the moments and faults."""

import os
import time
from pathlib import Path

import pytest

import tinyjuice
from tests.conversation.support import (
    aged_results,
    conversation,
    is_stub,
    log,
    original_of,
    read,
    results,
    run,
    source,
    token_of,
    write,
)
from tinyjuice import api
from tinyjuice import conversation as core
from tinyjuice.conversation import Moment, drafts, formats
from tinyjuice.policies import keys
from tinyjuice.storage import ledger, store

KEY = "ghp_" + "a1B2" * 9


def policy(text):
    Path(keys.user_file()).parent.mkdir(parents=True)
    Path(keys.user_file()).write_text(text)


def outcome(moment=Moment.ASKED, sent=None, **agent):
    messages = formats.read(conversation(read("a.py"), read("b.py"))).messages
    return core.age(messages, api._agent(None).replace(**agent), moment, sent)


@pytest.mark.parametrize(
    "step",
    [
        read(".env", log("value")),
        run("printenv"),
        run("./deploy", f"{log('deploy')}using {KEY}\n"),
        run("./deploy", f"{log('deploy')}DB_PASSWORD=kq8Zr2mXw91b\n"),
        write("config/.env", log("value")),
        write("settings.py", f"{source('a')}TOKEN = '{KEY}'\n"),
        ("apply_patch", {"input": f"*** Add File: a.py\n*** Add File: .env\n{log('+')}"}, "Done."),
    ],
    ids=range(7),
)
def test_secrets_are_neither_aged_nor_stored(step):
    before = conversation(step)
    assert tinyjuice.age(before) == before
    assert store.entries() == []


@pytest.mark.parametrize("effect", ["store = false", "raw = true"])
def test_an_override_keeps_its_output_whole(effect):
    policy(f'[[override]]\ncommand = "./payroll"\n{effect}\n')
    assert list(map(is_stub, aged_results(run("./payroll"), run("make"))[:2])) == [False, True]
    assert len(store.entries()) == 1


@pytest.mark.parametrize(
    ("text", "why"),
    [('profile = "off"', "off"), ("ccr_enabled = false", "stores no"), ("stor = [", "broken")],
)
def test_the_policy_can_rule_it_out(text, why):
    policy(text)
    assert not outcome().applied
    assert why in outcome().message
    assert store.entries() == []


def test_an_agent_that_cannot_retrieve_gets_no_stubs():
    assert not outcome(can_retrieve=False).applied


@pytest.mark.parametrize("moment", [Moment.COLD, Moment.FULL])
def test_the_automatic_moments_are_the_users_choice(moment):
    assert not outcome(moment).applied
    assert not core.is_automatic(None)
    policy("ageing = true")
    assert outcome(moment).applied
    assert core.is_automatic(None)


@pytest.mark.parametrize(("moment", "share"), [(Moment.COLD, 0.1), (Moment.FULL, 0.3)])
def test_an_automatic_moment_must_free_enough(moment, share):
    policy('profile = "max"')
    freed = core.forecast(
        formats.read(conversation(read("a.py"), read("b.py"))).messages, api._agent(None)
    ).freed
    too_little = outcome(moment, int(freed / share * 1.05))
    assert not too_little.applied
    assert "would free only" in too_little.message
    assert store.entries() == []
    assert outcome(moment, int(freed / share * 0.95)).freed == freed


def test_an_ageing_is_one_entry_of_the_ledger():
    done = outcome(sent=50_000)
    (entry,) = ledger.read()
    assert (entry.reason, entry.before, entry.after) == ("aged", 50_000, 50_000 - done.freed)
    assert set(entry.originals) == set(map(token_of, done.results.values()))
    assert f"freed about {done.freed:,} of 50,000 tokens" in done.message


@pytest.mark.parametrize("use", [tinyjuice.age, lambda aged: tinyjuice.refusal(aged, "ls", {})])
def test_originals_outlive_a_conversation_that_is_in_use(use):
    aged = tinyjuice.age(conversation(read("a.py")))
    unused = store.put("of another conversation")
    for entry in store.entries():
        os.utime(os.path.join(store.folder(), entry.token), (time.time() - 25 * 86400,) * 2)
    use(aged)
    store.shrink(20 * 86400, 0)
    assert original_of(results(aged)[0]) == read("a.py")[2]
    assert not store.holds(unused)


def test_no_more_is_aged_than_the_store_can_hold(monkeypatch):
    steps = [read(f"part{n}.py") for n in range(6)]
    monkeypatch.setenv("TINYJUICE_CCR_MAX_BYTES", str(len(steps[0][2]) * 4))
    aged = tinyjuice.age(tinyjuice.age(conversation(*steps)))
    whole = [original_of(one) if is_stub(one) else one for one in results(aged)[:6]]
    assert whole == [step[2] for step in steps]
    assert sum(map(is_stub, results(aged))) == 3


def test_a_store_that_cannot_be_written_changes_nothing(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TINYJUICE_CCR_DIR", str(tmp_path / "file"))
    assert not outcome().applied
    assert "could not be stored" in outcome().message
    assert "store-failed" in ledger.recent_faults()[0]


def test_a_fault_changes_nothing(monkeypatch):
    monkeypatch.setattr(drafts, "stubs_for", lambda *_: 1 / 0)
    before = conversation(read("a.py"))
    assert tinyjuice.age(before) == before
    assert "ZeroDivisionError" in ledger.recent_faults()[0]


def test_any_text_comes_back_exactly():
    text = log("한글 🙂 \ud83d\r") + "\x00"
    assert original_of(aged_results(run("./odd", text))[0]) == text


def test_a_low_count_from_the_host_does_not_inflate_the_share_that_is_freed():
    told, untold = outcome(sent=10), outcome()
    assert told.freed < told.size == untold.size
