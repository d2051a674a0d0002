"""`tinyjuice hook generic`: JSON in, JSON out, for any host that has no adapter of its own."""

import json
import os
import sys

from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.types import CompressOutput
from tinyjuice.engine import pipeline

_TEXT_KEYS = ("output", "tool", "command", "cwd", "path", "mime", "query", "session")
_NUMBER_KEYS = ("exit_code", "max_chars")


def serve(flags: list[str]) -> int:
    if flags not in ([], ["--lines"]):
        print("usage: tinyjuice hook generic [--lines]", file=sys.stderr)
        return 1
    stdin = sys.stdin.buffer
    requests = (line for line in stdin if line.strip()) if flags else iter([stdin.read()])
    try:
        for request in requests:
            print(json.dumps(_answer(request)), flush=True)
    except BrokenPipeError:
        os._exit(0)  # a normal exit would try to flush again, and fail
    return 0


def _answer(request: bytes) -> dict[str, object]:
    try:
        call = _call(json.loads(request.decode("utf-8-sig", "surrogateescape")))
    except (json.JSONDecodeError, RecursionError) as error:
        return {"error": f"the request is not valid JSON: {error}"}
    except ValueError as error:
        return {"error": str(error)}
    return reply(pipeline.process(call))


def reply(result: CompressOutput) -> dict[str, object]:
    return {
        "text": result.text,
        "applied": result.applied,
        "lossy": result.lossy,
        "token": result.ccr_token,
        "kind": result.content_kind.value,
        "compressor": result.compressor,
        "reason": result.reason,
    }


def _call(request: object) -> ToolCall:
    if not isinstance(request, dict):
        raise ValueError("the request must be a JSON object")
    known = (*_TEXT_KEYS, *_NUMBER_KEYS)
    fields = {key: request[key] for key in known if request.get(key) is not None}
    if "output" not in fields:
        raise ValueError("the request has no `output`")
    for key, value in fields.items():
        if type(value) is not (str if key in _TEXT_KEYS else int):
            raise ValueError(f"`{key}` must be {'a string' if key in _TEXT_KEYS else 'an integer'}")
    if fields.get("max_chars", 1) < 1:
        raise ValueError("`max_chars` must be above 0")
    reader = Reader(fields.pop("session", None), max_chars=fields.pop("max_chars", None))
    return ToolCall(host="generic", reader=reader, **fields)
