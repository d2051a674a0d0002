"""Mistral Vibe."""

import os

HOOK_FILE = "hooks.toml"


def config_dir() -> str:
    return os.path.expanduser(os.environ.get("VIBE_HOME") or "~/.vibe")
