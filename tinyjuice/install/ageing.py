"""`install --ageing`, for the hosts that can age a conversation."""

import os
from pathlib import Path

import tomlkit

from tinyjuice.install import toml_text
from tinyjuice.install.host import Edit, Setup, Switch
from tinyjuice.policies import keys, settings

SWITCH = Switch("--ageing", "set `ageing` in your policy, for every host.", "--no-ageing")


def edits(setup: Setup) -> list[Edit]:
    """The policy is the user's and serves every host, so uninstalling leaves it alone."""
    if (is_on := setup.choices.get(SWITCH.flag)) is None:
        return []

    def add(text: str) -> str:
        if toml_text.parse(text).get("ageing", False) is is_on:
            return text
        policy = tomlkit.parse(text)
        policy["ageing"] = is_on
        return tomlkit.dumps(policy)

    return [Edit(Path(keys.user_file()), add, lambda text: text)]


def offer(command: str) -> str:
    """One sentence for the end of `install`. `command` is what the user types in the host."""
    by_hand = f"Type {command} in a long conversation to replace old results by retrievable stubs"
    moments = "when the cache has expired, and in place of an automatic summary"
    if settings.load(os.getcwd()).ages:
        return f"{by_hand}; that also happens by itself {moments}."
    return f"{by_hand}; install with {SWITCH.flag} to have that done {moments}."
