"""OpenAI Agents SDK: add `RETRIEVE` to each agent's tools, and make one filter a conversation.

Runner.run(agent, prompt, run_config=RunConfig(call_model_input_filter=Tinyjuice()))
"""

import asyncio
import json

import retrieve_tool
from agents import TResponseInputItem, function_tool
from agents.run_config import CallModelData, ModelInputData

from tinyjuice import compress_tool_result

RETRIEVE = function_tool(retrieve_tool.tinyjuice_retrieve)


class Tinyjuice:
    def __init__(self) -> None:
        # The history keeps the originals, and the filter gets them again on every turn.
        self._views: dict[str, str] = {}

    async def __call__(self, data: CallModelData) -> ModelInputData:
        items = await asyncio.to_thread(self._compacted, data.model_data.input)
        return ModelInputData(items, data.model_data.instructions)

    def _compacted(self, items: list[TResponseInputItem]) -> list[TResponseInputItem]:
        calls = {item["call_id"]: item for item in items if item.get("type") == "function_call"}
        compacted = []
        for item in items:
            key = item.get("call_id")
            output = item.get("output")
            # An aged result (see ageing_chat.py) must not be put back.
            if key in calls and isinstance(output, str) and not output.startswith("[aged out: "):
                if key not in self._views:
                    self._views[key] = _view(calls[key], output)
                item = {**item, "output": self._views[key]}
            compacted.append(item)
        return compacted


def _view(call: TResponseInputItem, output: str) -> str:
    try:
        arguments = dict(json.loads(call["arguments"] or "{}"))
    except (ValueError, TypeError):  # the model's mistake, which the output tells it of
        return output
    tool = retrieve_tool.NAME
    return compress_tool_result(output, call["name"], arguments, retrieval_tool=tool).text
