"""Drive `openclaw agent --local` against a mock of the OpenAI chat-completions API."""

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
    "models": [{"id": "mock", "name": "mock", "contextWindow": 1_000_000}],
}


def shell(command: str) -> tuple[str, Json]:
    """Run a shell command. Other calls are (tool name, arguments) too."""
    return "exec", {"command": command}


def configure(home: Path, cwd: Path, more: Json) -> Path:
    """Write the settings that name the mock model, and return their file."""
    defaults = {"model": {"primary": "mock/mock"}, "workspace": str(cwd), "skipBootstrap": True}
    settings = {"models": {"providers": {"mock": PROVIDER}}, "agents": {"defaults": defaults}}
    path = home / ".openclaw" / "openclaw.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings | more, indent=2))
    return path


def run(
    binary: Path,
    calls: Sequence[tuple[str, Json]],
    *,
    home: Path,
    cwd: Path,
    env: Mapping[str, str],
) -> Run:
    """Play `calls` one per request. "@PROCESS@" is the command last left in the background."""
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    process = {"@PROCESS@": r"still running \(session ([\w-]+)"}
    mock = Model(replies, chat.text_reply("done"), main=r'"tools":\s*\[', echoes=process)
    argv = [str(binary), "agent", "--local", "--agent", "main", "--message", "go"]
    return run_isolated(argv, mock, home=home, cwd=cwd, env=env)
