"""`tinyjuice hook HOST`: one payload in, at most one reply out, and no fault shown to the host."""

import json
import sys

from tinyjuice.adapters import Adapter, ShellAdapter
from tinyjuice.adapters.command import SHARED, Flags
from tinyjuice.base import deadline, hosts, limits
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import to_bytes
from tinyjuice.engine import faults

# JSON escapes lengthen an output, and some hosts send it twice.
_MAX_PAYLOAD_BYTES = 4 * limits.MAX_INPUT_BYTES


def run(hook: str, payload: bytes | bytearray, flags: list[str]) -> None:
    # Outside the deadline, because half a reply is worse than a late one.
    if (reply := reply_to(hook, payload, flags)) is not None:
        sys.stdout.buffer.write(to_bytes(reply))
        sys.stdout.buffer.flush()


def reply_to(hook: str, payload: bytes | bytearray, flags: list[str]) -> str | None:
    """A bytearray is emptied once it is read, so that a large output is not held twice."""
    if hook not in hosts.HOSTS and not hosts.host_of_shell_hook(hook):
        faults.record("unknown", "a hook names a host that this version does not know")
        return None
    try:
        with deadline.enforced():
            return _answer(hook, payload, Flags(flags))
    except limits.LimitError as error:
        faults.record(hook, Reason.PAST_LIMIT.detailed(error))
    except Exception as error:
        # The type alone: a message may quote the output, which the ledger never holds.
        faults.record(hook, Reason.FAULT.detailed(type(error).__name__))
    return None


def _answer(hook: str, payload: bytes | bytearray, flags: Flags) -> str | None:
    if len(payload) > _MAX_PAYLOAD_BYTES:
        raise limits.LimitError(f"a payload of more than {_MAX_PAYLOAD_BYTES} bytes")
    if flags.has(SHARED) and hook in hosts.HOSTS:
        from tinyjuice.adapters import personal_hook

        if personal_hook.answers_for(hook):
            return None
    module = __import__(hosts.hook_module(hook), fromlist=["answer"])
    text = payload.decode("utf-8", "surrogateescape").removeprefix("\ufeff")
    if isinstance(payload, bytearray):
        payload.clear()
    if hook not in hosts.HOSTS:
        shell_adapter: ShellAdapter = module
        return shell_adapter.answer(text, flags)
    adapter: Adapter = module
    if not isinstance(fields := json.loads(text), dict):
        raise TypeError("the payload is not an object")
    del text
    if next(iter(fields), None) == "request":
        reply = module.REQUESTS[fields["request"]](fields, flags)
    else:
        recognises = getattr(adapter, "recognises", lambda _: fields.get("host") == hook)
        reply = adapter.answer(fields, flags) if recognises(fields) else None
    return None if reply is None else json.dumps(reply) + "\n"
