"""Aider."""

import os

ORDER = 60
OUTPUT_KEY = b'"output"'

HOOK_FILE = ".aider.conf.yml"


def config_dir() -> str:
    return os.path.expanduser("~")
