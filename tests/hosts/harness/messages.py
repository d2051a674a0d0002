"""Anthropic's Messages API: its replies, and the checks by which it refuses a history."""

from __future__ import annotations

import hashlib
import json
import uuid

from .isolation import Json


def blocks_of(message: Json) -> list[Json]:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def signature_of(prefix: list[Json]) -> str:
    """Binds a thinking block to the messages before it, less their thinking and cache marks."""
    blocks = (block for message in prefix for block in blocks_of(message))
    bound = [block | {"cache_control": None} for block in blocks if block["type"] != "thinking"]
    return hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


def refusal_of(messages: list[Json]) -> str | None:
    """The provider's checks: thinking follows the prefix that it was made for, and each call is
    answered by the next message."""
    unanswered: set[str] = set()
    for n, message in enumerate(messages):
        blocks = blocks_of(message)
        if unanswered != {one["tool_use_id"] for one in blocks if one["type"] == "tool_result"}:
            return f"messages.{n}: `tool_use` and `tool_result` blocks do not pair"
        unanswered = {block["id"] for block in blocks if block["type"] == "tool_use"}
        for m, block in enumerate(blocks):
            if block["type"] == "thinking" and block["signature"] != signature_of(messages[:n]):
                return f"messages.{n}.content.{m}: Invalid `signature` in `thinking` block"
    return None


def _streamed(block: Json) -> tuple[Json, list[Json]]:
    """A block's empty start, and the deltas that fill it."""
    if block["type"] == "tool_use":
        arguments = json.dumps(block["input"])
        return block | {"input": {}}, [{"type": "input_json_delta", "partial_json": arguments}]
    keys = [key for key in block if key != "type"]
    deltas = [{"type": f"{key}_delta", key: block[key]} for key in keys]
    return block | dict.fromkeys(keys, ""), deltas


def encode(blocks: list[Json], tokens: int, request: Json) -> tuple[str, str]:
    """The content type and the body of an assistant message."""
    is_tool = blocks[-1]["type"] == "tool_use"
    stop = {"stop_reason": "tool_use" if is_tool else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": 1, "cache_creation_input_tokens": tokens - 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": request["model"], "usage": usage}
    if not request.get("stream"):
        return "application/json", json.dumps({**message, **stop, "content": blocks})
    events: list[Json] = [{"type": "message_start", "message": {**message, "content": []}}]
    for index, (start, deltas) in enumerate(map(_streamed, blocks)):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": one} for one in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
    return "text/event-stream", body
