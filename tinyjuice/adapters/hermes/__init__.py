"""Hermes."""

import os
import sys

ORDER = 120
OUTPUT_KEY = b'"result"'

HOOK_FILE = "plugins/tinyjuice/hook.json"


def config_dir() -> str:
    local = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    usual = os.path.join(local, "hermes") if local else os.path.expanduser("~/.hermes")
    return os.environ.get("HERMES_HOME") or usual
