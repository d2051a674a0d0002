"""What Claude Code's sandbox lets a command do with our files. Hooks run outside it."""

import os
import sys
from fnmatch import fnmatchcase

from tinyjuice.adapters.claude_code.config import Settings
from tinyjuice.storage import store


def is_on(settings: Settings) -> bool:
    return settings.value("sandbox", "enabled") is True


def unreadable(settings: Settings) -> list[str]:
    """The folders that `retrieve` needs and may not read."""
    denied = settings.texts("sandbox", "filesystem", "denyRead")
    # The sandbox also enforces deny rules for Read. In a rule, an absolute path starts with `//`.
    rules = settings.texts("permissions", "deny")
    denied += [rule[5:-1] for rule in rules if rule.startswith(("Read(~/", "Read(//"))]
    allowed = settings.texts("sandbox", "filesystem", "allowRead")
    needed = dict.fromkeys((store.folder(), sys.prefix, sys.base_prefix))
    return [one for one in needed if _covers(denied, one) and not _covers(allowed, one)]


def may_store(settings: Settings) -> bool:
    return _covers(settings.texts("sandbox", "filesystem", "allowWrite"), store.folder())


def _covers(patterns: list[str], folder: str) -> bool:
    """Relative patterns are ignored: they are within the project, and our folders are not."""
    for pattern in patterns:
        root = os.path.expanduser(pattern).replace("//", "/", 1).removesuffix("/**")
        if os.path.isabs(root or "/") and fnmatchcase(f"{folder}/", f"{root.rstrip('/')}/*"):
            return True
    return False
