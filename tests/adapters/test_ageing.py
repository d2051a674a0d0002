"""The requests of `ageing.js`. tests/hosts has the plugins in the real programs."""

import json
from pathlib import Path

import pytest

from tests.hosts.common import prose
from tinyjuice import retrieve
from tinyjuice.adapters import hook
from tinyjuice.policies import keys


def ask(host, request, **fields):
    payload = {"request": request, "cwd": str(Path.cwd()), "session": "s", "tools": ["bash"]}
    reply = hook.reply_to(host, json.dumps(payload | fields).encode(), [])
    return reply and json.loads(reply)


@pytest.fixture
def history(project):
    def turn(n):
        call = {"id": f"{n}/c", "tool": "bash", "arguments": {"command": f"./report {n}"}}
        result = {"id": call["id"], "text": f"{n}\n{prose(project)[1]}"}
        return {"role": "assistant", "time": n, "calls": [call], "results": [result]}

    return [turn(n) for n in range(8)]


@pytest.mark.parametrize("host", ["pi", "opencode"])
def test_ageing_again_adds_stubs_and_changes_none(host, history):
    first = ask(host, "age", moment="asked", history=history[:5])["kept"]
    assert first["until"] == 4 and "0/c" in first["results"]
    token = first["results"]["0/c"].partition(" retrieve ")[2][:15]
    assert retrieve(token) == history[0]["results"][0]["text"]
    assert "kept" not in ask(host, "age", moment="asked", history=history[:5], kept=first)
    second = ask(host, "age", moment="asked", history=history, kept=first)["kept"]
    assert first["results"].items() < second["results"].items() and second["until"] == 7


@pytest.mark.parametrize(
    ("host", "agent"),
    [
        ("pi", {"tools": ["read"]}),
        ("opencode", {"rules": [{"permission": "bash", "pattern": "*", "action": "deny"}]}),
        ("opencode", {"version": 2, "rules": [{"action": "*", "resource": "*", "effect": "deny"}]}),
    ],
)
def test_an_agent_that_cannot_retrieve_gets_no_stubs(host, agent, history):
    assert list(ask(host, "age", moment="asked", history=history, **agent)) == ["message"]


@pytest.mark.parametrize(
    ("is_on", "idle", "tokens", "moment"),
    [
        (True, 3700, 10, "cold"),
        (True, 3500, 10, None),
        (True, 0, 150_000, "full"),
        (True, 0, 140_000, None),
        (False, 3700, 150_000, None),
    ],
)
def test_the_automatic_moments(is_on, idle, tokens, moment):
    (policy := Path(keys.user_file())).parent.mkdir(parents=True)
    policy.write_text("ageing = true" * is_on)
    facts = {"idleSeconds": idle, "latest": [{"tokens": tokens}], "limit": {"context": 200_000}}
    assert ask("opencode", "moment", **facts) == (moment and {"moment": moment})
