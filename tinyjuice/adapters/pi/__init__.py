"""Pi."""

import os

HOOK_FILE = "extensions/tinyjuice.js"


def config_dir() -> str:
    return os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent")
