"""Where our own files live."""

import os
import sys


def cache_dir() -> str:
    return _xdg_dir("XDG_CACHE_HOME") or usual_cache_dir()


def usual_cache_dir() -> str:
    """The cache of a process without XDG_CACHE_HOME."""
    if sys.platform == "win32":
        import platformdirs

        return platformdirs.user_cache_dir("tinyjuice", appauthor=False)
    # On macOS too: Gemini's sandbox may write here, and not in ~/Library/Caches.
    return _in_home(".cache")


def former_cache_dirs() -> list[str]:
    """Where the first release kept its cache, if that was elsewhere."""
    return [_in_home("Library", "Caches")] if sys.platform == "darwin" else []


def state_dir() -> str:
    # Importing platformdirs takes twice as long as starting Python, so Linux does without it.
    if sys.platform == "linux":
        return _xdg_dir("XDG_STATE_HOME") or _in_home(".local", "state")
    import platformdirs

    return platformdirs.user_state_dir("tinyjuice", appauthor=False)


def _xdg_dir(variable: str) -> str | None:
    root = os.environ.get(variable, "")
    return os.path.join(root, "tinyjuice") if os.path.isabs(root) else None


def _in_home(*folders: str) -> str:
    return os.path.join(os.path.expanduser("~"), *folders, "tinyjuice")


def config_dir(tool: str = "tinyjuice") -> str:
    """Under `~/.config` on every system, because that is where tokenjuice's users keep rules."""
    usual = os.path.join(os.path.expanduser("~"), ".config")
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or usual, tool)


def project_root() -> str:
    """The root of this repository or, outside one, the working folder."""
    top = project_folders(os.curdir)[-1]
    return top if os.path.exists(os.path.join(top, ".git")) else os.getcwd()


def project_folders(cwd: str) -> list[str]:
    """`cwd` and its parents, nearest first, up to the repository's root if there is one."""
    folders = [os.path.abspath(cwd)]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = os.path.dirname(folders[-1])
        if parent == folders[-1]:
            break
        folders.append(parent)
    return folders
