"""Whether the profile `max` and the hooks of `--reads` are both there."""

import os
from collections.abc import Iterator

from tinyjuice.adapters.claude_code import entries
from tinyjuice.adapters.claude_code.config import GUARD_EVENT, NAME
from tinyjuice.adapters.command import Flags
from tinyjuice.base.hosts import READS
from tinyjuice.install import json_text
from tinyjuice.install.host import Finding, Setup, Status
from tinyjuice.policies import keys, settings


def _is_max() -> bool:
    return settings.load(os.getcwd()).values.profile == "max"


def _how_to_turn_on() -> str:
    return f'set profile = "max" in {keys.user_file()}'


def notes(setup: Setup) -> list[str]:
    if not entries.wants_reads(setup, json_text.read(entries.path_of(setup.scope))):
        return []
    if _is_max():
        return ["Long files are first read as outlines, which saves context and costs turns."]
    return [f"Reads stay exact until you {_how_to_turn_on()}. It saves context and costs turns."]


def findings(active: list[Flags]) -> Iterator[Finding]:
    """`active` are the flags of our hooks on tools."""
    install = f"run `tinyjuice install {NAME} {READS}`"
    is_hooked = any(flags.has(READS) for flags in active)
    is_guarded = any(entries.flags_in(value, GUARD_EVENT) for _, _, value in entries.files())
    if active and _is_max() and not is_hooked:
        message = 'profile is "max", but Read has no hook for it and no Write is stopped'
        yield Finding(NAME, Status.WARNING, message, install)
    elif is_hooked and not is_guarded:
        message = f"our {GUARD_EVENT} hook is missing, so a Write can destroy lines never seen"
        yield Finding(NAME, Status.BROKEN, message, install)
    elif is_hooked and not _is_max() and not settings.load(os.getcwd()).values.repeat_reads:
        message = f'the hooks of {READS} slow each Read, and do nothing here without "max"'
        fix = f"{_how_to_turn_on()}, or run `tinyjuice install {NAME} --no-reads`"
        yield Finding(NAME, Status.TIP, message, fix)


def coverage(active: list[Flags]) -> str | None:
    is_on = _is_max() and any(flags.has(READS) for flags in active)
    return "long files are outlined first, and known lines left out" if is_on else None
