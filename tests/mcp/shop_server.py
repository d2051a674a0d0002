"""A small server on the official SDK, for the proxy to stand in front of."""

import warnings
from pathlib import Path

import anyio
from mcp import types
from mcp.server.mcpserver import Context, Image, MCPServer
from support import LOG, ROWS

warnings.simplefilter("ignore")
server = MCPServer("shop")


@server.tool()
async def run_tests(context: Context) -> str:
    await context.report_progress(1, 2)
    await context.info("working")
    return LOG


@server.tool()
def orders() -> list[dict]:
    return ROWS


@server.tool()
def picture() -> Image:
    return Image(data=bytes(range(256)) * 40, format="png")


@server.tool()
async def ask(context: Context) -> str:
    question = types.SamplingMessage(role="user", content=types.TextContent(type="text", text=LOG))
    return (await context.session.create_message([question], max_tokens=5)).content.text


@server.tool()
async def wait(context: Context) -> str:
    try:
        await context.report_progress(0, 1)
        await anyio.sleep_forever()
    finally:
        Path("cancelled").touch()


server.run()
