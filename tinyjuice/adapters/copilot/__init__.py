"""GitHub Copilot CLI."""

import os

ORDER = 50
OUTPUT_KEY = b'"toolResult"'
SAVED_NOTICES = (b"Saved to",)

HOOK_FILE = "hooks/tinyjuice.json"
EVENT = "postToolUse"


def config_dir() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")
