"""What the engine stores, remembers and records, by verdict and by reader."""

import json
import os
import random

import pytest

from tests.hosts.logs import pytest_log
from tests.support import call_of, hook
from tinyjuice.adapters import payloads
from tinyjuice.engine import originals, pipeline
from tinyjuice.storage import ledger, store
from tinyjuice.storage.memory import Memory

LOG = pytest_log()
WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "ivory", "juniper")
NOTES = "".join(
    f"{' '.join(WORDS[(n * step) % 10] * (1 + n % 3) for step in range(1, 5 + n % 7))} {'.' * n}\n"
    for n in range(30)
)


def refers_back(context="one"):
    return "same as earlier" in hook(NOTES, "./notes -a", context=context, exit_code=0).text


def test_a_view_that_the_host_cannot_take_is_neither_used_nor_stored():
    result = hook(LOG, "pytest -v", fits=lambda text: len(text.encode()) < 50)
    assert (result.text, result.reason) == (LOG, "over-host-cap")
    assert not os.path.exists(store.folder())


def test_what_the_model_got_whole_is_referred_to_in_its_own_context_only():
    assert not hook(NOTES, "./notes", context="one").applied
    assert not refers_back("two")
    assert refers_back()


def test_what_the_host_cut_is_not_referred_to():
    hook(NOTES, "./notes", context="one", host_shows=NOTES[:200])
    assert not refers_back()


@pytest.mark.parametrize(("texts", "is_referred_to"), [([NOTES], True), ([NOTES, LOG], False)])
def test_one_of_several_blocks_is_not_referred_to_as_the_host_may_cut_it(texts, is_referred_to):
    payloads.views(call_of("", tool="mcp__notes__list", context="one"), texts)
    assert refers_back() is is_referred_to


def test_a_rehearsal_gives_a_view_of_the_same_size_and_writes_nothing(home):
    call = call_of(LOG, "pytest -v", exit_code=1)
    rehearsed = pipeline.rehearse(call, Memory())
    assert not os.path.exists(store.folder()) and not list(ledger.read())
    real = pipeline.process(call)
    assert rehearsed.text == real.text.replace(real.ccr_token, rehearsed.ccr_token)


def test_a_wrapped_text_that_gets_no_view_keeps_its_wrapper():
    wrapped = '{"result": "%s"}' % ("One long sentence that no compressor knows. " * 30)
    assert hook(wrapped, tool="mcp__notes__list").text == wrapped


def test_a_text_beside_other_members_is_not_taken_for_the_whole_result():
    wrapped = json.dumps({"result": LOG, "next_page": "b7"})
    result = hook(wrapped, tool="mcp__ci__log")
    assert "b7" in result.text
    assert not result.applied or store.get(result.ccr_token) == wrapped


@pytest.mark.parametrize("cap", range(1500, 1600, 20))
def test_a_view_under_a_cap_leaves_room_for_the_lines_with_secrets(cap):
    secrets = [f"DB{n}_PASSWORD=Zk8vQ2mXw7{n}LpRt4" for n in range(8)]
    rng = random.Random(0)
    prose = [" ".join(rng.choices(WORDS, k=rng.randrange(4, 14))) for _ in range(2000)]
    result = hook("\n".join([*prose[:1000], *secrets, *prose[1000:]]), "./report", max_chars=cap)
    assert result.applied and len(result.text) <= cap
    assert all(line in result.text for line in secrets)


def test_ageing_fails_if_storing_pushes_out_an_original_that_is_still_in_use():
    in_use = store.put(LOG)
    os.unlink(os.path.join(store.folder(), in_use))
    with pytest.raises(OSError, match="too small"):
        originals.keep_all([NOTES], [in_use], "one")
