"""Each policy key's default and range, and where policy files are."""

import os
from typing import Any

from tinyjuice.base.types import CompressOptions
from tinyjuice.storage import paths
from tinyjuice.view.job import DEFAULT_BUDGET

# Where hooks differ from the library. After changing one, regenerate the JSON Schema (see
# schema.py) and update docs/policy.md.
HOOK_OPTIONS = CompressOptions(code_enabled=False, min_bytes_to_compress=512, ccr_min_tokens=100)

DEFAULTS: "dict[str, Any]" = {
    "profile": "full",
    "budget": DEFAULT_BUDGET,
    "inventory": "allow-safe-inventory",
    "exact_logs": False,
    "repeats": True,
    "repeat_reads": False,
    "ageing": False,
    "ledger": True,
    **vars(HOOK_OPTIONS),
    "ml_callback": None,
}
# From the fullest view to the shortest.
CHOICES = {
    "profile": ("off", "light", "full", "max"),
    "inventory": ("skip-all", "allow-safe-inventory", "skip-file-content", "compact-all"),
}
# The least value of each key that is a number. A larger one never shows less.
MINIMUMS = {"budget": 1, "min_bytes_to_compress": 0, "ccr_min_tokens": 0, "max_inline_chars": 1}
# The switches that show more when they are on. Every other one shows more when it is off.
_FULLER_WHEN_ON = ("exact_logs", "raw")


def is_as_full(key: str, value: "Any", than: "Any") -> bool:
    """Whether `value` shows at least as much as `than` does, so that it needs no trust."""
    if key in CHOICES:
        return CHOICES[key].index(value) <= CHOICES[key].index(than)
    if key in MINIMUMS:  # no cap at all is None
        return than is not None and value >= than
    return isinstance(value, bool) and value in (than, key in _FULLER_WHEN_ON)


def off_file() -> str:
    """While it exists, `profile` is off for this user, whatever else is set."""
    return os.path.join(paths.config_dir(), "off")


def user_file() -> str:
    return os.path.join(paths.config_dir(), "policy.toml")


def project_file(folder: str) -> str:
    return os.path.join(folder, ".tinyjuice", "policy.toml")


def variable_of(key: str) -> str:
    return f"TINYJUICE_{key.upper()}"
