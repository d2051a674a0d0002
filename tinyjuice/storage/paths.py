"""Where our own files live."""

import os
import sys


def cache_dir() -> str:
    return _user_dir("cache", "~/.cache")


def state_dir() -> str:
    return _user_dir("state", "~/.local/state")


def _user_dir(kind: str, usual: str) -> str:
    # Importing platformdirs takes twice as long as starting Python, so Linux does without it.
    root = os.environ.get(f"XDG_{kind.upper()}_HOME") or os.path.expanduser(usual)
    if sys.platform == "linux" and os.path.isabs(root):
        return os.path.join(root, "tinyjuice")
    import platformdirs

    return str(getattr(platformdirs, f"user_{kind}_dir")("tinyjuice", appauthor=False))


def config_dir(tool: str = "tinyjuice") -> str:
    """Under `~/.config` on every system, because that is where tokenjuice's users keep rules."""
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), tool)


def project_folders(cwd: str) -> list[str]:
    """`cwd` and its parents, nearest first, up to the repository's root if there is one."""
    folders = [os.path.abspath(cwd)]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = os.path.dirname(folders[-1])
        if parent == folders[-1]:
            break
        folders.append(parent)
    return folders
