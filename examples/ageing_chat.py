"""OpenAI Agents SDK: a chat that ages its history after a pause, and when it grows too long.

chat = Chat(Agent("shop", tools=[shell, write_file]))
print(await chat.say("Why does the build fail?"))
"""

import asyncio
import copy
import time

import retrieve_tool
from agents import (
    Agent,
    FunctionTool,
    RunConfig,
    Runner,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
    function_tool,
)
from agents.run_config import CallModelData, ModelInputData

import tinyjuice

# Ageing costs a warm cache and earlier reasoning, so it is not done on every turn.
CACHE_SECONDS = 3600
ROOMY_TOKENS = 100_000


class Chat:
    def __init__(self, agent: Agent) -> None:
        tools = [*map(self._guarded, agent.tools), function_tool(retrieve_tool.tinyjuice_retrieve)]
        self._agent = agent.clone(tools=tools)
        self._config = RunConfig(call_model_input_filter=self._note)
        self.history: list[TResponseInputItem] = []
        self._last_reply, self._tokens, self._age_at = time.time(), 0, ROOMY_TOKENS

    async def say(self, prompt: str) -> str:
        is_cold = time.time() - self._last_reply > CACHE_SECONDS
        if is_aged := is_cold or self._tokens > self._age_at:
            self.history = await asyncio.to_thread(
                tinyjuice.age, self.history, retrieval_tool=retrieve_tool.NAME
            )
        items = [*self.history, {"role": "user", "content": prompt}]
        result = await Runner.run(self._agent, items, run_config=self._config)
        self.history, self._last_reply = result.to_input_list(), time.time()
        self._tokens = result.raw_responses[-1].usage.input_tokens
        if is_aged:  # what is left may still be long
            self._age_at = max(ROOMY_TOKENS, 1.5 * self._tokens)
        return result.final_output

    def _note(self, data: CallModelData) -> ModelInputData:
        """The guard must see what the model has read since the run began."""
        self.history = data.model_data.input
        return data.model_data

    def _guarded(self, tool: object) -> object:
        if isinstance(tool, FunctionTool):
            tool = copy.copy(tool)
            guards = tool.tool_input_guardrails or ()
            tool.tool_input_guardrails = [*guards, ToolInputGuardrail(self._guard)]
        return tool

    def _guard(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        call = data.context
        if why := tinyjuice.refusal(self.history, call.tool_name, call.tool_arguments):
            return ToolGuardrailFunctionOutput.reject_content(why)
        return ToolGuardrailFunctionOutput.allow()
