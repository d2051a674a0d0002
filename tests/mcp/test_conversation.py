"""The proxy's changes to messages, and all that it must leave alone."""

import json
import time

import pytest

from tests.mcp.support import LOG, ROWS, blocks, call, footer_of, line
from tests.reports import books
from tinyjuice import retrieve
from tinyjuice.base import limits
from tinyjuice.engine import pipeline
from tinyjuice.mcp import results
from tinyjuice.mcp.conversation import Conversation
from tinyjuice.storage import ledger, store

ANSWER = line(id=1, result={"content": blocks(LOG)})


@pytest.fixture
def proxy():
    return Conversation()


def listed(proxy, *tools, **fields):
    proxy.from_client(line(id="list", method="tools/list"))
    page = line(id="list", result={"tools": tools, **fields})
    return [tool["name"] for tool in json.loads(proxy.from_server(page))["result"]["tools"]]


def result_of(proxy, result, tool="run", **arguments):
    assert proxy.from_client(call(tool, **arguments)) is None
    return json.loads(proxy.from_server(line(id=1, result=result)))["result"]


def view_of(proxy, text=LOG, tool="run", **arguments):
    return result_of(proxy, {"content": blocks(text)}, tool, **arguments)["content"][0]["text"]


def ask(proxy, tool, **arguments):
    return json.loads(proxy.answer(proxy.from_client(call(tool, **arguments))))["result"]


def test_a_view_names_the_tool_that_opens_it_and_both_are_counted(proxy):
    assert listed(proxy, {"name": "run"}) == ["run", "tinyjuice_retrieve"]
    tool, token = footer_of(view_of(proxy))
    assert ask(proxy, tool, token=token)["content"] == blocks(LOG)
    retrieval, view = ledger.read()
    assert (view.host, view.family, view.originals) == ("mcp", "mcp__server__run", (token,))
    assert (retrieval.reason, retrieval.originals) == ("retrieval", (token,))
    assert books.report("stats")["total"]["views_retrieved"] == 1


def test_only_the_text_changes_in_a_changed_line(proxy):
    start = b'\xef\xbb\xbf { "result" : {"content":[ {"type":"image","data":"AA\\/"}, {"text": '
    end = (
        b' ,"type":"text"}],\t"structuredContent":{"a":1.10,"a":1e400,"b":"\\u00e9\xc3\xa9\\ud83d",'
        b'"c":123456789012345678901234567890}}, "id":1,"jsonrpc":"2.0"}\r\n'
    )
    proxy.from_client(call("run").replace(b"\n", b"\r\n"))
    got = proxy.from_server(start + json.dumps(LOG).encode() + end)
    assert got.startswith(start) and got.endswith(end)
    assert retrieve(footer_of(json.loads(got[len(start) : -len(end)]))[1]) == LOG


UNTOUCHED = {
    "an error result": line(id=1, result={"content": blocks(LOG), "isError": True}),
    "a protocol error": line(id=1, error={"code": -1, "message": LOG}),
    "a question": line(id=1, result={"resultType": "input_required", "requestState": LOG}),
    "a resource": line(id=1, result={"content": [{"type": "resource", "resource": {"text": LOG}}]}),
    "text for the user": line(
        id=1, result={"content": [blocks(LOG)[0] | {"annotations": {"audience": ["user"]}}]}
    ),
    "another id": ANSWER.replace(b'"id": 1', b'"id": "1"'),
    "an id that is a list": ANSWER.replace(b'"id": 1', b'"id": [1]'),
    "a batch": b"[" + ANSWER.strip() + b"]\n",
    "cut off": ANSWER[:-9] + b"\n",
    "not UTF-8": ANSWER.replace(b"test_7 ", b"test_\xff "),
    "too deep": b"[" * 100_000 + b"\n",
    "wrong types": line(id=1, result={"content": [None, 3, {"type": "text", "text": [LOG]}]}),
    "no object": line(id=1, result=[LOG]),
    "a blank line": b"\r\n",
}


@pytest.mark.parametrize("name", UNTOUCHED)
def test_other_lines_pass_in_both_directions(proxy, name):
    proxy.from_client(call("run"))
    assert proxy.from_client(UNTOUCHED[name]) is None
    assert proxy.from_server(UNTOUCHED[name]) == UNTOUCHED[name]
    assert list(ledger.read()) == []


def test_the_servers_own_request_may_have_the_id_of_a_waiting_call(proxy):
    proxy.from_client(call("run"))
    request = line(id=1, method="sampling/createMessage", params={"content": blocks(LOG)})
    assert proxy.from_server(request) == request
    assert proxy.from_client(line(id=1, result={"content": blocks("hi")})) is None
    assert b"[compact view]" in proxy.from_server(ANSWER)


@pytest.mark.parametrize(
    "later",
    [line(method="notifications/cancelled", params={"requestId": 1}), line(id=1, method="ping")],
)
def test_a_cancelled_call_is_forgotten(proxy, later):
    proxy.from_client(call("run"))
    assert proxy.from_client(later) is None
    assert proxy.from_server(ANSWER) == ANSWER


def test_many_small_blocks_are_one_result_and_other_blocks_keep_their_places(proxy):
    rows, image = [json.dumps(row, indent=2) for row in ROWS], {"type": "image", "data": "AA=="}
    content = [*blocks("Found these:", *rows), image, *blocks("The log:", LOG)]
    before, table, picture, label, log = result_of(proxy, {"content": content})["content"]
    assert [before, picture, label] == [*blocks("Found these:"), image, *blocks("The log:")]
    assert "failed" in table["text"]
    assert retrieve(footer_of(table["text"])[1]) == "\n".join(rows)
    assert retrieve(footer_of(log["text"])[1]) == LOG


def of_field(field, **more):
    return {"type": "object", "properties": {"out": field}, **more}


@pytest.mark.parametrize(
    ("schema", "takes_view"),
    [
        (None, True),
        (of_field({"type": "string"}, required=["out"], additionalProperties=False), True),
        (of_field({"type": "string", "minLength": 5000}), False),
        (of_field({"type": "string", "pattern": "PASSED$"}), False),
        (of_field({"$ref": "#/$defs/log"}), False),
        (of_field({"type": "string"}, allOf=[of_field({"minLength": 5000})]), False),
        ({"type": "object", "additionalProperties": {"minLength": 5000}}, False),
    ],
)
def test_a_structured_copy_gets_the_view_only_if_its_schema_allows(proxy, schema, takes_view):
    listed(proxy, {"name": "run"} | ({"outputSchema": schema} if schema else {}))
    got = result_of(proxy, {"content": blocks(LOG, LOG), "structuredContent": {"out": LOG, "n": 1}})
    view = got["content"][0]["text"]
    assert footer_of(view)
    assert got["structuredContent"] == {"out": view if takes_view else LOG, "n": 1}


def test_a_structured_copy_stays_whole_while_its_schema_is_unknown(proxy):
    got = result_of(proxy, {"content": blocks(LOG), "structuredContent": {"out": LOG}})
    assert footer_of(got["content"][0]["text"]) and got["structuredContent"] == {"out": LOG}


@pytest.mark.parametrize(
    ("shape", "schema", "takes_view"),
    [
        (lambda text: text, {"type": "string"}, True),
        (lambda text: text, {"type": "string", "minLength": 5000}, False),
        (lambda text: [1, {"runs": [text]}], {}, True),
        (lambda text: [text], {"items": {"pattern": "PASSED$"}}, False),
        (lambda text: [text], {"prefixItems": [{"const": LOG}]}, False),
    ],
)
def test_structured_content_may_be_any_value(proxy, shape, schema, takes_view):
    listed(proxy, {"name": "run", "outputSchema": schema})
    got = result_of(proxy, {"content": blocks(LOG), "structuredContent": shape(LOG)})
    assert footer_of(view := got["content"][0]["text"])
    assert got["structuredContent"] == shape(view if takes_view else LOG)


@pytest.mark.parametrize("cursor", ["2", ""])
def test_no_view_is_made_until_the_page_with_our_tool_is_sent(proxy, cursor):
    assert listed(proxy, {"name": "run"}, nextCursor=cursor) == ["run"]
    assert view_of(proxy) == LOG
    assert listed(proxy) == ["tinyjuice_retrieve"]
    assert footer_of(view_of(proxy))


def test_no_view_is_made_for_a_client_that_lists_tools_in_a_batch(proxy):
    assert proxy.from_client(b'[{"id":5,"method":"tools/list"}]\n') is None
    assert view_of(proxy) == LOG


def test_our_tool_gives_way_to_the_servers_of_the_same_name(proxy):
    listed(proxy, {"name": "tinyjuice_retrieve"}, nextCursor="2")
    assert listed(proxy, {"name": "tinyjuice_retrieve_2"})[1] == "tinyjuice_retrieve_3"
    tool, token = footer_of(view_of(proxy))
    assert (tool, ask(proxy, tool, token=token)["content"]) == ("tinyjuice_retrieve_3", blocks(LOG))
    assert view_of(proxy, tool="tinyjuice_retrieve", token=token) == LOG


def test_the_policy_applies(proxy, home):
    assert view_of(proxy, tool="read_text_file", path="run.txt") == LOG
    assert view_of(proxy, tool="execute", command="cat run.txt") == LOG
    assert "[compact view]" not in view_of(proxy, tool="get_secret")
    assert store.entries() == []
    (home / ".config/tinyjuice").mkdir(parents=True)
    (home / ".config/tinyjuice/policy.toml").write_text(
        'version = 1\n[[override]]\ntool = "mcp__My_CI__run"\nraw = true\n'
    )
    assert footer_of(view_of(proxy))
    proxy.from_client(line(id=0, method="initialize"))
    proxy.from_server(line(id=0, result={"serverInfo": {"name": "My CI"}}))
    assert view_of(proxy) == LOG


def test_a_second_proxy_leaves_a_view_alone(proxy, monkeypatch):
    rows = [{"id": n, "word": f"w{n * 7919 % 1000}"} for n in range(200)]
    view = view_of(proxy, json.dumps(rows, indent=2))
    assert footer_of(view) and len(view) > 1000
    assert view_of(Conversation(), view) == view
    assert len(list(ledger.read())) == 1


@pytest.mark.parametrize(("module", "name"), [(results, "compacted"), (pipeline, "run")])
def test_on_a_fault_the_result_passes_and_the_next_is_compacted(proxy, monkeypatch, module, name):
    with monkeypatch.context() as broken:
        broken.setattr(module, name, lambda *_: 1 / 0)
        assert view_of(proxy) == LOG
    assert ledger.recent_faults()[0].startswith("mcp: fault: ZeroDivisionError")
    assert footer_of(view_of(proxy))


def test_one_deadline_covers_all_blocks(proxy, monkeypatch):
    started = []
    monkeypatch.setattr(limits, "HOOK_DEADLINE_SECONDS", 0.2)
    monkeypatch.setattr(pipeline, "run", lambda *_: (started.append(1), time.sleep(30)))
    assert result_of(proxy, {"content": blocks(LOG, LOG)}) == {"content": blocks(LOG, LOG)}
    assert len(started) <= 1 and "DeadlineError" in ledger.recent_faults()[0]


@pytest.mark.parametrize("tools", [None, "run", [3], [{"name": []}]])
def test_a_malformed_list_of_tools_passes(proxy, tools):
    proxy.from_client(line(id=1, method="tools/list"))
    assert proxy.from_server(page := line(id=1, result={"tools": tools})) == page
