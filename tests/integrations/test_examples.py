"""Each example under its real framework. A fake model follows one script."""

import asyncio
import json
import re
from pathlib import Path

import pytest

from tests.conversation.support import is_stub, source, token_of
from tests.mcp.support import LOG, ROWS, footer_of
from tinyjuice.storage import ledger


def shell(command: str) -> str:
    """Run a command."""
    return LOG


def orders() -> list[dict]:
    """List the orders."""
    return ROWS


def next_call(seen):
    """The tool and arguments that follow these results, or None at the end."""
    if not seen:
        return "shell", {"command": "pytest -v"}
    tool, token = footer_of(seen[0])
    steps = [
        (tool, {"token": token}),
        (tool, {"token": token, "lines": re.search(r"--lines (\d+:\d+)", seen[0])[1]}),
        (tool, {"token": "123"}),
        ("shell", {"command": "cat run.txt"}),
        ("orders", {}),
        None,
    ]
    return steps[len(seen) - 1]


def langchain(seen, is_async=False):
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from with_langchain import Tinyjuice

    class Fake(BaseChatModel):
        _llm_type = property(lambda self: "fake")

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *_, **__):
            seen[:] = [message.content for message in messages if message.type == "tool"]
            step = next_call(seen)
            calls = [{"name": step[0], "args": step[1], "id": str(len(seen))}] if step else []
            return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])

    agent = create_agent(Fake(), [shell, orders], middleware=[Tinyjuice()])
    prompt = {"messages": [("user", "go")]}
    return asyncio.run(agent.ainvoke(prompt)) if is_async else agent.invoke(prompt)


def langchain_async(seen):
    langchain(seen, is_async=True)


def pydantic_ai(seen):
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from with_pydantic_ai import Tinyjuice

    def fake(messages, _):
        parts = [part for message in messages for part in message.parts]
        seen[:] = [part.model_response_str() for part in parts if part.part_kind == "tool-return"]
        step = next_call(seen)
        return ModelResponse([ToolCallPart(*step) if step else TextPart("done")])

    agent = Agent(FunctionModel(fake), tools=[shell, orders], capabilities=[Tinyjuice()])
    asyncio.run(agent.run("go"))


def openai_agents(seen):
    from agents import Agent, RunConfig, Runner, function_tool
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
    from with_openai_agents import RETRIEVE, Tinyjuice

    def fake(call):
        seen[:] = [item["output"] for item in call.input if "output" in item]
        step = next_call(seen)
        return [function_call(*step, call_id=str(len(seen))) if step else assistant_message("done")]

    # This framework would send a list in Python's notation.
    as_json = function_tool(lambda: json.dumps(orders()), name_override="orders")
    model = ScriptedModel([ModelStep(responder=fake)] * 7)
    agent = Agent("shop", model=model, tools=[function_tool(shell), as_json, RETRIEVE])
    config = RunConfig(tracing_disabled=True, call_model_input_filter=Tinyjuice())
    asyncio.run(Runner.run(agent, "go", run_config=config))


@pytest.mark.parametrize("run", [langchain, langchain_async, pydantic_ai, openai_agents])
def test_the_model_gets_views_and_can_open_them(run, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    run(seen := [])
    view, whole, gap, advice, read, table = seen
    assert len(view) < len(LOG) / 10
    assert whole == read == LOG
    first, last = map(int, re.search(r"--lines (\d+):(\d+)", view).groups())
    assert gap.splitlines() == LOG.splitlines()[first - 1 : last]
    assert "Copy the 15 digits" in advice
    assert footer_of(table) and "failed" in table
    reasons = [entry.reason for entry in ledger.read()]
    assert (reasons.count("compressed"), reasons.count("retrieval")) == (2, 3)


def test_a_chat_ages_after_a_pause_and_guards_its_files(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    import ageing_chat
    from agents import Agent, function_tool
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

    files, seen = {"cart.py": source("cart")}, []

    def read_file(path: str) -> str:
        return files[path]

    def write_file(path: str, content: str) -> str:
        files[path] = content
        return "Written."

    def script():
        yield "read_file", {"path": "cart.py"}
        yield from [("shell", {"command": "pytest"})] * 2
        yield None
        assert seen[0] == source("cart"), "the cache is still warm"
        yield None
        stub = seen[0]
        assert is_stub(stub)
        yield "write_file", {"path": "copy.py", "content": stub}
        yield "write_file", {"path": "cart.py", "content": "pass"}
        assert "Read cart.py first" in seen[-1]
        assert files == {"cart.py": source("cart")}
        yield "tinyjuice_retrieve", {"token": token_of(stub)}
        assert seen[-1] == source("cart")
        yield "write_file", {"path": "cart.py", "content": "pass"}
        yield None

    steps = script()

    def fake(call):
        seen[:] = [item["output"] for item in call.input if "output" in item]
        step = next(steps)
        return [function_call(*step, call_id=str(len(seen))) if step else assistant_message("done")]

    tools = list(map(function_tool, (shell, read_file, write_file)))
    model = ScriptedModel([ModelStep(responder=fake)] * 10)
    chat = ageing_chat.Chat(Agent("shop", model=model, tools=tools))
    asyncio.run(chat.say("Why do the tests fail?"))
    asyncio.run(chat.say("Thanks."))
    monkeypatch.setattr(ageing_chat, "CACHE_SECONDS", -1)
    asyncio.run(chat.say("Back again. Empty the cart."))
    assert files == {"cart.py": "pass"}
