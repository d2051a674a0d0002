"""The official client, in both versions of the protocol. It checks each output schema itself."""

import asyncio
import base64
import sys
from pathlib import Path

import pytest

from tests.mcp.client import connect, text_of
from tests.mcp.support import LOG, ROWS, footer_of
from tinyjuice.storage import ledger, store

SHOP = (sys.executable, Path(__file__).with_name("shop_server.py"))
pytestmark = [
    pytest.mark.parametrize(
        ("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")]
    ),
    # Logging and sampling are deprecated in the later version.
    pytest.mark.filterwarnings("ignore:.*deprecated"),
]


def test_our_server(mode, version):
    async def session():
        async with connect(mode=mode) as client:
            assert client.protocol_version == version
            assert [tool.name for tool in (await client.list_tools()).tools] == ["retrieve"]
            assert await text_of(client, "retrieve", token=store.put(LOG)) == LOG
            bad = await client.call_tool("retrieve", {"token": "123"})
            assert bad.is_error and "Copy the 15 digits" in bad.content[0].text

    asyncio.run(asyncio.wait_for(session(), 60))


def test_the_proxy(mode, version):
    from mcp import types

    heard = []

    async def hear(*event):
        heard.append(event[0].data if len(event) == 1 else event[:2])

    async def sample(_, params):
        said = types.TextContent(type="text", text=str(params.messages[0].content.text == LOG))
        return types.CreateMessageResult(role="assistant", model="fake", content=said)

    async def session():
        callbacks = {"sampling_callback": sample, "logging_callback": hear, "log_level": "info"}
        async with connect(*SHOP, mode=mode, **callbacks) as client:
            assert client.protocol_version == version
            assert (await client.list_tools()).tools[-1].name == "tinyjuice_retrieve"

            tests = await client.call_tool("run_tests", {}, progress_callback=hear)
            tool, token = footer_of(tests.content[0].text)
            assert tests.structured_content == {"result": tests.content[0].text}
            assert await text_of(client, tool, token=token) == LOG

            orders = await client.call_tool("orders", {})
            assert len(orders.content) == 1 and "failed" in orders.content[0].text
            assert orders.structured_content == {"result": ROWS}

            picture = await client.call_tool("picture", {})
            assert base64.b64decode(picture.content[0].data) == bytes(range(256)) * 40
            assert (await client.call_tool("no_such_tool", {})).is_error
            if mode == "legacy":  # later, a server sends no requests
                assert await text_of(client, "ask") == "True"
            await cancel_a_call(client)

    asyncio.run(asyncio.wait_for(session(), 60))
    assert set(heard) == {(1, 2), "working"}
    assert next(ledger.read()).family == "mcp__shop__orders"


async def cancel_a_call(client):
    async def cancel(*_):
        waiting.cancel()

    waiting = asyncio.create_task(client.call_tool("wait", {}, progress_callback=cancel))
    while not Path("cancelled").exists():
        await asyncio.sleep(0.02)
