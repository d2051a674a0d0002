"""OpenCode."""

import os

from tinyjuice.storage import paths

ORDER = 40
OUTPUT_KEY = b'"output"'
SAVED_NOTICES = (b"saved to",)

HOOK_FILE = "plugins/tinyjuice.js"


def config_dir() -> str:
    return os.environ.get("OPENCODE_CONFIG_DIR") or paths.config_dir("opencode")


def is_personal_hook_on() -> bool:
    """OpenCode 2 does not load a plugin without an id, such as the one that tinyjuice 0.1 wrote."""
    with open(os.path.join(config_dir(), HOOK_FILE), "rb") as file:
        return b"const ID" in file.read()
