"""A client of `codex app-server`, for what only Codex's screens can do to a conversation.

    codex_client.py STEP,STEP,... COMMAND...

A step is `turn`, `revert` (undo the last turn) or `compact`.
"""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
from typing import Any


class Client:
    def __init__(self, argv: list[str]) -> None:
        self.server = subprocess.Popen(argv, stdin=-1, stdout=-1, text=True)
        self._ids = itertools.count()

    def request(self, method: str, **params: object) -> Any:
        assert self.server.stdin
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params}
        print(json.dumps(message), file=self.server.stdin, flush=True)
        reply = self.wait_for("id", number)
        assert "result" in reply, reply
        return reply["result"]

    def wait_for(self, key: str, value: object) -> Any:
        assert self.server.stdout
        return next(one for one in map(json.loads, self.server.stdout) if one.get(key) == value)


def main() -> None:
    client = Client(sys.argv[2:])
    try:
        about = {"name": "test", "version": "0"}
        client.request("initialize", clientInfo=about, capabilities={"experimentalApi": True})
        thread = client.request("thread/start", historyMode="paginated")["thread"]["id"]
        turn = None
        for step in sys.argv[1].split(","):
            if step == "revert":
                client.request("thread/revert", threadId=thread, beforeTurnId=turn)
                continue
            if step == "compact":
                client.request("thread/compact/start", threadId=thread)
            else:
                client.request(
                    "turn/start", threadId=thread, input=[{"type": "text", "text": "go"}]
                )
            turn = client.wait_for("method", "turn/completed")["params"]["turn"]["id"]
    finally:
        client.server.terminate()


if __name__ == "__main__":
    main()
