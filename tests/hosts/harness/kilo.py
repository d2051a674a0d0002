"""Drive `kilo run`, a fork of OpenCode, against a mock of the OpenAI chat-completions API."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import chat
from .isolation import Json, Model, Run, run_isolated
from .opencode import CONFIG


def run(
    binary: Path,
    calls: Sequence[tuple[str, Json] | tuple[str, Json, int]],
    *,
    home: Path,
    cwd: Path,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Play `calls` one per request. Plugins come from `home`/.config/kilo/plugins."""
    replies = [chat.tool_reply(i, *call) for i, call in enumerate(calls)]
    mock = Model(replies, chat.text_reply("done"), main=r'"tools":\s*\[')
    env = {
        "KILO_CONFIG_CONTENT": json.dumps(CONFIG),
        "KILO_DISABLE_MODELS_FETCH": "1",
        "KILO_DISABLE_DEFAULT_PLUGINS": "1",
        "KILO_DISABLE_LSP_DOWNLOAD": "1",
        "KILO_TELEMETRY_LEVEL": "off",
        "npm_config_offline": "true",  # Kilo tries to install its plugin SDK at start.
        **(env or {}),
    }
    argv = [str(binary), "run", "go"]
    return run_isolated(argv, mock, home=home, cwd=cwd, env=env, timeout=300)
