"""Cline CLI."""

import os

ORDER = 80
OUTPUT_KEY = b'"output"'

HOOK_FILE = "plugins/tinyjuice.js"


def config_dir() -> str:
    return os.environ.get("CLINE_DIR") or os.path.join(os.path.expanduser("~"), ".cline")


def settings_file() -> str:
    data = os.environ.get("CLINE_DATA_DIR") or os.path.join(config_dir(), "data")
    return os.path.join(data, "settings", "global-settings.json")


def is_personal_hook_on() -> bool:
    import json

    try:
        with open(settings_file(), "rb") as file:
            disabled = json.load(file)["disabledPlugins"]
        return os.path.abspath(os.path.join(config_dir(), HOOK_FILE)) not in disabled
    except (OSError, ValueError, LookupError, TypeError):
        return True
