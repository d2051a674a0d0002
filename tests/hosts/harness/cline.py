"""Drive the Cline CLI against a mock of the OpenAI chat-completions API."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from . import chat
from .isolation import BASE_URL, Json, Model, Run, run_isolated


def shell(*commands: str) -> tuple[str, Json]:
    """Run shell commands in one call. Other calls are (tool name, arguments) too."""
    return "run_commands", {"commands": list(commands)}


def run(
    binary: Path,
    calls: Sequence[tuple[str, Json]],
    *,
    home: Path,
    cwd: Path,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Play `calls` one per request. Plugins come from `home`/.cline/plugins."""
    env = {"CLINE_SESSION_BACKEND_MODE": "local", **(env or {})}  # No hub daemon.
    done = chat.text_reply("done")
    provider = ["-p", "openai-compatible", "-k", "dummy", "-m", "mock", "-b", f"{BASE_URL}/v1"]
    run_isolated([str(binary), "auth", *provider], Model([], done), home=home, cwd=cwd, env=env)
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    mock = Model(replies, done, main=r'"tools":\s*\[')
    # Without `--act`, a run goes on until the model calls a tool that ends it.
    argv = [str(binary), "--act", "go on"]
    return run_isolated(argv, mock, home=home, cwd=cwd, env=env)
