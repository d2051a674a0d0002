"""One conversation with a thinking Claude model in Pi or OpenCode, in a new process at each step.

The hosts ask the provider to drop reasoning that an edit has voided, or retry without it. So the
mock's checks are made here on every request, where no retry can hide a failure.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import messages, opencode
from .isolation import BASE_URL, Json, Model, Run, run_isolated

WINDOW = 200_000
# "@STUB@" in a reply becomes the command in the request's last stub of 90 lines.
_ECHOES = {"@STUB@": r"\[aged out: 90 lines[^\]]*?Original: ([^\]]*? retrieve \d+)"}
_SESSION = "ses_aged"

# A message that ends the turn, or calls made in parallel.
Reply = str | Sequence[tuple[str, Json]]


class Conversation:
    def __init__(self, binary: Path, home: Path, cwd: Path, env: Mapping[str, str]) -> None:
        self.host, self._binary = binary.name, binary
        self._home, self._cwd, self._env = home, cwd, dict(env)
        self.requests: list[Json] = []
        if self.host == "pi":
            model = {"id": "claude-mock", "contextWindow": WINDOW, "reasoning": True}
            provider = {"baseUrl": BASE_URL, "api": "anthropic-messages", "apiKey": "dummy"}
            providers = {"providers": {"mock": provider | {"models": [model]}}}
            (home / ".pi/agent/models.json").write_text(json.dumps(providers))
            self._env["PI_OFFLINE"] = "1"
        else:
            provider = opencode.CONFIG["provider"]["mock"] | {"npm": "@ai-sdk/anthropic"}
            config = json.dumps(opencode.CONFIG | {"provider": {"mock": provider}})
            self._env |= opencode.ENV | {"OPENCODE_CONFIG_CONTENT": config}

    def shell(self, command: str) -> tuple[str, Json]:
        if self.host == "opencode":
            return opencode.shell(command)
        return "bash" if self.host == "pi" else "shell", {"command": command}

    def on_file(self, tool: str, name: str, **more: str) -> tuple[str, Json]:
        return tool, {"filePath" if self.host == "opencode" else "path": name, **more}

    def prompt(self, *replies: Reply, tokens: Sequence[int] = (), fork: bool = False) -> list[Json]:
        """The requests of one prompt. `tokens` is the size that the provider reports for each."""
        if self.host == "pi":
            (last,) = list(self._home.glob(".pi/agent/sessions/*/*")) if fork else [""]
            resume = ["--fork", str(last)] if fork else ["--continue"]
            words = ["--model", "mock/claude-mock", *resume, "-p"]
        elif self.host == "opencode":
            words = ["run", *["--continue"] * bool(self.requests), *["--fork"] * fork]
        else:
            words = ["run", "--standalone", "--session", _SESSION, *["--fork"] * fork]
        result = self._run([*words, "go"], (*replies, "done"), tokens)
        assert result.returncode == 0, result.stderr
        return result.requests

    def command(self, name: str) -> Run:
        if self.host == "pi":
            return self._run(["--model", "mock/claude-mock", "--continue", "-p", f"/{name}"])
        if self.host == "opencode":
            return self._run(["run", "--continue", "--command", name])
        path, body = f"/api/session/{_SESSION}/command", json.dumps({"name": name, "text": ""})
        return self._run(["api", "--standalone", "post", path, "--data", body])

    def _run(
        self, words: list[str], replies: Sequence[Reply] = (), tokens: Sequence[int] = ()
    ) -> Run:
        sizes = [*tokens, *[1000] * len(replies)]
        bodies = [_body(len(self.requests) + n, one, sizes[n]) for n, one in enumerate(replies)]
        fallback = messages.encode([{"type": "text", "text": "## Objective"}], 1, _STREAMED)[1]
        mock = Model(bodies, fallback, main=r'"tools":\s*\[\s*\{', echoes=_ECHOES)
        argv = [str(self._binary), *words]
        result = run_isolated(argv, mock, home=self._home, cwd=self._cwd, env=self._env)
        for request in result.requests:
            refusal = messages.refusal_of([self._signed(one) for one in request["messages"]])
            assert refusal is None, f"request {len(self.requests)}: {refusal}"
            self.requests.append(request)
        return result

    def _signed(self, message: Json) -> Json:
        """A scripted signature is its request's number. This puts the real one in its place."""

        def signed(block: Json) -> Json:
            if block["type"] != "thinking":
                return block
            prefix = self.requests[int(block["signature"])]["messages"]
            return block | {"signature": messages.signature_of(prefix)}

        return message | {"content": [signed(block) for block in messages.blocks_of(message)]}


_STREAMED = {"model": "claude-mock", "stream": True}


def _body(number: int, reply: Reply, tokens: int) -> str:
    blocks: list[Json] = [{"type": "thinking", "thinking": "Hm.", "signature": str(number)}]
    if isinstance(reply, str):
        blocks.append({"type": "text", "text": reply})
    else:
        for n, (name, arguments) in enumerate(reply):
            call_id = f"toolu_{number}_{n}"
            blocks.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
    return messages.encode(blocks, tokens, _STREAMED)[1]


def blocks(request: Json, kind: str) -> list[Json]:
    found = (block for message in request["messages"] for block in messages.blocks_of(message))
    return [block for block in found if block["type"] == kind]


def results(request: Json) -> list[str]:
    parts = map(messages.blocks_of, blocks(request, "tool_result"))
    return ["\n".join(part["text"] for part in result) for result in parts]
