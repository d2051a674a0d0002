"""Drive `hermes chat -q` against a mock of the OpenAI chat-completions API."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import chat
from .isolation import BASE_URL, Json, Model, Run, run_isolated

CONFIG: Json = {
    "model": {
        "provider": "custom",
        "default": "mock",
        "base_url": f"{BASE_URL}/v1",
        "api_key": "dummy",
        "context_length": 1_000_000,
    },
}


def shell(command: str) -> tuple[str, Json]:
    """Run a shell command. Other calls are (tool name, arguments) too."""
    return "terminal", {"command": command}


def enable(binary: Path, plugin: str, *, home: Path, cwd: Path) -> Run:
    """Write the settings that name the mock model, and switch a plugin on as a user does."""
    (home / ".hermes" / "config.yaml").write_text(json.dumps(CONFIG))
    argv = [str(binary), "plugins", "enable", plugin]
    return run_isolated(argv, Model([], ""), home=home, cwd=cwd, env={})


def run(binary: Path, calls: Sequence[tuple[str, Json]], *, home: Path, cwd: Path) -> Run:
    """Play `calls` one per request."""
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    mock = Model(replies, chat.text_reply("done"), main=r'"tools":\s*\[')
    argv = [str(binary), "chat", "--quiet", "-q", "go"]
    # Scripts talk to Hermes over a Unix socket in this folder, and such a path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        return run_isolated(argv, mock, home=home, cwd=cwd, env={"TMPDIR": short})
