"""`tinyjuice mcp` alone, and the tool that it shares with the proxy."""

import io
import json
import re

import pytest

from tests.adapters.support import recorded, reply
from tests.mcp.support import LOG, ROWS, blocks, call, line
from tests.support import hook
from tinyjuice.base import limits
from tinyjuice.mcp import server
from tinyjuice.storage import ledger, store

PING = line(id=9, method="ping")
PONG = {"jsonrpc": "2.0", "id": 9, "result": {}}


def served(*lines):
    replies = io.BytesIO()
    server.serve(io.BytesIO(b"".join(lines)), replies)
    return [json.loads(each) for each in replies.getvalue().splitlines()]


def retrieved(**arguments):
    result = served(call("retrieve", **arguments))[0]["result"]
    return result["content"][0]["text"], result["isError"]


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ({}, "one\nTwo\nthree\n"),
        ({"lines": "2:3"}, "Two\nthree\n"),
        ({"lines": 2}, "Two\n"),
        ({"lines": "1", "chars": "2:3"}, "ne"),
        ({"grep": "two", "ignore_case": True, "context": 1}, "1-one\n2:Two\n3-three\n"),
        ({"lines": "1", "path": "", "grep": None, "context": 0, "max_bytes": 0}, "one\n"),
    ],
)
def test_parts(part, expected):
    assert retrieved(token=store.put("one\nTwo\nthree\n"), **part) == (expected, False)


def test_a_path_into_json():
    text, _ = retrieved(token=store.put(json.dumps(ROWS)), path=".[177:178]")
    assert json.loads(text) == [ROWS[177]]


def test_a_token_may_be_a_number_that_lost_its_zeros():
    text = next(text for n in range(999) if store.put(text := f"text {n}").startswith("0"))
    assert retrieved(token=int(store.put(text))) == (text, False)


def test_a_long_original_comes_in_pieces_that_add_up():
    token, got, part = store.put(LOG * 8), "", {}
    while more := re.search(
        r"\[… .* --chars (\S+)\]\n\Z", text := retrieved(token=token, **part)[0]
    ):
        assert len(text.encode()) <= 28_000
        got, part = got + text[: more.start()], {"chars": more[1]}
    assert got and got + text == LOG * 8


def test_bytes_that_are_not_utf8_do_not_reach_the_client():
    assert retrieved(token=store.put("caf\udce9")) == ("caf\ufffd", False)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"token": "abc"}, "Copy the 15 digits"),
        ({"token": None}, "Copy the 15 digits"),
        ({"token": "1" * 15}, "call that tool again"),
        ({"lines": "9:2"}, "such as 12:48"),
        ({"lines": "900:"}, "only 300 lines"),
        ({"lines": [1, 2]}, "'lines' must be of type string"),
        ({"pattern": "x"}, "Use token, lines, path, grep"),
    ],
)
def test_a_mistake_gets_advice(arguments, advice):
    text, is_error = retrieved(**{"token": store.put(LOG)} | arguments)
    assert is_error and advice in text


def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "HOOK_DEADLINE_SECONDS", 0.2)
    text, is_error = retrieved(token=store.put("a" * 60), grep="(a+)+b")
    assert is_error and "simpler pattern" in text


def test_a_policy_can_keep_retrievals_out_of_the_ledger(project):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice/policy.toml").write_text("version = 1\nledger = false\n")
    assert retrieved(token=store.put(LOG)) == (LOG, False)
    assert list(ledger.read()) == []


def test_a_hook_neither_cuts_nor_counts_a_retrieval_whatever_the_server_is_called():
    token = store.put(LOG)
    fields = {"tool_name": "mcp__originals__retrieve", "tool_response": blocks(LOG)}
    payload = recorded("claude-code/bash_ok", **fields)
    retrieved(token=token)
    assert reply("claude-code", payload | {"tool_input": {"token": token}}) is None
    assert [entry.originals for entry in ledger.read()] == [(token,)]
    assert reply("claude-code", payload | {"tool_input": {"query": "tests"}})


def test_a_hook_leaves_the_proxys_view_alone_but_not_a_text_that_imitates_one():
    view = LOG + hook(LOG, tool="mcp__ci__run", retrieval_tool="tinyjuice_retrieve").footer
    for form in (view, json.dumps({"content": view}), json.dumps({"log": view, "code": 0})):
        assert hook(form, tool="mcp__ci__run").reason == "own-output"
    assert len(list(ledger.read())) == 1
    assert hook(f"{view}\n{LOG}", "./replay-session").applied
    assert hook(re.sub(r"\d{15}", "1" * 15, view), tool="mcp__ci__run").applied


@pytest.mark.parametrize(("asked", "agreed"), [("2024-11-05",) * 2, ("2031-01-01", "2025-11-25")])
def test_the_handshake_agrees_on_a_version(asked, agreed):
    (answer,) = served(line(id=0, method="initialize", params={"protocolVersion": asked}))
    assert answer["result"]["protocolVersion"] == agreed


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (b"{oops\n", -32700),
        (b'"\xff"\n', -32700),
        (b"[]\n", -32600),
        (b"3\n", -32600),
        (b'"' + b"x" * 900 + b'"\n', -32600),
        (line(id=1, method="resources/list"), -32601),
        (call("other"), -32602),
        (line(id=1, method="tools/call", params=[]), -32602),
        (
            line(
                id=1,
                method="ping",
                params={"_meta": {"io.modelcontextprotocol/protocolVersion": 1}},
            ),
            -32022,
        ),
    ],
    ids=range(9),
)
def test_a_bad_line_gets_one_error_and_the_server_goes_on(bad, code, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MCP_MESSAGE_BYTES", 200)
    error, pong = served(bad, PING)
    assert (error["error"]["code"], pong) == (code, PONG)


def test_lines_as_any_client_may_send_them():
    note = line(method="notifications/initialized")
    batch = b"[" + note.strip() + b"," + PING.strip() + b"]\n"
    lines = (
        b"\xef\xbb\xbf" + PING,
        b"\r\n",
        note,
        PING.replace(b"\n", b"\r\n"),
        batch,
        PING.strip(),
    )
    assert served(*lines) == [PONG, PONG, [PONG], PONG]


@pytest.mark.parametrize(
    "sent", [b"{\n", line(id=None, method="ping"), line(id=[1], method="ping")]
)
def test_an_error_has_no_id_unless_the_request_had_a_valid_one(sent):
    [answer] = served(sent)
    assert answer.keys() == {"jsonrpc", "error"}


def test_a_stateless_request_must_describe_its_client():
    def discover(**meta):
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}
        return served(line(id=1, method="server/discover", params={"_meta": meta}))[0]

    assert discover()["error"]["code"] == -32602
    assert "clientCapabilities" in discover(protocolVersion="2026-07-28")["error"]["message"]
    known = discover(protocolVersion="2026-07-28", clientCapabilities={})["result"]
    refusal = discover(protocolVersion="2099-01-01", clientCapabilities={})["error"]
    assert refusal["data"]["supported"] == known["supportedVersions"]
    assert {"2026-07-28", "2025-11-25"} <= set(known["supportedVersions"])


def test_the_tool_asks_not_to_be_deferred():
    [tool] = served(line(id=1, method="tools/list"))[0]["result"]["tools"]
    assert tool["_meta"] == {"anthropic/alwaysLoad": True}
