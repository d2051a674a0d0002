"""Pi."""

import os

ORDER = 70
OUTPUT_KEY = b'"content"'
SAVED_NOTICES = (b'"saved"',)

HOOK_FILE = "extensions/tinyjuice.js"


def config_dir() -> str:
    return os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent")
