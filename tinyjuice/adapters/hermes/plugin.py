"""tinyjuice's plugin for Hermes. `tinyjuice install hermes` overwrites any change to its copy.

It runs in Hermes's own Python, where tinyjuice cannot be imported.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import Any


def _transform(tool_name: str, args: object, result: str, **call: object) -> str | None:
    """Hermes keeps the result if this returns None or raises."""
    if tool_name != "terminal":
        return None
    payload = {
        "host": "hermes",
        "cwd": os.environ.get("TERMINAL_CWD") or os.getcwd(),
        "backend": os.environ.get("TERMINAL_ENV") or "local",
        "tool_call_id": call.get("tool_call_id"),
        "args": args,
        "result": result,
    }
    argv = json.loads(Path(__file__).with_name("hook.json").read_bytes())["argv"]
    done = subprocess.run(argv, input=json.dumps(payload).encode(), capture_output=True, timeout=30)
    return str(json.loads(done.stdout)["result"]) if done.stdout else None


def register(context: Any) -> None:
    context.register_hook("transform_tool_result", _transform)
