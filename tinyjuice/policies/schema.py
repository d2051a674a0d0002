"""The keys of a policy file.

After a change: `python -m tinyjuice.policies.schema > tinyjuice/policies/policy.schema.json`.
"""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tinyjuice.base.types import ContentKind
from tinyjuice.policies.keys import CHOICES, DEFAULTS, MINIMUMS

_STRICT = ConfigDict(extra="forbid", strict=True)
_Glob = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
_Globs = _Glob | Annotated[list[_Glob], Field(min_length=1)]
if TYPE_CHECKING:
    _Profile = str
    _Inventory = str
else:
    _Profile, _Inventory = Literal[CHOICES["profile"]], Literal[CHOICES["inventory"]]
_CALLBACK = r"^[\w.]+:[\w.]+$"


def _key(name: str, description: str) -> Any:
    return Field(DEFAULTS[name], description=description, ge=MINIMUMS.get(name))


class Override(BaseModel):
    """Applies to the calls that match each of `command`, `tool` and `path` that it gives."""

    model_config = _STRICT

    command: _Globs | None = Field(None, description="A command's first words, as globs.")
    tool: _Globs | None = Field(None, description="A tool's name, as globs.")
    path: _Globs | None = Field(None, description="A path that the call names, as globs.")
    raw: bool | None = Field(None, description="Leave the output as it is.")
    budget: int | None = Field(None, description="Another view budget.", ge=MINIMUMS["budget"])
    kind: ContentKind | None = Field(None, description="Skip detection.", strict=False)
    store: bool | None = Field(None, description="False: never stored, and so never cut.")


class Policy(BaseModel):
    """A tinyjuice policy file."""

    model_config = _STRICT

    version: int = Field(1, description="The format of this file.", ge=1, le=1)
    profile: _Profile = _key(
        "profile",
        "off changes nothing, light only folds, full may cut, max may cut reads too.",
    )
    budget: int = _key("budget", "Tokens past which a view is ranked and cut.")
    inventory: _Inventory = _key("inventory", "Which listings of paths may be compacted.")
    exact_logs: bool = _key("exact_logs", "Whether reading a log file is an exact read.")
    repeats: bool = _key("repeats", "Refer back to lines that the model already has.")
    repeat_reads: bool = _key("repeat_reads", "Refer back within exact reads too.")
    ageing: bool = _key("ageing", "Age old results unasked. The profile max implies it.")
    ledger: bool = _key("ledger", "Record each call's sizes for reports.")
    router_enabled: bool = _key("router_enabled", "False turns tinyjuice off.")
    ccr_enabled: bool = _key("ccr_enabled", "Store originals. False: nothing is stored or cut.")
    search_enabled: bool = _key("search_enabled", "Compact search results.")
    code_enabled: bool = _key("code_enabled", "Outline source code that is not an exact read.")
    html_enabled: bool = _key("html_enabled", "Turn HTML into text.")
    ml_text_enabled: bool = _key("ml_text_enabled", "Give plain text to the ML callback.")
    min_bytes_to_compress: int = _key("min_bytes_to_compress", "Smaller output is left alone.")
    ccr_min_tokens: int = _key("ccr_min_tokens", "Output of fewer tokens is never cut.")
    max_inline_chars: int | None = _key("max_inline_chars", "A cap on a view's characters.")
    ml_callback: str | None = Field(
        None, description="module:function. Only in the user's own file.", pattern=_CALLBACK
    )
    override: list[Override] = Field([], description="Exceptions; a later one wins.")


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **Policy.model_json_schema()}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
