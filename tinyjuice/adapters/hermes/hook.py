"""Hermes: our plugin sends each result of the `terminal` tool here, and uses the one we reply."""

import json
import os

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import text_at, tool_call, view, with_notice_of_cut

NAME = "hermes"

_CUT = "... [OUTPUT TRUNCATED"


def answer(payload: Json, flags: Flags) -> Json | None:
    # A call from `execute_code` has no id, and its script needs the data as it is.
    if not (call_id := payload["tool_call_id"]):
        return None
    inputs, result = payload["args"], json.loads(payload["result"])
    cwd = os.path.join(payload["cwd"], text_at(inputs, "workdir") or "")
    call = tool_call(NAME, "shell", inputs, cwd, flags, call_id)
    call = call.replace(output=result.get("output") or "", exit_code=result.get("exit_code"))
    # Other backends run commands in a container or on another machine, which lacks our store.
    call = call.with_reader(can_retrieve=payload["backend"] == "local")
    if (text := view(call)) is None:
        return None
    result["output"] = with_notice_of_cut(text, call.output, _CUT)
    return {"result": json.dumps(result, ensure_ascii=False)}
