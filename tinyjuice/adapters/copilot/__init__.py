"""GitHub Copilot CLI."""

import os

HOOK_FILE = "hooks/tinyjuice.json"
EVENT = "postToolUse"


def config_dir() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")
