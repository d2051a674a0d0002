"""LangChain: `create_agent(model, tools, middleware=[Tinyjuice()])`."""

import asyncio
from collections.abc import Awaitable, Callable

import retrieve_tool
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.types import Command

from tinyjuice import compress_tool_result

Result = ToolMessage | Command


class Tinyjuice(AgentMiddleware):
    tools = (tool(retrieve_tool.tinyjuice_retrieve, parse_docstring=True),)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        return _compacted(request, handler(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        return await asyncio.to_thread(_compacted, request, await handler(request))


def _compacted(request: ToolCallRequest, result: Result) -> Result:
    if not isinstance(result, ToolMessage) or not isinstance(result.content, str):
        return result
    name, arguments = request.tool_call["name"], request.tool_call["args"]
    view = compress_tool_result(result.content, name, arguments, retrieval_tool=retrieve_tool.NAME)
    return result.model_copy(update={"content": view.text})
