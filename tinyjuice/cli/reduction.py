"""One tool call in tokenjuice's request and response fields, for `reduce-json` and `wrap`."""

import contextlib
import os
import shlex
import time
from typing import Annotated, Any

import regex
from pydantic import ConfigDict, Field

from tinyjuice import detect, policies, router
from tinyjuice.adapters import pipeline
from tinyjuice.call import ToolCall
from tinyjuice.cli.fixtures import job_of
from tinyjuice.rules import engine, layers, loading, matcher, readings, schema
from tinyjuice.storage import ledger, store
from tinyjuice.text import strip_colour
from tinyjuice.types import CompressOutput, ContentKind
from tinyjuice.view.job import Job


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


def compress(host: str, request: Request) -> CompressOutput:
    """Raises LookupError for a classifier that is no rule's id."""
    given, options = request.input, request.options
    program = "tinyjuice"
    if options.store_dir:
        folder = os.environ["TINYJUICE_CCR_DIR"] = os.path.abspath(options.store_dir)
        program = f"TINYJUICE_CCR_DIR={shlex.quote(folder)} {program}"
    if options.raw:
        return router.unchanged(given.output, "raw")
    call = ToolCall(
        host=host,
        output=given.output,
        tool="shell" if given.tool_name in matcher.SHELL_TOOLS else given.tool_name,
        command=given.command_line,
        exit_code=given.exit_code,
        cwd=options.cwd or os.getcwd(),
        max_chars=options.max_inline_chars,
        program=program,
    )
    if options.record_stats and not (options.classifier or options.no_omit):
        return pipeline.process(call)
    started, decision = time.perf_counter(), policies.decide(call)
    lossless = decision.plan.lossless or options.no_omit
    plan = decision.plan.replace(classifier=options.classifier, lossless=lossless)
    result = pipeline.view_of(call, decision.replace(plan=plan))
    if options.record_stats and decision.ledger:
        ledger.record(call, result, time.perf_counter() - started)
    return result


def response(request: Request, result: CompressOutput) -> dict[str, Any]:
    """Raises LookupError as `compress` does, and OSError if `store` was asked for and failed."""
    options, job = request.options, job_of(request.input)
    entries = loading.load(options.cwd)
    choice = matcher.choose(entries, job.command, job.hint.source_tool, options.classifier)
    before, after = _graphemes(strip_colour(job.text)), _graphemes(strip_colour(result.text))
    reply: dict[str, Any] = {
        "inlineText": result.text,
        "stats": {
            "rawChars": before,
            "reducedChars": after,
            "ratio": after / before if before else 1,
        },
        "classification": _classification(choice, job, options),
    }
    if result.applied:
        reply["previewText"] = result.body
    if choice and not options.raw:
        with contextlib.suppress(TimeoutError):
            if facts := engine.facts(choice.entry.load(), engine.standing_of(choice.entry), job):
                reply["facts"] = facts
    if result.lossy:
        reply["compaction"] = {"authoritative": True, "kinds": ["head-tail-omission"]}
    if token := result.ccr_token or (options.store and store.put(job.text)):
        path = os.path.join(store.folder(), token)
        reply["rawRef"] = {"id": token, "storage": "file", "path": path}
    if options.trace:
        reply["trace"] = _trace(choice, job, reply["classification"])
    return reply


def _graphemes(text: str) -> int:
    return len(text) - text.count("\r\n") if text.isascii() else regex.subn(r"\X", "", text)[1]


def _classification(choice: matcher.Choice | None, job: Job, options: Options) -> dict[str, Any]:
    found = {"family": "generic", "confidence": 0.2, "matchedReducer": layers.FALLBACK}
    if choice:
        found |= {"family": choice.entry.load()["family"], "matchedReducer": choice.entry.id}
    if options.classifier:
        return found | {"confidence": 1}
    if choice and choice.reading:
        via = {"matchedVia": choice.reading.via, "matchedCommand": choice.reading.text}
        return found | {"confidence": 0.9} | via
    if not options.raw and detect.detect(job.text, job.hint) is ContentKind.JSON:
        return {"family": "structured-json", "confidence": 0.9, "matchedReducer": "generic/json"}
    return found


def _trace(choice: matcher.Choice | None, job: Job, found: dict[str, Any]) -> dict[str, Any]:
    trace = {"matchedReducer": found["matchedReducer"], "family": found["family"]}
    if job.command:
        argv = next((reading.argv for reading in readings.of(job.command)), ())
        trace |= {"normalizedCommand": job.command, "normalizedArgv": argv}
    if choice and choice.reading:
        trace |= {"reducerCommand": choice.reading.text, "reducerArgv": choice.reading.argv}
    return trace
