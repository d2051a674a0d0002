"""Whether Vibe will run the footer's command. Its payloads do not say."""

import os
from itertools import pairwise

from tinyjuice.adapters import ancestors
from tinyjuice.adapters.host_settings import last_to_set, toml_in
from tinyjuice.adapters.payloads import list_at
from tinyjuice.adapters.vibe import config_dir

ALWAYS, ASK, NEVER = "always", "ask", "never"
TRUST_FILE = "trusted_folders.toml"

_APPROVING_AGENT = "auto-approve"
_APPROVING_FLAGS = {"--auto-approve", "--yolo", f"--agent={_APPROVING_AGENT}"}
_HEADLESS_FLAGS = ("-p", "--prompt")


def may_run(command: str, cwd: str) -> bool:
    """True if it runs unasked, or a user is there to be asked."""
    if (verdict := verdict_on(command, cwd)) != ASK:
        return verdict == ALWAYS
    words = ancestors.command_words() or []
    if _APPROVING_FLAGS.intersection(words) or ("--agent", _APPROVING_AGENT) in pairwise(words):
        return True
    return ancestors.is_interactive("vibe-rs", _HEADLESS_FLAGS)


def verdict_on(command: str, cwd: str) -> str:
    """What the settings say. The nearest project's file wins, if the user trusts its folder."""
    try:
        layers = {"user": toml_in(os.path.join(config_dir(), "config.toml"))}
        for folder in _upwards(cwd):
            if os.path.isfile(path := os.path.join(folder, ".vibe", "config.toml")):
                layers["project"] = toml_in(path) if is_trusted(folder) else {}
                break
    except (OSError, ValueError):
        return NEVER

    def setting(*keys: str) -> object:
        return last_to_set(layers, *keys)[1]

    def is_listed(name: str) -> bool:
        prefixes = (str(one).removesuffix(" *") for one in list_at(setting("tools", "bash", name)))
        return any(f"{command} ".startswith(f"{prefix} ") for prefix in prefixes)

    permission = setting("tools", "bash", "permission")
    if permission == NEVER or is_listed("denylist"):
        return NEVER
    approves_all = (
        setting("bypass_tool_permissions") or setting("default_agent") == _APPROVING_AGENT
    )
    return ALWAYS if approves_all or permission == ALWAYS or is_listed("allowlist") else ASK


def is_trusted(folder: str) -> bool:
    decisions = toml_in(os.path.join(config_dir(), TRUST_FILE))
    trusted, untrusted = (list_at(decisions, key) for key in ("trusted", "untrusted"))
    return next((one in trusted for one in _upwards(folder) if one in trusted + untrusted), False)


def _upwards(folder: str) -> list[str]:
    folders = [os.path.realpath(folder)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders
