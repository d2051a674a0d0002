"""Claude Code."""

import os

ORDER = 10
OUTPUT_KEY = b'"tool_response"'
SAVED_NOTICES = (b"persistedOutputPath", b"saved to")
READ_TOOLS = (b"Read",)
LOG_PATHS = (b'.output"', b"tool-results")

HOOK_FILE = "settings.json"
EVENT = "PostToolUse"


def config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")
