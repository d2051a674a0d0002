"""A client of `opencode serve`, for conversations of several prompts in one process.

    opencode_client.py STEP,STEP,... PROGRAM

A step is `turn`, or `undo` to take the last one back.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
import urllib.request
from typing import Any

PORT = 18081  # Always free: every run has its own network namespace.


def post(path: str, **fields: object) -> Any:
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(
        f"http://127.0.0.1:{PORT}{path}", json.dumps(fields).encode(), headers
    )
    with urllib.request.urlopen(request, timeout=200) as reply:
        return json.load(reply)


def main() -> None:
    argv = [sys.argv[2], "serve", "--port", str(PORT)]
    server = subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)
    try:
        assert server.stdout and any("listening" in line for line in server.stdout)
        session, prompt = f"/session/{post('/session')['id']}", None
        for step in sys.argv[1].split(","):
            if step == "undo":
                post(f"{session}/revert", messageID=prompt)
            else:
                answer = post(f"{session}/message", parts=[{"type": "text", "text": "go"}])
                prompt = answer["info"]["parentID"]
                time.sleep(0.5)  # OpenCode prunes in the background after a turn
    finally:
        server.kill()


if __name__ == "__main__":
    main()
