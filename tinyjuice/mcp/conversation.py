"""What the proxy knows of one client and its server, and the few messages that it changes.

`from_client` may run in another thread than the rest, which needs the main thread for its deadline.
"""

import re

from tinyjuice.adapters import Json, payloads
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import object_at, text_at
from tinyjuice.base import deadline
from tinyjuice.base.json_spans import spelled
from tinyjuice.base.reasons import Reason
from tinyjuice.engine import faults
from tinyjuice.mcp import HOST, results, retrieval_tool, wire

_TOOL = "tinyjuice_retrieve"
_WATCHED = ("initialize", "tools/list", "tools/call")


class Conversation:
    def __init__(self) -> None:
        # The client's requests by id. The server numbers its own requests, which never come here.
        self._waiting: dict[str | int | None, Json] = {}
        self._server_name = "server"
        self._server_tools: dict[str, Json] = {}
        self._our_tool = _TOOL
        # A client that never asks for the list has it from an earlier run.
        self._has_asked_for_tools = self._has_our_tool = False

    def from_client(self, line: bytes) -> Json | None:
        """Takes note of a line. If it calls our tool, returns that request, for `answer`."""
        message = wire.parse(line)
        if isinstance(message, list):
            methods = (text_at(each, "method") for each in message)
            self._has_asked_for_tools |= "tools/list" in methods
        if not isinstance(message, dict) or "method" not in message:
            return None
        method, params = message["method"], object_at(message, "params")
        if method == "notifications/cancelled":
            self._waiting.pop(wire.id_of(params, "requestId"), None)
        if (key := wire.id_of(message)) is None:
            return None
        self._waiting.pop(key, None)
        if method == "tools/call" and params.get("name") == self._our_tool:
            return message
        self._has_asked_for_tools |= method == "tools/list"
        if method in _WATCHED:
            self._waiting[key] = message
        return None

    def answer(self, request: Json) -> bytes:
        arguments = object_at(request["params"], "arguments")
        return wire.line_of(wire.answer(request, retrieval_tool.run(self._our_tool, arguments)))

    def from_server(self, line: bytes) -> bytes:
        """What the client gets for this line. On any fault, that is the line."""
        try:
            with deadline.enforced():
                return self._amended(line) if self._waiting else line
        except Exception as error:
            faults.record(HOST, Reason.FAULT.detailed(type(error).__name__))
            return line

    def _amended(self, line: bytes) -> bytes:
        message = wire.parse(line)
        if not isinstance(message, dict) or "method" in message:
            return line
        request = self._waiting.pop(wire.id_of(message), None)
        if request is None or not (result := object_at(message, "result")):
            return line
        identity = result.get("serverInfo") or object_at(result, "_meta").get(wire.SERVER_KEY)
        if name := text_at(identity, "name"):
            self._server_name = re.sub(r"[^A-Za-z0-9-]+", "_", name)
        if request["method"] == "tools/list":
            return self._with_our_tool(line, result)
        # A client that has listed the tools, but not as far as ours, could not open a gap.
        can_retrieve = self._has_our_tool or not self._has_asked_for_tools
        if request["method"] == "tools/call" and can_retrieve:
            return self._with_views(line, result, object_at(request, "params"))
        return line

    def _with_our_tool(self, line: bytes, page: Json) -> bytes:
        """Our tool goes on the last page, when every name that it could clash with is known."""
        self._server_tools |= {tool["name"]: tool for tool in page["tools"]}
        number = 1
        while self._our_tool in self._server_tools:
            number += 1
            self._our_tool, self._has_our_tool = f"{_TOOL}_{number}", False
        if page.get("nextCursor") is not None:  # an empty string is a cursor too
            return line
        tools = wire.member(wire.result_in(line), "tools")
        ours = spelled(retrieval_tool.definition(self._our_tool))
        added = f",{ours}" if page["tools"] else ours
        self._has_our_tool = True
        return wire.edited(tools.text, [(tools.end - 1, tools.end - 1, added)])

    def _with_views(self, line: bytes, result: Json, params: Json) -> bytes:
        name = params["name"]
        # Named as hosts name it to a hook, so that one policy serves both.
        tool = f"mcp__{self._server_name}__{name}"
        call = payloads.tool_call(HOST, tool, params.get("arguments"), None, Flags())
        call = call.with_reader(retrieval_tool=self._our_tool)
        return results.compacted(line, result, call, self._server_tools.get(name))
