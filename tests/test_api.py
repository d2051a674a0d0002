"""`compress_tool_result`, and the parts that `retrieve` takes."""

import asyncio
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.mcp.support import LOG, ROWS, footer_of
from tinyjuice import compress_tool_result, retrieve
from tinyjuice.engine import pipeline
from tinyjuice.storage import ledger, store


def test_the_footer_names_the_tool_or_else_the_command():
    named = compress_tool_result(LOG, "run_tests", retrieval_tool="original")
    assert footer_of(named.text) == ("original", named.ccr_token)
    assert compress_tool_result(LOG, "run_tests").text.endswith(f"retrieve {named.ccr_token}")
    assert retrieve(named.ccr_token) == LOG


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_file", {"path": "run.txt"}),
        ("Read", None),
        ("bash", {"command": "cat run.txt"}),
        ("exec_command", {"cmd": "cat run.txt"}),
        ("shell", {"command": ["sh", "-c", "cat run.txt"]}),
        ("terminal", {"commands": ["cd docs", "cat run.txt"]}),
    ],
)
def test_a_read_stays_exact(tool, arguments):
    assert compress_tool_result(LOG, tool, arguments).text == LOG


def test_a_secret_is_not_stored():
    assert compress_tool_result(LOG, "bash", {"command": "printenv"}).ccr_token is None
    assert store.entries() == []


def test_the_policy_is_that_of_cwd(home):
    (home / "other/.git").mkdir(parents=True)
    (home / "other/.tinyjuice").mkdir()
    (home / "other/.tinyjuice/policy.toml").write_text('version = 1\nprofile = "off"\n')
    assert compress_tool_result(LOG, "run_tests", cwd=str(home / "other")).reason == "profile-off"


def test_repeats_follow_the_callers_key():
    notes = "".join(
        f"{n * 7919 % 997} {'lorem ipsum dolor sit amet'[n % 9 :]}\n" for n in range(99)
    )
    first, again, other = (compress_tool_result(notes, "notes", session=key) for key in "aab")
    assert len(again.text) < len(first.text) / 2 and other.text == first.text


def test_a_retrieval_stays_whole_and_counts_against_its_view():
    token = compress_tool_result(LOG, "run_tests", retrieval_tool="original").ccr_token
    back = compress_tool_result(LOG, "original", {"token": token}, retrieval_tool="original")
    entry = next(ledger.read())
    assert back.text == LOG
    assert (entry.host, entry.reason, entry.originals) == ("library", "retrieval", (token,))


def test_threads_and_async_code_get_views():
    def compress(n):
        return compress_tool_result(f"{LOG}run {n}\n", "shell", {"command": "pytest -v"})

    async def in_a_loop():
        return compress(16)

    with ThreadPoolExecutor(8) as pool:
        got = [*pool.map(compress, range(16)), asyncio.run(in_a_loop())]
    assert [retrieve(each.ccr_token) for each in got] == [f"{LOG}run {n}\n" for n in range(17)]
    assert len(list(ledger.read())) == 17


@pytest.mark.unix("SIGALRM")
def test_the_callers_alarm_is_left_alone(monkeypatch):
    during, run = [], pipeline.run
    monkeypatch.setattr(
        pipeline,
        "run",
        lambda *given: during.append(signal.getsignal(signal.SIGALRM)) or run(*given),
    )
    before = signal.getsignal(signal.SIGALRM)
    signal.alarm(1000)
    try:
        assert compress_tool_result(LOG, "run_tests").applied
    finally:
        left = signal.alarm(0)
    assert during == [before] and left > 900


def test_a_fault_gives_the_output_back_and_a_value_that_is_no_text_is_refused(monkeypatch):
    monkeypatch.setattr(pipeline, "run", lambda *_: 1 / 0)
    result = compress_tool_result(LOG, "run_tests")
    assert (result.text, result.reason) == (LOG, "fault: ZeroDivisionError")
    with pytest.raises(TypeError, match="not list"):
        compress_tool_result(ROWS, "orders")


def test_retrieve_takes_the_parts_that_gaps_name():
    log, rows = store.put(LOG), store.put(json.dumps(ROWS))
    assert retrieve(log, lines="2:3") == "".join(LOG.splitlines(keepends=True)[1:3])
    assert retrieve(log, grep="_77 ") == "78:test_shop.py::test_77 PASSED\n"
    assert retrieve(log, lines="2", chars="1:4") == "test"
    assert json.loads(retrieve(rows, path=".[177]")) == ROWS[177]
    with pytest.raises(ValueError):
        retrieve(log, lines="3:2")
    with pytest.raises(LookupError):
        retrieve(log, lines="900")
