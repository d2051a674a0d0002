"""Gemini CLI."""

import os

ORDER = 30
OUTPUT_KEY = b'"tool_response"'

HOOK_FILE = "settings.json"
EVENT = "AfterTool"


def config_dir() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def is_personal_hook_on() -> bool:
    from tinyjuice.adapters.gemini.settings import Restrictions

    return Restrictions(os.getcwd()).switches_off("tinyjuice") is None
