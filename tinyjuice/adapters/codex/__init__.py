"""Codex."""

import os

ORDER = 20
OUTPUT_KEY = b'"tool_response"'

HOOK_FILE = "hooks.json"
EVENT = "PostToolUse"


def config_dir() -> str:
    return os.environ.get("CODEX_HOME") or os.path.join(os.path.expanduser("~"), ".codex")


def is_personal_hook_on() -> bool:
    from tinyjuice.adapters.codex import approval

    return approval.obstacle(approval.users_hooks()) is None
