"""OpenCode."""

import os

from tinyjuice.storage import paths

HOOK_FILE = "plugins/tinyjuice.js"


def config_dir() -> str:
    return os.environ.get("OPENCODE_CONFIG_DIR") or paths.config_dir("opencode")
