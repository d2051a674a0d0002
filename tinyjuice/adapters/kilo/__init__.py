"""Kilo Code CLI."""

import os

from tinyjuice.storage import paths

ORDER = 90
OUTPUT_KEY = b'"output"'
SAVED_NOTICES = (b"saved to",)

HOOK_FILE = "plugins/tinyjuice.js"


def config_dir() -> str:
    return os.environ.get("KILO_CONFIG_DIR") or paths.config_dir("kilo")
