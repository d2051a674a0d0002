"""The proxy in front of the real Playwright and filesystem servers."""

import asyncio
import functools
import http.server
import json
import os
import re
import shutil
import threading
from pathlib import Path

import pytest

from tests.mcp.client import connect, text_of
from tests.mcp.support import LOG, footer_of

SERVERS = Path(os.environ["TINYJUICE_TEST_MCP_SERVERS"], "node_modules/.bin")


@pytest.fixture
def shop(project):
    """The address of a page of orders, on loopback."""
    rows = "".join(
        f"<tr><td><a href='/orders/{n}'>Order {n}</a><td>{n * 37 % 500}.00<td>paid<td>"
        f"<button onclick=\"document.title = 'Refunded order {n}'\">Refund {n}</button>"
        for n in range(40)
    )
    (project / "index.html").write_text(
        f"<title>Orders</title><h1>Orders</h1><table>{rows}</table>"
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=project)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def processes_in(folder):
    """Other processes that work in `folder`, as all that the proxy starts do."""
    return [
        link.parent.name
        for link in Path("/proc").glob("[0-9]*/cwd")
        if os.path.exists(link) and int(link.parent.name) != os.getpid()
        if os.path.samefile(link, folder)
    ]


def test_a_ref_from_a_view_can_be_clicked(shop, project):
    chromium = shutil.which("chromium")
    assert chromium, "install Debian's chromium"
    # Chromium's sandbox refuses to run as root, which CI is.
    flags = ("--headless", "--isolated", "--no-sandbox", "--executable-path", chromium)

    async def session():
        async with connect(SERVERS / "playwright-mcp", *flags) as client:
            await client.list_tools()
            await text_of(client, "browser_navigate", url=shop)
            view = await text_of(client, "browser_snapshot")
            tool, token = footer_of(view)
            original = await text_of(client, tool, token=token, max_bytes=10**6)
            assert 'button "Refund 17" [ref=' in original and len(view) < len(original) * 0.8
            ref = re.search(r'"Refund 17".*?\b((?:f\d+)?e\d+)\b', view)[1]
            await text_of(client, "browser_click", element="Refund 17", target=ref)
            title = await text_of(client, "browser_evaluate", function="() => document.title")
            assert "Refunded order 17" in title
            assert len(processes_in(project)) >= 3
        while processes_in(project):
            await asyncio.sleep(0.1)

    asyncio.run(asyncio.wait_for(session(), 120))


def test_reads_stay_exact_and_a_tree_is_compacted_in_both_its_forms(project):
    (project / "run.log").write_text(LOG)
    (project / "src").mkdir()
    for n in range(150):
        (project / f"src/module_{n}.py").touch()

    async def session():
        async with connect(SERVERS / "mcp-server-filesystem", project) as client:
            await client.list_tools()
            path = str(project / "run.log")
            for reader in ("read_file", "read_text_file"):
                read = await client.call_tool(reader, {"path": path})
                assert (read.content[0].text, read.structured_content) == (LOG, {"content": LOG})
            assert LOG in await text_of(client, "read_multiple_files", paths=[path])

            tree = await client.call_tool("directory_tree", {"path": str(project / "src")})
            assert tree.structured_content == {"content": tree.content[0].text}
            tool, token = footer_of(tree.content[0].text)
            assert len(json.loads(await text_of(client, tool, token=token))) == 150

    asyncio.run(asyncio.wait_for(session(), 60))
