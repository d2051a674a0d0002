"""Drive Mistral Vibe (`vibe -p`) against a mock of the OpenAI chat-completions API."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from . import chat
from .isolation import BASE_URL, Json, Model, Run, run_isolated

CONFIG = f"""\
active_model = "mock"
enable_telemetry = false
enable_update_checks = false

[[providers]]
name = "mock"
api_base = "{BASE_URL}/v1"
api_key_env_var = ""

[[models]]
name = "mock"
provider = "mock"
alias = "mock"
"""


def shell(command: str) -> tuple[str, Json]:
    """Run a shell command. Other calls are (tool name, arguments) too."""
    return "bash", {"command": command}


def run(
    binary: Path,
    calls: Sequence[tuple[str, Json]],
    *,
    home: Path,
    cwd: Path,
    config: str = "",
    env: Mapping[str, str] | None = None,
) -> Run:
    """Play `calls` one per request. Hooks come from `home`/.vibe/hooks.toml.

    `config` holds more TOML tables for config.toml.
    """
    (home / ".vibe").mkdir(parents=True, exist_ok=True)
    (home / ".vibe" / "config.toml").write_text(CONFIG + config)
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    mock = Model(replies, chat.text_reply("done"), main=r'"tools":\s*\[')
    argv = [str(binary), "-p", "go"]
    env = {"MISTRAL_API_KEY": "dummy", **(env or {})}  # Without one, Vibe asks the keyring.
    return run_isolated(argv, mock, home=home, cwd=cwd, env=env)
