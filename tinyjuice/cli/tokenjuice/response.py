"""A result in tokenjuice's response fields."""

import contextlib
import os
import sys
from typing import Any

import regex

from tinyjuice import policies
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import strip_colour
from tinyjuice.base.types import CompressOutput, ContentKind
from tinyjuice.cli.tokenjuice.request import Options, Request, call_of, job_of
from tinyjuice.compressors import detect
from tinyjuice.engine import publish
from tinyjuice.policies import secrecy
from tinyjuice.rules import interpreter, layers, loading, matcher, readings
from tinyjuice.storage import store
from tinyjuice.view.job import Job


def fields(request: Request, result: CompressOutput) -> dict[str, Any]:
    """Raises LookupError for an unknown classifier, and OSError if `store` was asked and failed."""
    options, job = request.options, job_of(request.input)
    choice = matcher.choose(loading.load(options.cwd), job, options.classifier)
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
            if facts := interpreter.facts(choice.rule.load(), choice.rule.is_built_in, job):
                reply["facts"] = facts
    if result.lossy:
        reply["compaction"] = {"authoritative": True, "kinds": ["head-tail-omission"]}
    if token := result.ccr_token or (options.store and _stored(call_of("", request))):
        path = os.path.join(store.folder(), token)
        reply["rawRef"] = {"id": token, "storage": "file", "path": path}
    if options.trace:
        reply["trace"] = _trace(choice, job, reply["classification"])
    return reply


def _stored(call: ToolCall) -> str | None:
    """The token of an output that got no view. If it may not be stored, the user is told why."""
    in_force = policies.settings_for(call)
    forbidding = [key for key in ("store", "ccr_enabled") if not getattr(in_force.values, key)]
    if in_force.problems:
        why = "a policy file is broken; run `tinyjuice verify`"
    elif forbidding:
        why = f"`{forbidding[0]}` is false ({in_force.sources[forbidding[0]]})"
    elif in_force.masks_secrets and secrecy.holds_secret(call.output):
        why = "it holds a secret; `store = true` in an override of your own allows that"
    else:
        return publish.keep(call.output)
    print(f"tinyjuice: the output is not stored, and has no rawRef: {why}", file=sys.stderr)
    return None


def _graphemes(text: str) -> int:
    return len(text) - text.count("\r\n") if text.isascii() else regex.subn(r"\X", "", text)[1]


def _classification(choice: matcher.Choice | None, job: Job, options: Options) -> dict[str, Any]:
    found = {"family": "generic", "confidence": 0.2, "matchedReducer": layers.FALLBACK}
    if choice:
        found |= {"family": choice.rule.load()["family"], "matchedReducer": choice.rule.id}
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
