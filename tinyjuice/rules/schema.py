"""The one definition of rule and fixture files. A warm hook never imports this module."""

import difflib
import shlex
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from tinyjuice.rules import patterns


def _compiles(source: str) -> str:
    patterns.compile_limited(source)
    return source


def parse_float(text: str) -> int | float:
    """For `json.load`: JavaScript and JSON Schema take `6.0` for a whole number."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _no_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not hold a NUL character")
    return text


Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Pattern = Annotated[str, AfterValidator(_compiles)]
Flags = Annotated[str, Field(pattern=r"^[dgimsuy]*$")]
Word = Annotated[str, AfterValidator(_no_nul)]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", strict=True, use_attribute_docstrings=True
    )


def _absent() -> Any:
    """A field that may be left out, but is never null."""
    return Field(default_factory=lambda: None)


class Match(Model):
    """Every clause that is present must hold."""

    tool_names: list[str] = _absent()
    """The tool is one of these. Any shell is `exec`."""
    argv0: list[str] = _absent()
    """The program is one of these."""
    git_subcommands: list[str] = _absent()
    """The program is git, and its subcommand is one of these."""
    argv_includes: list[list[str]] = _absent()
    """Every word of every group is an argument."""
    argv_includes_any: list[list[str]] = _absent()
    """Every word of some group is an argument."""
    command_includes: list[str] = _absent()
    """Each of these is in the command's text, as whole words."""
    command_includes_any: list[str] = _absent()
    """One of these is in the command's text, as whole words."""
    output_matches: Annotated[
        list[Annotated[Pattern, Field(min_length=1)]], Field(min_length=1)
    ] = _absent()
    """Each of these is found in one of the output's first or last 50 lines. Never for a read."""


class Filters(Model):
    skip_patterns: list[Pattern] = []
    """Lines that become gaps."""
    skip_groups: dict[Name, list[Pattern]] = {}
    """More lines that become gaps, under the plural that the gap calls them."""
    keep_patterns: list[Pattern] = []
    """Lines to prefer."""


class Transforms(Model):
    pretty_print_json: bool = False
    strip_ansi: bool = False
    trim_empty_edges: bool = False
    dedupe_adjacent: bool = False
    squeeze_spaces: bool = False
    """Padding between columns becomes one tab."""


class Summarize(Model):
    """Lines kept from each end. With both 0, all are kept."""

    head: Count = 6
    tail: Count = 6


class Failure(Model):
    """With `preserveOnFailure`, the lines kept from each end when the command failed."""

    preserve_on_failure: bool = False
    head: Count = 6
    tail: Count = 12


class Counter(Model):
    name: Name
    pattern: Annotated[Pattern, Field(min_length=1)]
    flags: Flags = ""


class OutputMatch(Model):
    pattern: Annotated[Pattern, Field(min_length=1)]
    message: Name
    flags: Flags = ""


class Rule(Model):
    """What is noise in one command's output. Patterns are in JavaScript's syntax."""

    schema_address: str = Field("", alias="$schema")
    version: Literal[1] = 1
    """The version of this file format."""
    id: Name
    """A rule replaces the one with the same id in an earlier layer."""
    family: Name
    description: str = ""
    priority: Number = 0
    match: Match
    filters: Filters = _absent()
    transforms: Transforms = _absent()
    summarize: Summarize = _absent()
    failure: Failure = _absent()
    counters: list[Counter] = []
    counter_source: Literal["postKeep", "preKeep"] = "postKeep"
    match_output: list[OutputMatch] = []
    """The first pattern found in a successful output replaces it with its message."""
    on_empty: Name = _absent()
    """Said when the filters leave nothing of a successful output."""


class Execution(Model):
    """A finished tool call, as fixtures and `reduce-json` give it."""

    model_config = ConfigDict(extra="ignore")

    tool_name: Annotated[Word, Field(min_length=1)]
    tool_call_id: Word = ""
    run_id: Word = ""
    command: Word = ""
    argv: list[Word] = []
    cwd: Word = ""
    stdout: str = ""
    stderr: str = ""
    combined_text: str = ""
    exit_code: int | None = None
    args: dict[str, Any] = {}
    metadata: dict[str, Any] = {}
    partial: bool = False
    started_at: Number = 0
    finished_at: Number = 0
    duration_ms: Number = 0

    @property
    def command_line(self) -> str | None:
        # Words joined without quotes, as tokenjuice's callers do, would be read as other words.
        lost_quotes = self.command == " ".join(self.argv) and self.command.split() != self.argv
        return ("" if lost_quotes else self.command) or shlex.join(self.argv) or None

    @property
    def output(self) -> str:
        return self.combined_text or "\n".join(filter(None, (self.stdout, self.stderr)))


class Expectation(Model):
    matched_reducer: str = _absent()
    family: str = _absent()
    inline_text: str = _absent()
    preview_text: str = _absent()
    facts: dict[str, int] = {}
    contains: list[str] = []
    excludes: list[str] = []


class Fixture(Model):
    model_config = ConfigDict(extra="ignore")

    version: Literal[1] = 1
    id: Name
    rule_id: Name
    description: str = ""
    input: Execution
    expect: Expectation


def _nearest(name: object) -> str:
    known = {
        field.alias for model in Model.__subclasses__() for field in model.model_fields.values()
    }
    near = difflib.get_close_matches(str(name), sorted(filter(None, known - {name})), 1, 0.8)
    return f"; did you mean {near[0]}?" if near else ""


def complaints(error: ValidationError) -> tuple[list[str], list[str]]:
    """Errors and warnings, each starting with its field.

    An unknown field is only a warning, as tokenjuice accepts it. In `match` or `expect` it is an
    error: without that clause a rule would match too much, and a fixture would check too little.
    """
    errors, warnings = [], []
    for found in error.errors():
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in found["loc"])
        field = "".join(steps).removeprefix(".") or "top level"
        if found["type"] == "model_type":
            errors.append(f"{field}: should be a JSON object")
        elif found["type"] == "too_short":
            errors.append(f"{field}: must not be empty")
        elif found["type"] != "extra_forbidden":
            errors.append(f"{field}: {found['msg'].removeprefix('Value error, ')}")
        elif found["loc"][0] in ("match", "expect"):
            errors.append(f"{field}: unknown field{_nearest(found['loc'][-1])}")
        else:
            warnings.append(f"{field}: unknown field, ignored{_nearest(found['loc'][-1])}")
    return errors, warnings


def check(model: type[Model], data: object) -> tuple[list[str], list[str]]:
    try:
        model.model_validate(data)
    except ValidationError as error:
        return complaints(error)
    return [], []
