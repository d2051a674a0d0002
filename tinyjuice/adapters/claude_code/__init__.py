"""Claude Code."""

import os

HOOK_FILE = "settings.json"
EVENT = "PostToolUse"


def config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")
