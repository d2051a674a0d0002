"""tinyjuice's plugin for Hermes. `tinyjuice install hermes` overwrites any change to its copy.

It runs in Hermes's own Python, where tinyjuice cannot be imported.
"""

import json
import os
import subprocess
import threading
from pathlib import Path
from typing import Any

_DEADLINE_SECONDS = 30
# A running hook with the environment and folder that it was given, while no call is using it.
_idle: list[tuple["subprocess.Popen[bytes]", object]] = []


def _ask(payload: dict[str, object]) -> Any:
    """The reply of `tinyjuice hook hermes --lines`. A parallel call starts another process."""
    surroundings = os.getcwd(), dict(os.environ)
    try:
        child, its_surroundings = _idle.pop()
    except IndexError:
        argv = json.loads(Path(__file__).with_name("hook.json").read_bytes())["argv"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        child = subprocess.Popen([*argv, "--lines"], stdin=pipe, stdout=pipe, stderr=nowhere)
        answer = _exchange(child, payload)
    else:
        if its_surroundings == surroundings and child.poll() is None:
            answer = _exchange(child, payload)
        else:
            answer = {"stale": True, "last": True}
    if answer.get("last") or _idle:
        child.kill()
        child.communicate()
    else:
        _idle.append((child, surroundings))
    return _ask(payload) if answer.get("stale") else answer.get("reply")


def _exchange(child: "subprocess.Popen[bytes]", payload: dict[str, object]) -> Any:
    assert child.stdin and child.stdout
    deadline = threading.Timer(_DEADLINE_SECONDS, child.kill)
    deadline.start()
    try:
        child.stdin.write(json.dumps(payload).encode() + b"\n")
        child.stdin.flush()
        return json.loads(child.stdout.readline())
    except (OSError, ValueError):
        return {"last": True}
    finally:
        deadline.cancel()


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
    return str(reply["result"]) if (reply := _ask(payload)) else None


def register(context: Any) -> None:
    context.register_hook("transform_tool_result", _transform)
