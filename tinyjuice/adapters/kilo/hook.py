"""Kilo Code CLI: a fork of OpenCode, with the same plugin and payloads."""

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.opencode import hook as opencode

NAME = "kilo"


def answer(payload: Json, flags: Flags) -> Json | None:
    return opencode.answer(payload, flags, NAME)
