"""Each policy key's default and range, and where policy files are."""

import os

from tinyjuice.storage import paths
from tinyjuice.types import CompressOptions
from tinyjuice.view.job import DEFAULT_BUDGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
    "ledger": True,
    **vars(HOOK_OPTIONS),
    "ml_callback": None,
}
CHOICES = {
    "profile": ("off", "light", "full"),
    "inventory": ("allow-safe-inventory", "skip-all", "skip-file-content", "compact-all"),
}
# The least value of each key that is a number.
MINIMUMS = {"budget": 1, "min_bytes_to_compress": 0, "ccr_min_tokens": 0, "max_inline_chars": 1}


def user_file() -> str:
    return os.path.join(paths.config_dir(), "policy.toml")


def project_file(folder: str) -> str:
    return os.path.join(folder, ".tinyjuice", "policy.toml")


def variable_of(key: str) -> str:
    return f"TINYJUICE_{key.upper()}"
