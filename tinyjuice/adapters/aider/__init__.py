"""Aider."""

import os

HOOK_FILE = ".aider.conf.yml"


def config_dir() -> str:
    return os.path.expanduser("~")
