"""Mistral Vibe."""

import os

ORDER = 110
OUTPUT_KEY = b'"tool_output"'

HOOK_FILE = "hooks.toml"


def config_dir() -> str:
    return os.path.expanduser(os.environ.get("VIBE_HOME") or "~/.vibe")
