"""Drive a real Claude Code binary against a scripted, loopback-only mock of the Messages API.

The CLI gets the given HOME, a dummy key and none of the caller's environment.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from typing import Any

from .messages import encode, refusal_of, signature_of

Json = dict[str, Any]
PROMPT = "run the scripted tool calls"


@dataclass(frozen=True)
class Call:
    """One scripted tool_use. `input` may be computed from the earlier result texts."""

    name: str
    input: Json | Callable[[list[str]], Json]
    # Report the context as full with this call, so that the host compacts it unasked.
    fills_context: bool = False
    # Take as long as a real model, which lets the host write its transcript first.
    is_slow: bool = False
    # Make this call in the same reply as the one before it.
    is_parallel: bool = False


@dataclass(frozen=True)
class ToolResult:
    text: str
    is_error: bool


@dataclass
class Run:
    # What each conversation was sent, by the prompt that began it and then by tool_use id.
    received: dict[str, dict[str, ToolResult]] = field(default_factory=dict)
    requests: list[Json] = field(default_factory=list)  # every Messages request body
    compactions: int = 0
    # Why the mock refused requests, as the provider would have.
    refusals: list[str] = field(default_factory=list)
    # What the host printed for its user, as stream-json events.
    printed: list[Json] = field(default_factory=list)
    stderr: str = ""
    returncode: int = 0

    @property
    def results(self) -> list[ToolResult]:
        return list(self.received.get(PROMPT, {}).values())

    @property
    def texts(self) -> list[str]:
        return [result.text for result in self.results]

    @property
    def subagent_texts(self) -> dict[str, list[str]]:
        subagents = {key: got for key, got in self.received.items() if key != PROMPT}
        return {key: [result.text for result in got.values()] for key, got in subagents.items()}


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text", f"[{block['type']}]") for block in content)


class _Model:
    """Plays each script's next call once the last one's result has come, so retries are safe."""

    def __init__(self, scripts: Mapping[str, Sequence[Call]], run: Run, thinks: bool) -> None:
        self.scripts, self.run, self.thinks = scripts, run, thinks
        self.asked: set[str] = set()  # a resumed conversation holds other runs' results too
        self.errors: list[Exception] = []

    def reply(self, request: Json) -> tuple[list[Json], int]:
        """The content blocks, and the tokens that the context is said to hold."""
        self.run.requests.append(request)
        said = [m["content"] for m in request["messages"] if m["role"] == "user"]
        key = next((k for k in self.scripts if k in "".join(map(_text, said))), PROMPT)
        received = self.run.received.setdefault(key, {})
        for block in (b for content in said if isinstance(content, list) for b in content):
            if block.get("tool_use_id") in self.asked:
                result = ToolResult(_text(block.get("content", "")), bool(block.get("is_error")))
                received.setdefault(block["tool_use_id"], result)
        if "<summary>" in _text(said[-1]):
            self.run.compactions += 1
            return [{"type": "text", "text": "<summary>Some tools ran.</summary>"}], 1
        blocks, tokens = [], 1
        if self.thinks:
            signature = signature_of(request["messages"])
            blocks.append({"type": "thinking", "thinking": "Let me see.", "signature": signature})
            tokens = len(json.dumps(request["messages"])) // 4
        if request.get("tools") and (calls := self.scripts[key][len(received) :]):
            together = [calls[0], *takewhile(lambda call: call.is_parallel, calls[1:])]
            try:
                blocks += [self._play(call, received) for call in together]
                return blocks, 990_000 if calls[0].fills_context else tokens
            except Exception as error:  # the host would retry a failed request for minutes
                self.errors.append(error)
        return [*blocks, {"type": "text", "text": "done"}], tokens

    def _play(self, call: Call, received: dict[str, ToolResult]) -> Json:
        time.sleep(0.4 if call.is_slow else 0)
        texts = [result.text for result in received.values()]
        arguments = call.input(texts) if callable(call.input) else call.input
        self.asked.add(call_id := f"toolu_{uuid.uuid4().hex[:24]}")
        return {"type": "tool_use", "id": call_id, "name": call.name, "input": arguments}


@contextmanager
def _mock_api(model: _Model) -> Iterator[str]:
    """Serve the model on a free loopback port, and yield the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.path.split("?")[0] != "/v1/messages":
                self.send_error(404)  # includes count_tokens: the CLI then estimates
                return
            request = json.loads(raw)
            if refusal := refusal_of(request["messages"]):
                model.run.refusals.append(refusal)
                error = {"type": "invalid_request_error", "message": refusal}
                kind, body = "application/json", json.dumps({"type": "error", "error": error})
            else:
                kind, body = encode(*model.reply(request), request)
            self.send_response(400 if refusal else 200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body.encode())))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def run(
    claude: Path,
    steps: Sequence[Call | str],
    *,
    project: Path,
    home: Path,
    allowed_tools: Sequence[str] = (),
    subagents: Mapping[str, Sequence[Call]] | None = None,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    thinks: bool = False,
    waits_for: str = "",
    timeout: float = 300,
) -> Run:
    """Play the calls in `steps`, one per request, through `claude -p` in the folder `project`.

    A string among them is typed as the next prompt, once the model has ended its turn.
    `subagents` maps an Agent prompt to that agent's own script. With `thinks`, each reply starts
    with signed thinking, and reports the size of its request as cached. The first prompt is typed
    only once the host has printed `waits_for`.
    """
    turns: list[tuple[str, list[Call]]] = [(PROMPT, [])]
    for step in steps:
        if isinstance(step, str):
            turns.append((step, []))
        else:
            turns[-1][1].append(step)
    record, script = Run(), []
    model = _Model({**(subagents or {}), PROMPT: script}, record, thinks)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _mock_api(model) as url,
    ):
        argv = [str(claude), "-p", "--verbose", "--permission-mode", "default", *args]
        argv += ["--input-format", "stream-json", "--output-format", "stream-json"]
        if allowed_tools:
            argv += ["--allowedTools", *allowed_tools]
        child_env = {
            "PATH": os.defpath,
            "SHELL": shutil.which("bash", path=os.defpath) or "sh",
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "TMPDIR": scratch,
            "CLAUDE_CODE_TMPDIR": scratch,
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy-key-for-the-mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **(env or {}),
        }
        errors = Path(scratch, "stderr")
        with (
            errors.open("w") as stderr,
            subprocess.Popen(
                argv,
                cwd=project,
                env=child_env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
                start_new_session=True,
            ) as process,
        ):
            watchdog = threading.Timer(timeout, os.killpg, (process.pid, signal.SIGKILL))
            watchdog.start()
            try:
                if waits_for:
                    _wait(process, waits_for)
                for prompt, calls in turns:
                    script += calls
                    _ask(process, prompt, record.printed)
                process.communicate()
            finally:
                watchdog.cancel()
        record.returncode, record.stderr = process.returncode, errors.read_text()
    if model.errors:
        raise AssertionError(f"the script failed after {record.texts}") from model.errors[0]
    return record


def _wait(process: subprocess.Popen, text: str) -> None:
    """Until the host has printed the text, and the result of the command that it is running."""
    awaited = {text, '"type":"result"'}
    for line in process.stdout:
        if not (awaited := {one for one in awaited if one not in line}):
            return


def _ask(process: subprocess.Popen, prompt: str, printed: list[Json]) -> None:
    message = {"type": "user", "message": {"role": "user", "content": prompt}}
    print(json.dumps(message), file=process.stdin, flush=True)
    # Our command ends at once, and the `/compact` that it starts has a result of its own.
    awaited = 2 if prompt == "/tinyjuice" else 1
    for line in process.stdout:
        if line.startswith("{"):
            printed.append(json.loads(line))
            awaited -= printed[-1].get("type") == "result"
            if not awaited:
                return
