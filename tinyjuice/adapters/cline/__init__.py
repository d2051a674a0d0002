"""Cline CLI."""

import os

HOOK_FILE = "plugins/tinyjuice.js"


def config_dir() -> str:
    return os.environ.get("CLINE_DIR") or os.path.join(os.path.expanduser("~"), ".cline")
