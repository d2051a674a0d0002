"""The one table of policy keys, and where policy files are.

A key's validation, JSON Schema, environment variable, need for trust and line in `explain` all
follow from its line in `Values`. After a change, regenerate the schema (see schema.py) and give the
key a row in docs/policy.md.
"""

import os
from typing import Annotated

from tinyjuice.base.record import Record
from tinyjuice.base.types import CompressOptions, ContentKind
from tinyjuice.policies.key_types import Choice, Key, Level, Number, Switch
from tinyjuice.storage import paths
from tinyjuice.view.job import DEFAULT_BUDGET


class Values(Record):
    """Each key's type, meaning and default."""

    profile: Annotated[
        str,
        Level(
            "off changes nothing, light only folds, full may cut, max may cut reads too.",
            *("off", "light", "full", "max"),
        ),
    ] = "full"
    budget: Annotated[int, Number("Tokens past which a view is cut.", least=1)] = DEFAULT_BUDGET
    inventory: Annotated[
        str,
        Level(
            "Which listings of paths may be compacted.",
            *("skip-all", "allow-safe-inventory", "skip-file-content", "compact-all"),
        ),
    ] = "allow-safe-inventory"
    exact_logs: Annotated[bool, Switch("Leave log files exact.", shows_more_when=True)] = False
    repeats: Annotated[bool, Switch("Refer back to lines that the model already has.")] = True
    repeat_reads: Annotated[bool, Switch("Refer back within exact reads too.")] = False
    ageing: Annotated[bool, Switch("Age old results unasked. The profile max implies it.")] = False
    ledger: Annotated[bool, Switch("Record each call's sizes for reports.")] = True
    router_enabled: Annotated[bool, Switch("False turns tinyjuice off.")] = True
    ccr_enabled: Annotated[bool, Switch("False: nothing is stored, and so nothing is cut.")] = True
    search_enabled: Annotated[bool, Switch("Compact search results.")] = True
    code_enabled: Annotated[bool, Switch("Outline source code that is not an exact read.")] = False
    html_enabled: Annotated[bool, Switch("Turn HTML into text.")] = True
    ml_text_enabled: Annotated[bool, Switch("Give plain text to the ML callback.")] = False
    min_bytes_to_compress: Annotated[int, Number("Smaller output is left alone.", least=0)] = 512
    ccr_min_tokens: Annotated[int, Number("Output of fewer tokens is never cut.", least=0)] = 100
    max_inline_chars: Annotated[int | None, Number("A cap on a view's length.", least=1)] = None
    ml_callback: Annotated[
        str | None,
        Key(
            "module:function. Only in the user's own file.",
            fix='use "module:function"',
            pattern=r"^[\w.]+:[\w.]+$",
        ),
    ] = None
    raw: Annotated[bool, Switch("Leave the output as it is.", shows_more_when=True)] = False
    kind: Annotated[str | None, Choice("Skip detection.", *map(str, ContentKind))] = None
    store: Annotated[bool, Switch("False: never stored, and so never cut.")] = True

    @property
    def options(self) -> CompressOptions:
        """The keys that the library has too."""
        return CompressOptions(**{name: getattr(self, name) for name in vars(CompressOptions())})


KEYS: dict[str, Key] = {name: hint.__metadata__[0] for name, hint in Values.__annotations__.items()}
# What an `[[override]]` can set. Of these, only `budget` can also stand at the top of a file.
EFFECTS = ("raw", "budget", "kind", "store")
TOP_LEVEL = tuple(name for name in KEYS if name == "budget" or name not in EFFECTS)


def off_file() -> str:
    """While it exists, `profile` is off for this user, whatever else is set."""
    return os.path.join(paths.config_dir(), "off")


def user_file() -> str:
    return os.path.join(paths.config_dir(), "policy.toml")


def project_file(folder: str) -> str:
    return os.path.join(folder, ".tinyjuice", "policy.toml")


def variable_of(key: str) -> str:
    return f"TINYJUICE_{key.upper()}"
