"""The process entry point. Hooks, `retrieve` and `mcp` are dispatched before any slow import.

Most hook calls carry a small output and end in this file, so it imports only the table of
hosts and what Python has already loaded. Installed hooks name `tinyjuice.entry.main`: it
cannot move.
"""

import os
import sys

from tinyjuice.base.hosts import HOSTS


def _hook(host: str, flags: list[str]) -> None:
    try:
        if "--lines" in flags:
            from tinyjuice.adapters import warm

            return warm.serve(host, flags)
        payload = sys.stdin.buffer.read()
        if host not in HOSTS or not HOSTS[host].needs_no_work(payload, flags):
            import gc

            # The process ends with its reply, so a search for cycles would only cost time.
            gc.disable()
            from tinyjuice.adapters import hook

            buffer = bytearray(payload)
            del payload
            hook.run(host, buffer, flags)
    finally:
        # Some hosts show the model a failing hook's error in place of the output, so even a
        # broken installation ends quietly. This also saves the interpreter's teardown.
        os._exit(0)


def _mend_streams() -> None:
    if sys.platform == "win32":
        from tinyjuice.base import streams

        streams.use_utf8()


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and arguments[1:] and "--help" not in arguments:
        host, flags = arguments[1], arguments[2:]
        if host == "generic":
            from tinyjuice.adapters import generic

            _mend_streams()
            sys.exit(generic.serve(flags))
        _hook(host, flags)
    _mend_streams()
    if arguments[:1] == ["retrieve"]:
        from tinyjuice.cli import retrieve

        sys.exit(retrieve.main(arguments[1:]))
    elif arguments[:1] == ["mcp"]:
        from tinyjuice.cli import mcp

        mcp.main(arguments[1:])
    else:
        from tinyjuice.cli import app

        app.main()
