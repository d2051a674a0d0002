"""Drive `pi -p` against a mock of the OpenAI chat-completions API."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import chat
from .isolation import BASE_URL, Json, Model, Run, run_isolated

PROVIDER: Json = {
    "baseUrl": f"{BASE_URL}/v1",
    "api": "openai-completions",
    "apiKey": "dummy",
    "models": [{"id": "mock", "contextWindow": 1_000_000}],
}


def shell(command: str) -> tuple[str, Json]:
    """Run a shell command. Other calls are (tool name, arguments) too."""
    return "bash", {"command": command}


def run(
    binary: Path,
    calls: Sequence[tuple[str, Json] | tuple[str, Json, int]],
    *,
    home: Path,
    cwd: Path,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> Run:
    """Play `calls` one per request. Extensions come from `home`/.pi/agent/extensions."""
    folder = home / ".pi" / "agent"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "models.json").write_text(json.dumps({"providers": {"mock": PROVIDER}}))
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    mock = Model(replies, chat.text_reply("done"), main=r'"tools":\s*\[')
    argv = [str(binary), "--model", "mock/mock", *args, "-p", "go"]
    return run_isolated(argv, mock, home=home, cwd=cwd, env={"PI_OFFLINE": "1", **(env or {})})
