"""What holds for every line of the table of hosts. A new host needs no change here."""

import json
import time
from importlib import import_module
from pathlib import Path

import pytest

from tests.adapters import support
from tests.adapters.support import LOG, PAYLOADS, original_of, recorded
from tests.support import cli
from tinyjuice import install
from tinyjuice.adapters import hook
from tinyjuice.base import hosts, limits
from tinyjuice.engine import pipeline
from tinyjuice.storage import ledger

each_host = pytest.mark.parametrize("name", hosts.HOSTS)
DOCS = Path(__file__).parents[2] / "docs"
_BASH = {"tool_name": "Bash", "tool_input": {"command": "pytest -v"}}
FOREIGN = {
    "Copilot through Claude Code's settings": _BASH
    | {"hook_event_name": "PostToolUse", "tool_result": {"text_result_for_llm": LOG}},
    "VS Code after a tool": {"hookEventName": "PostToolUse", "tool_name": "runTerminalCommand"}
    | {"tool_use_id": "1", "tool_input": {}, "tool_response": LOG},
    "VS Code at the start": {"hookEventName": "SessionStart", "sessionId": "s", "source": "new"},
}


def sample(name, output, scratch):
    return json.dumps(install.load(name).sample("pytest -v", output, scratch)).encode()


@each_host
def test_the_installer_and_the_hooks_go_by_the_hosts_name(name):
    assert install.load(name).name == name
    suffix = hosts.HOSTS[name].shell_hook
    for one in (name, *([f"{name}-{suffix}"] if suffix else [])):
        assert one == import_module(hosts.hook_module(one)).NAME


@each_host
def test_only_a_small_output_takes_the_fast_path(name, home):
    host = hosts.HOSTS[name]
    assert host.needs_no_work(sample(name, "ok\n" * 30, home))
    assert not host.needs_no_work(sample(name, LOG, home))


@each_host
def test_the_host_has_a_page_and_a_row(name):
    assert (DOCS / "hosts" / f"{name}.md").is_file()
    assert f"(hosts/{name}.md)" in (DOCS / "hosts.md").read_text()


@each_host
def test_another_hosts_payload_gets_no_reply_and_is_no_fault(name, home, capfd, monkeypatch):
    for variable in install.load(name).sample_environment(home).items():
        monkeypatch.setenv(*variable)
    others = [sample(other, LOG, home) for other in hosts.HOSTS if other != name]
    for payload in (*others, *(json.dumps(one).encode() for one in FOREIGN.values())):
        hook.run(name, payload, [])
    assert capfd.readouterr() == ("", "")
    assert list(ledger.read()) == []
    hook.run(name, sample(name, LOG, home), [])
    assert capfd.readouterr().out


@pytest.mark.parametrize(
    ("name", "call_id"),
    [("claude-code", f"toolu_{1:024}"), ("codex", "call_1"), ("opencode", "call_1")],
)
def test_a_call_has_its_hosts_id(name, call_id, monkeypatch):
    seen = []
    monkeypatch.setattr(pipeline, "process", seen.append)
    hook.run(name, json.dumps(PAYLOADS[name]()).encode(), [])
    assert [call.call_id for call in seen] == [call_id]


def test_one_deadline_covers_all_blocks_and_keeps_the_views_made_in_time(monkeypatch, capfd):
    real, calls = pipeline.run, []

    def slow_after_the_first(*arguments):
        calls.append(arguments)
        time.sleep(0 if len(calls) == 1 else 0.9)
        return real(*arguments)

    monkeypatch.setattr(pipeline, "run", slow_after_the_first)
    monkeypatch.setattr(limits, "HOOK_DEADLINE_SECONDS", 1.5)
    blocks = [{"type": "text", "text": LOG}] * 4
    payload = recorded("claude-code/mcp_text", tool_response=blocks)
    hook.run("claude-code", json.dumps(payload).encode(), [])
    answer = json.loads(capfd.readouterr().out)["hookSpecificOutput"]["updatedToolOutput"]
    assert original_of(answer[0]["text"]) == LOG
    assert answer[2:] == blocks[2:]
    assert "DeadlineError (once" in ledger.recent_faults()[0]


def test_the_deadline_covers_an_adapters_own_work(monkeypatch, capfd):
    adapter = import_module(hosts.hook_module("aider"))
    monkeypatch.setattr(adapter, "answer", lambda *_: time.sleep(5) or {"output": "late"})
    monkeypatch.setattr(limits, "HOOK_DEADLINE_SECONDS", 0.05)
    hook.run("aider", json.dumps(support.aider()).encode(), [])
    assert capfd.readouterr().out == ""
    assert "DeadlineError" in ledger.recent_faults()[0]


def test_a_hosts_flag_is_refused_for_another_host(home):
    done = cli("install", "gemini", "--keep-code-mode")
    assert (done.returncode, list(home.iterdir())) == (2, [])
    assert "--keep-code-mode is for codex, not gemini" in done.stderr
