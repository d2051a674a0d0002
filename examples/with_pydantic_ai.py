"""Pydantic AI: `Agent(model, tools=tools, capabilities=[Tinyjuice()])`."""

import asyncio
from typing import Any

import retrieve_tool
from pydantic_ai import FunctionToolset, RunContext, ToolCallPart, ToolReturn, ToolReturnPart
from pydantic_ai.capabilities import AbstractCapability

from tinyjuice import compress_tool_result


class Tinyjuice(AbstractCapability):
    def get_toolset(self) -> FunctionToolset:
        return FunctionToolset([retrieve_tool.tinyjuice_retrieve])

    async def after_tool_execute(
        self, ctx: RunContext, *, call: ToolCallPart, result: Any, **_: object
    ) -> Any:
        # The result is still a Python value. This part spells it as the model would get it.
        part = ToolReturnPart(call.tool_name, result)
        if isinstance(result, ToolReturn) or part.files:
            return result
        view = await asyncio.to_thread(
            compress_tool_result,
            part.model_response_str(),
            call.tool_name,
            call.args_as_dict(),
            retrieval_tool=retrieve_tool.NAME,
        )
        return view.text if view.applied else result
