"""The providers' formats, as dicts and as their SDKs' objects, checked against the SDKs' types."""

import copy
import json
from collections.abc import Iterator

import anthropic.types as claude
import pytest
from openai.types import chat, responses
from pydantic import BaseModel, TypeAdapter

import tinyjuice
from tests.conversation.support import conversation, is_stub, log, original_of, read, run, source

THINKING = {"type": "thinking", "thinking": "Build it first.", "signature": "c2ln"}
MARK = {"type": "ephemeral"}
WRITE = {"path": "café.py", "content": source("new")}


def sent(value):
    """What an SDK puts on the wire. Its types validate lists lazily, so they are read here."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    if isinstance(value, dict):
        return {key: sent(item) for key, item in value.items()}
    return [sent(item) for item in value] if isinstance(value, list | Iterator) else value


def aged_as(item_type, messages):
    """The aged messages as they are sent. The type must accept each, and every key of it."""
    before = copy.deepcopy(messages)
    aged = tinyjuice.age(messages)
    assert messages == before
    assert tinyjuice.age(aged) == aged
    adapter = TypeAdapter(item_type)
    for item in sent(aged):
        assert sent(adapter.validate_python(item)) == item
    return sent(aged)


@pytest.mark.parametrize("as_objects", [False, True])
def test_anthropic(as_objects):
    blocks = [
        {"type": "text", "text": log("a"), "cache_control": MARK},
        {"type": "text", "text": "b"},
    ]
    messages = conversation(run("make", blocks, is_error=True), ("write_file", WRITE, "Written."))
    for message in messages[1::2]:
        if isinstance(message["content"], list):
            message["content"].insert(0, THINKING)
    messages[5]["content"] = [{"type": "redacted_thinking", "data": "c2ln"}]
    for message in messages[1::2] if as_objects else ():
        message["content"] = TypeAdapter(list[claude.ContentBlock]).validate_python(
            message["content"]
        )

    aged = aged_as(claude.MessageParam, messages)
    assert "thinking" not in json.dumps(aged)
    assert len(aged) == len(messages) - 1, "a message of thinking alone goes with it"
    (result,) = aged[2]["content"]
    (block,) = result["content"]
    assert (result["is_error"], block["cache_control"]) == (True, MARK)
    assert original_of(block["text"]) == log("a") + "\nb"
    assert original_of(aged[3]["content"][0]["input"]["aged_content"]) == WRITE["content"]


def test_thinking_stays_if_nothing_ages():
    messages = conversation(run("pwd", "/shop"))
    messages[1]["content"].insert(0, THINKING)
    assert tinyjuice.age(messages) == messages


def chat_turn(tool, arguments, output, id="call_0"):
    call = {"id": id, "type": "function", "function": {"name": tool, "arguments": arguments}}
    reply = {"role": "assistant", "content": None, "tool_calls": [call]}
    return [reply, {"role": "tool", "tool_call_id": id, "content": output}]


@pytest.mark.parametrize("as_objects", [False, True])
def test_chat_completions_even_where_every_call_has_one_id(as_objects):
    messages = [
        {"role": "developer", "content": log("rules")},
        {"role": "user", "content": [{"type": "text", "text": "Fix the shop."}]},
        *chat_turn("bash", '{"command": "make"}', log("make")),
        *chat_turn("bash", '{"command": "printenv"}', log("variable")),
        *chat_turn("write_file", json.dumps(WRITE), "Written."),
        *chat_turn("bash", '{"command": "ma', [{"type": "text", "text": log("usage")}]),
        *chat_turn("bash", '{"command": "make"}', log("again")) * 2,
    ]
    if as_objects:
        messages[2::2] = map(chat.ChatCompletionMessage.model_validate, messages[2::2])
    aged = aged_as(chat.ChatCompletionMessageParam, messages)
    assert [at for at, one in enumerate(sent(messages)) if aged[at] != one] == [3, 6, 9]
    assert original_of(aged[3]["content"]) == log("make")
    assert original_of(aged[9]["content"][0]["text"]) == log("usage")
    written = json.loads(aged[6]["tool_calls"][0]["function"]["arguments"])
    assert (written["path"], original_of(written["aged_content"])) == tuple(WRITE.values())


def function_turn(id, tool, arguments, output):
    call = {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": tool}
    answer = {"type": "function_call_output", "call_id": id, "output": output}
    return [call | {"arguments": json.dumps(arguments)}, answer]


@pytest.mark.parametrize("as_objects", [False, True])
def test_responses(as_objects):
    patch = f"*** Begin Patch\n*** Add File: new.py\n{source('new')}*** End Patch"
    image = [{"type": "input_text", "text": log("page")}, {"type": "input_image", "file_id": "f"}]
    streams = {"stdout": log("out"), "stderr": "boom", "outcome": {"type": "exit", "exit_code": 2}}
    items = [
        {"role": "user", "content": "Fix the shop."},
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"},
        *function_turn("1", "bash", {"cmd": "make"}, log("make")),
        *function_turn("2", "screenshot", {}, image),
        {"type": "custom_tool_call", "call_id": "3", "name": "apply_patch", "input": patch},
        {"type": "custom_tool_call_output", "call_id": "3", "output": "Done."},
        {"type": "shell_call", "call_id": "4", "action": {"commands": ["make test"]}},
        {"type": "shell_call_output", "call_id": "4", "output": [streams]},
        *function_turn("5", "bash", {"cmd": "make"}, log("again")),
        *function_turn("6", "bash", {"cmd": "make"}, log("again")),
    ]
    for at in (1, 2, 4, 6) if as_objects else ():
        items[at] = TypeAdapter(responses.ResponseOutputItem).validate_python(items[at])
    aged = aged_as(responses.ResponseInputItemParam, items)
    assert [at for at, one in enumerate(sent(items)) if aged[at] != one] == [3, 6, 9]
    assert original_of(aged[3]["output"]) == log("make")
    assert original_of(aged[6]["input"]) == patch
    (run_of_tests,) = aged[9]["output"]
    assert "exit code 2" in run_of_tests["stdout"]
    assert original_of(run_of_tests["stdout"]) == log("out") + "\nboom"


def test_an_editor_tools_action_is_no_shell_command():
    view = ("str_replace_based_edit_tool", {"command": "view", "path": "a.py"}, source("a"))
    aged = tinyjuice.age(conversation(view))
    assert "the file as it was then" in aged[2]["content"][0]["content"]
    create = {"command": "create", "path": "a.py", "file_text": "pass"}
    assert tinyjuice.refusal(aged, view[0], create)


def test_an_empty_conversation_and_a_call_that_awaits_its_result():
    assert tinyjuice.age([]) == []
    waiting = tuple(conversation(read("a.py"))[:-1])
    aged = tinyjuice.age(waiting)
    assert is_stub(aged[2]["content"][0]["content"])
    assert aged[-1] is waiting[-1]


@pytest.mark.parametrize(
    ("messages", "error", "words"),
    [
        ("hello", TypeError, "a list of messages, not str"),
        ({"messages": []}, TypeError, "a list of messages, not dict"),
        (None, TypeError, "not NoneType"),
        (["hello"], TypeError, r"messages\[0\] .* it is a str"),
        (
            [{"role": "user", "content": "a"}, {"text": "b"}],
            ValueError,
            r"messages\[1\] .* no role",
        ),
        ([{"type": "human", "content": "a"}], ValueError, "no role"),
        ([{"type": "banana"}], ValueError, "no role"),
        ([{"role": "model", "parts": []}], ValueError, "its role is 'model'"),
        ([{"role": "user", "parts": []}], TypeError, "its content is NoneType"),
        ([{"role": "user", "content": [{"text": "a"}]}], ValueError, "block 0 .* no type"),
        ([{"role": "tool", "content": "a"}], ValueError, "lacks the id"),
        ([{"role": "assistant", "tool_calls": [{"id": "1"}]}], ValueError, "its name"),
    ],
)
def test_what_is_not_a_conversation_gets_a_clear_error(messages, error, words):
    with pytest.raises(error, match=words):
        tinyjuice.age(messages)
