"""The proxy and our own server under a real host, whose hook sees their answers too."""

import json

from tests.hosts.common import MCP_SERVER, succeed
from tests.hosts.harness.claude_code import Call
from tests.hosts.logs import FAILURE, pytest_log
from tests.mcp.support import footer_of
from tests.support import TINYJUICE
from tinyjuice.storage import ledger

SERVERS = {
    "demo": {"command": TINYJUICE, "args": ["mcp", "--", *MCP_SERVER]},
    "originals": {"command": TINYJUICE, "args": ["mcp"]},
}
TOOLS = ("mcp__demo__report", "mcp__demo__tinyjuice_retrieve", "mcp__originals__retrieve")


def test_a_view_and_its_retrievals_arrive_as_they_are_and_count_once(claude):
    succeed("install", "claude-code")
    view, *originals = claude(
        Call(TOOLS[0], {"tests": 200}),
        *(Call(tool, lambda texts: {"token": footer_of(texts[0])[1]}) for tool in TOOLS[1:]),
        allow=TOOLS,
        args=["--mcp-config", json.dumps({"mcpServers": SERVERS})],
    ).texts

    assert FAILURE in view and len(view) < len(pytest_log(200)) / 5
    assert [text.strip() for text in originals] == [pytest_log(200).strip()] * 2
    entered = [(entry.host, entry.reason) for entry in ledger.read()]
    assert entered == [("mcp", "retrieval"), ("mcp", "retrieval"), ("mcp", "compressed")]
