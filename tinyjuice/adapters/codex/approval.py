"""Codex runs a hook only after its user has approved it, and records that in config.toml."""

import hashlib
import json
import os

from tinyjuice.adapters import hook_line
from tinyjuice.adapters.codex import EVENT, HOOK_FILE, config_dir
from tinyjuice.adapters.host_settings import text_of, toml_in
from tinyjuice.adapters.payloads import list_at, value_at

UNAPPROVED = "is not approved, or has changed since, so Codex skips it"
SWITCHED_OFF = "is switched off"


def users_hooks() -> str:
    """The path of the user's hooks, as Codex spells it in an approval."""
    # Codex resolves links in CODEX_HOME, but not in its default.
    resolve = os.path.realpath if os.environ.get("CODEX_HOME") else os.path.abspath
    return os.path.join(resolve(config_dir()), HOOK_FILE)


def needed(path: str) -> dict[str, str]:
    """The key and the hash under which Codex records the approval of each of our hooks there."""
    found = {}
    for n, group in enumerate(list_at(json.loads(text_of(path) or "{}"), "hooks", EVENT)):
        for m, handler in enumerate(list_at(group, "hooks")):
            if hook_line.is_ours(hook_line.of_entry(handler)):
                hook = {"event_name": "post_tool_use", "hooks": [{"async": False} | handler]}
                text = json.dumps(
                    group | hook, sort_keys=True, separators=(",", ":"), ensure_ascii=False
                )
                digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
                found[f"{path}:post_tool_use:{n}:{m}"] = f"sha256:{digest}"
    return found


def obstacle(path: str) -> str | None:
    """Why Codex skips our hook in this file, if it does."""
    try:
        config = toml_in(os.path.join(config_dir(), "config.toml"))
        approvals = needed(path)
    except ValueError:
        return UNAPPROVED
    for key, digest in approvals.items():
        if value_at(config, "hooks", "state", key, "trusted_hash") != digest:
            return UNAPPROVED
        if value_at(config, "hooks", "state", key, "enabled") is False:
            return SWITCHED_OFF
    return None
