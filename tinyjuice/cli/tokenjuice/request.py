"""One tool call in tokenjuice's request fields, and its way into the pipeline."""

import json
import os
import shlex
from typing import Annotated

from pydantic import ConfigDict, Field, ValidationError

from tinyjuice import rules
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import CompressOutput, ContentHint
from tinyjuice.engine import pipeline, publish
from tinyjuice.policies.verdict import Asked
from tinyjuice.rules import matcher, schema
from tinyjuice.view.job import Job


class RequestError(Exception):
    """The message says what is wrong with the request."""


class Options(schema.Model):
    model_config = ConfigDict(extra="ignore")

    classifier: schema.Name | None = None
    max_inline_chars: Annotated[int, Field(gt=0)] | None = None
    raw: bool = False
    no_omit: bool = False
    store: bool = False
    store_dir: schema.Word = ""
    cwd: schema.Word = ""
    trace: bool = False
    record_stats: bool = True


class Request(schema.Model):
    model_config = ConfigDict(extra="ignore")

    input: schema.Execution
    options: Options = Options()


def parse(text: str, flags: dict[str, object]) -> Request:
    """A request, bare or as `{input, options}`. `flags` beat its options."""
    try:
        data = json.loads(text.removeprefix("\ufeff"), parse_float=schema.parse_float)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"the request is not valid JSON: {error}") from None
    if isinstance(data, dict) and ("toolName" in data or "input" not in data):
        data = {"input": data}
    if isinstance(data, dict) and isinstance(data.setdefault("options", {}), dict):
        data["options"] |= flags
    try:
        return Request.model_validate(data)
    except ValidationError as error:
        raise RequestError(f"bad request: {'; '.join(schema.complaints(error)[0])}") from None


def job_of(call: schema.Execution) -> Job:
    hint = ContentHint(source_tool=call.tool_name)
    return Job.of(call.output, hint, call.command_line).replace(exit_code=call.exit_code)


def call_of(host: str, request: Request) -> ToolCall:
    given = request.input
    return ToolCall(
        host=host,
        output=given.output,
        tool="shell" if given.tool_name in matcher.SHELL_TOOLS else given.tool_name,
        command=given.command_line,
        exit_code=given.exit_code,
        cwd=request.options.cwd or os.getcwd(),
    )


def compress(host: str, request: Request) -> CompressOutput:
    options = request.options
    program = "tinyjuice"
    if options.store_dir:
        folder = os.environ["TINYJUICE_CCR_DIR"] = os.path.abspath(options.store_dir)
        program = f"TINYJUICE_CCR_DIR={shlex.quote(folder)} {program}"
    call = call_of(host, request).with_reader(max_chars=options.max_inline_chars, program=program)
    if options.raw:
        return publish.unchanged(call, Reason.RAW)
    if options.classifier and options.classifier not in rules.ids(call.cwd):
        raise RequestError(f"no rule has the id {options.classifier!r}")
    asked = Asked(
        classifier=options.classifier, lossless=options.no_omit, ledger=options.record_stats
    )
    return pipeline.process(call, asked)
