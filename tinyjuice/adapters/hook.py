"""`tinyjuice hook HOST`: one payload in, at most one reply out, and no fault shown to the host."""

import json
import sys

from tinyjuice import limits
from tinyjuice.adapters import faults
from tinyjuice.adapters.command import Flags, read_flags

# Each is a module here with `answer(payload, flags)`, which returns the host's reply or None.
HOSTS = ("claude-code", "codex", "gemini", "opencode", "copilot", "aider")
# What the exit trap of `install claude-code --failures` runs. Its payload is a shell script.
EXIT_TRAP = "claude-code-exit"
# A shell calls these, so their payloads are not JSON.
_FROM_A_SHELL = (EXIT_TRAP, "aider-wrapped")

# JSON escapes lengthen an output, and some hosts send it twice.
_MAX_PAYLOAD_BYTES = 4 * limits.MAX_INPUT_BYTES


def run(host: str, payload: bytes, flags: list[str]) -> None:
    if host not in (*HOSTS, *_FROM_A_SHELL):
        faults.record("unknown", "a hook names a host that this version does not know")
        return
    try:
        if (reply := _answer(host, payload, read_flags(flags))) is not None:
            sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
            sys.stdout.buffer.flush()
    except limits.LimitError as error:
        faults.record(host, f"past-limit: {error}")
    except Exception as error:
        # The type alone: a message may quote the output, which the ledger never holds.
        faults.record(host, f"fault: {type(error).__name__}")


def _answer(host: str, payload: bytes, flags: Flags) -> object:
    if len(payload) > _MAX_PAYLOAD_BYTES:
        raise limits.LimitError(f"a payload of more than {_MAX_PAYLOAD_BYTES} bytes")
    adapter = __import__(f"tinyjuice.adapters.{host.replace('-', '_')}", fromlist=["answer"])
    text = payload.decode("utf-8-sig", "surrogateescape")
    return adapter.answer(text if host in _FROM_A_SHELL else json.loads(text), flags)
