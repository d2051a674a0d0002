"""The files that Codex takes its configuration from."""

import contextlib
import os
import sys
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.codex import config_dir
from tinyjuice.adapters.payloads import object_at, text_at, value_at
from tinyjuice.install import json_text, toml_text
from tinyjuice.install.host import Scope, SettingsError, project_root

SYSTEM_DIR = (
    Path(os.environ.get("PROGRAMDATA") or "C:/ProgramData", "OpenAI/Codex")
    if sys.platform == "win32"
    else Path("/etc/codex")
)


def path_of(scope: Scope) -> Path:
    folder = Path(config_dir()).absolute() if scope is Scope.USER else project_root() / ".codex"
    return folder / "config.toml"


def main_checkout() -> Path:
    """The project's root or, from a linked git worktree, that of the checkout that it came from."""
    link = project_root() / ".git"
    target = link.read_text("utf-8").removeprefix("gitdir:").strip() if link.is_file() else ""
    folder = (project_root() / target).resolve().parent
    return folder.parents[1] if target and folder.name == "worktrees" else project_root()


def is_project_trusted() -> bool:
    user, folders = toml_text.read(path_of(Scope.USER)), (project_root(), main_checkout())
    levels = (value_at(user, "projects", str(folder), "trust_level") for folder in folders)
    return next(filter(None, levels), None) == "trusted"


def layers() -> dict[Path, Json]:
    """The content of each file that applies here. A later one wins, and replaces whole arrays."""
    paths = [SYSTEM_DIR / "config.toml", path_of(Scope.USER)]
    paths += [path_of(Scope.PROJECT)] if is_project_trusted() else []
    paths += [SYSTEM_DIR / "managed_config.toml", SYSTEM_DIR / "requirements.toml"]
    return {path: toml_text.read(path) for path in paths}


def all_servers() -> list[str]:
    """The MCP servers of the user, of this project and of the plugins that are switched on."""
    names: list[str] = []
    for layer in layers().values():
        names += object_at(layer, "mcp_servers")
        for plugin in object_at(layer, "plugins"):
            if value_at(layer, "plugins", plugin, "enabled") is not False:
                names += _servers_of_plugin(plugin)
    return names


def _servers_of_plugin(plugin: str) -> list[str]:
    name, _, marketplace = plugin.partition("@")
    names: list[str] = []
    for version in sorted(Path(config_dir(), "plugins/cache", marketplace, name).glob("*/")):
        with contextlib.suppress(SettingsError):  # Codex cannot load a damaged plugin either
            manifest = json_text.read(version / ".codex-plugin/plugin.json")
            listed = json_text.read(version / (text_at(manifest, "mcpServers") or ".mcp.json"))
            names += object_at(manifest, "mcpServers")
            names += object_at(listed, "mcpServers") if "mcpServers" in listed else listed
    return names
