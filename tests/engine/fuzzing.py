"""What must hold of the product for any input at all."""

import contextlib
import json
import random
import re
from functools import cache
from pathlib import Path

from tests.engine import mutations
from tests.pinned_views import cases
from tinyjuice import policies, rules
from tinyjuice.base import json_path, limits, text
from tinyjuice.base.call import ToolCall
from tinyjuice.compressors import mixed, table
from tinyjuice.engine import pipeline, publish
from tinyjuice.mcp import wire
from tinyjuice.mcp.conversation import Conversation
from tinyjuice.shell import family
from tinyjuice.storage import ledger, retrieval
from tinyjuice.storage.memory import Memory
from tinyjuice.view import audit, finish
from tinyjuice.view.job import Job

# Each compressor, with a command that leads to it and the folders of pinned views that seed it.
# The log compressor has the folders that no other one names.
COMPRESSORS = {
    "browser": ("playwright-cli snapshot", "browser"),
    "terraform": ("terraform plan", "terraform"),
    "kubernetes": ("kubectl get all -o yaml", "kubernetes"),
    "records": ("./report", "tables", "logs"),
    "git": ("git log --stat", "git"),
    "diff": ("git diff", "diff"),
    "search": ("rg -n use", "search"),
    "log": ("make test",),
    "json": ("./export", "json"),
    "html": ("curl localhost", "html"),
    "listing": ("find .", "listing"),
    "mixed": ("git diff; rg -n use", "compound"),
}
TARGETS = (*COMPRESSORS, "command", "retrieval", "mcp")
_RETRIEVAL = {"name": "tinyjuice_retrieve", "arguments": {"token": "1", "lines": "1:2"}}
_GAP = r"\[… [^\n]*?(?:--lines (\d+):(\d+)|--path '([^'\n]*)')\]"


def seeds(target, size):
    """Inputs for `check`: both ends of the pinned outputs that suit the target."""
    own = {name: folders for name, (_, *folders) in COMPRESSORS.items()}
    others = {folder for folders in own.values() for folder in folders}
    own |= {"retrieval": ["json"], "mcp": ["json", "browser"]}
    for case in cases.all_cases():
        folder, output = case.name.partition("/")[0], text.to_bytes(case.call.output)
        if target == "command":
            yield (case.call.command or "").encode()
        elif folder in own[target] or (target == "log" and folder not in others):
            for piece in dict.fromkeys((output[:size], output[-size:])):
                yield from _framed(target, piece)


def _framed(target, piece):
    if target == "retrieval":
        rows = json.dumps({"items": [{"a b": word} for word in text.from_bytes(piece).split()[:9]]})
        return [b"2:5,7\n" + piece, b".[0]\n" + piece, f'.items[2]["a b"]\n{rows}'.encode()]
    if target != "mcp":
        return [piece]
    said = text.from_bytes(piece)
    result = {"content": [{"type": "text", "text": said}], "structuredContent": {"text": "x"}}
    messages = [
        {"id": 1, "method": "tools/list"},
        {"id": 1, "result": {"tools": [{"name": "get", "outputSchema": {"type": "object"}}]}},
        {"id": "2", "method": "tools/call", "params": {"name": "get", "arguments": {}}},
        {"id": "2", "result": result},
        {"id": 3, "method": "tools/call", "params": _RETRIEVAL},
        {"method": "ping"},
    ]
    return ["\n".join(map(json.dumps, messages)).encode()]


def check(target, data):
    audit.RAISES = True
    if target == "mcp":
        _check_messages(data)
    elif target == "retrieval":
        _check_retrieval(text.from_bytes(data))
    elif target == "command":
        _check_command(text.from_bytes(data))
    else:
        _check_compressor(target, text.from_bytes(data))


def _check_command(command):
    call = ToolCall("generic", "", command=command)
    policies.decide(call)
    family.of(call)
    rules.describe(command, None)


def _check_compressor(name, content):
    compress = (mixed if name == "mixed" else table.load(name)).compress
    whole = Job.of(content, command=COMPRESSORS[name][0])
    # A small budget and cap, so that short inputs reach the code that cuts.
    for budget, cap in ((3000, None), (40, 400)):
        job = whole.replace(budget=budget, max_chars=cap)
        with contextlib.suppress(limits.LimitError):
            if job.lines and (draft := compress(job)):
                view = finish.finish(draft, job)
                assert "[compact view]" not in view.body
                _check_gaps(content, view)


def _check_gaps(original, view):
    count = len(text.split_lines(original))
    assert all(1 <= first <= last <= count for first, last in view.gaps), "a gap is outside"
    for first, last, path in re.findall(_GAP, view.body) if "[…" not in original else ():
        if path:
            retrieval.take(original, path=path)
        else:
            assert 1 <= int(first) <= int(last) <= count, "a marker's range is outside"


def _check_retrieval(content):
    """The first line is what is asked for, and the rest is the original."""
    asked, _, original = content.partition("\n")
    assert json_path.parse(json_path.spell([asked, 0])) == [asked, 0]
    for part in (
        {"path": asked},
        {"lines": asked},
        {"chars": asked, "max_bytes": 200},
        {"path": ".", "grep": re.escape(asked)},
        {"grep": re.escape(asked), "context": 1, "max_bytes": 200},
    ):
        with contextlib.suppress(ValueError, LookupError):
            try:
                retrieval.take(original, **part)
            except (KeyError, IndexError) as error:
                raise AssertionError("a slip, not a message") from error
    document = wire.parse(text.to_bytes(original))
    if isinstance(document, dict | list):
        assert json.dumps(json.loads(retrieval.take(original, path="."))) == json.dumps(document)


def _check_messages(data):
    """Lines of a client and of its server in turn. A changed line is still the same message."""
    conversation, lines = Conversation(), data.split(b"\n")
    for asked, line in zip(lines[::2], lines[1::2], strict=False):
        if request := conversation.from_client(asked):
            assert wire.parse(conversation.answer(request))["id"] == request["id"]
        if (passed := conversation.from_server(line)) != line:
            before, after = (wire.parse(one) for one in (line, passed))
            assert before["result"].keys() == after["result"].keys()
            assert json.dumps(before | {"result": 0}) == json.dumps(after | {"result": 0})
            assert b"\n" not in passed
    # The proxy passes a line on after any fault, which is right only for a malformed one.
    assert not any(audit.FalseClaimError.__name__ in fault for fault in ledger.recent_faults())


def check_session(calls, budget=3000):
    """The whole pipeline, on calls that may refer to each other."""
    audit.RAISES = True
    memory = Memory()
    for call in calls:
        verdict = policies.decide(call).replace(budget=budget)
        result = pipeline.run(call, verdict, memory, publish.keep_nothing)
        if result.applied:
            assert len(result.text) <= (call.reader.max_chars or len(call.output)), "over the cap"
            # Of a text that a tool wrapped in JSON, the original is that text.
            if not re.match(r'\s*{\s*"(result|content)"\s*:\s*"', call.output):
                _check_gaps(call.output, result)
        else:
            assert result.text == call.output


@cache
def _fixture_calls():
    """Those of the rules' fixtures, whose outputs are repeated to get past the size floor."""
    paths = sorted(Path(rules.__file__).parent.glob("fixtures/*/*.json"))
    inputs = [json.loads(path.read_bytes())["input"] for path in paths]
    return [
        ToolCall(
            "generic", one["stdout"] * 3, command=one["command"], exit_code=one.get("exitCode")
        )
        for one in inputs
    ]


def mutated_session(seed, change=mutations.mutated, name=None):
    """The arguments of `check_session`: a changed recording, at times with a changed rerun."""
    rng = random.Random(seed)
    call = cases.load(name or rng.choice(cases.names())).call
    if rng.random() < 0.25:
        call = rng.choice(_fixture_calls())
    if rng.random() < 0.1:
        call = call.replace(command=cases.load(rng.choice(cases.names())).call.command)
    call = call.with_reader(context="fuzz")
    if rng.random() < 0.3:
        call = call.with_reader(max_chars=rng.choice((600, 2000, 8000)))
    if rng.random() < 0.2:
        call = call.replace(exit_code=rng.choice((None, 0, 1))).with_reader(
            can_retrieve=rng.random() < 0.7
        )
    outputs = [change(rng, call.output) for _ in range(rng.choice((1, 1, 1, 2)))]
    return [call.replace(output=output) for output in outputs], rng.choice((3000, 3000, 200))
