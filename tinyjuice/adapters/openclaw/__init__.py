"""OpenClaw."""

import os

ORDER = 100
OUTPUT_KEY = b'"text"'

HOOK_FILE = "extensions/tinyjuice/index.js"


def config_dir() -> str:
    usual = os.path.join(os.environ.get("OPENCLAW_HOME") or "~", ".openclaw")
    return os.path.expanduser(os.environ.get("OPENCLAW_STATE_DIR") or usual)
