"""What Python answers to Claude Code's mod."""

import json
import re
from pathlib import Path

import pytest

from tests.adapters.support import LOG, claude_code, original_of, recorded
from tests.hosts.logs import FAILURE
from tinyjuice.adapters.claude_code import hook, install_plugin, mod
from tinyjuice.adapters.claude_code.rows import Rows
from tinyjuice.adapters.command import Flags, hook_argv
from tinyjuice.base.hosts import HOSTS
from tinyjuice.storage import ledger

FLAGS = Flags(("--program", "'/my tools'/tinyjuice", "--by-name"))
PYTHON, *ARGUMENTS = hook_argv("claude-code", "--reads")
OURS, THEIRS = {"command": PYTHON, "args": ARGUMENTS}, {"command": "./lint.sh"}


def test_the_plugin_has_the_shared_client_and_no_file_that_install_leaves_out():
    shared = Path(install_plugin.SOURCE.parents[2], "install/client.js")
    assert (install_plugin.SOURCE / "hooks/client.js").read_bytes() == shared.read_bytes()
    files = {path for path in install_plugin.SOURCE.rglob("*") if path.is_file()}
    assert files == {install_plugin.SOURCE / name for name in install_plugin.FILES}


def test_only_our_hooks_on_tools_are_taken_over():
    hooks = {
        "PostToolUse": [{"matcher": "Bash", "hooks": [THEIRS, OURS]}],
        "PreToolUse": [{"hooks": [OURS]}],
        "SessionStart": [{"hooks": [OURS]}],
    }
    reply = mod.start({"hooks": hooks}, Flags())
    left = {"PostToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}], "PreToolUse": []}
    assert reply["hooks"] == hooks | left
    assert "--reads" in reply["flags"] and reply["tools"] == "Bash"
    assert mod.start({"hooks": hooks, "managed_hooks": hooks}, Flags()) == {}


@pytest.mark.parametrize("flags", [(), ("--reads",)])
@pytest.mark.parametrize("path", ["a.py", "/t/tasks/b1.output", "C:\\s\\tool-results\\b1.txt"])
def test_the_mod_sends_the_reads_that_a_fresh_hook_would_work_on(flags, path):
    read = recorded("claude-code/read", tool_input={"file_path": path})
    read["tool_response"]["file"]["content"] = LOG
    is_sent = re.search(mod.start({"hooks": {}}, Flags(flags))["reads"], path) is not None
    assert is_sent != HOSTS["claude-code"].needs_no_work(json.dumps(read).encode(), flags)


def is_allowed(command, tool="Bash", inputs=None, **verdict):
    payload = {"tool_name": tool, "tool_input": {"command": command, **(inputs or {})}, "sent": []}
    reply = mod.check(payload | {"verdict": {"decision": "ask"} | verdict}, FLAGS)
    return reply == {"decision": "allow"}


@pytest.mark.parametrize(
    "rest",
    ["", " --lines 2:3,9:10", " --grep 'a|b; $(c)' -i", r' --grep "\d+ failed"', " --path=.a"],
)
def test_a_retrieval_alone_is_allowed(rest):
    assert is_allowed(f"tinyjuice retrieve 12{rest}")
    assert is_allowed(f"'/my tools'/tinyjuice retrieve 12{rest}")
    assert is_allowed(f"tinyjuice retrieve 12{rest}", "PowerShell")


@pytest.mark.parametrize(
    "rest",
    [
        *(f"{joint}rm a" for joint in (";", " && ", " | ", " & ", "\n", "\r", " #'\n")),
        *(" >a", " <(rm a)", " $(rm a)", " `rm a`", ' "$(rm a)"', " (rm a)", " *", " $HOME"),
        *(r' "\" "; rm a; "', r" \' ; rm a ; '", " 'a’; rm a; ‘'", ' "a”; rm a; “"'),
    ],
)
def test_anything_more_is_left_to_the_host(rest):
    assert not is_allowed(f"tinyjuice retrieve 12{rest}")


def test_only_our_retrieval_is_allowed_and_only_where_nobody_asked_for_a_question():
    for program in ("./tinyjuice", "PATH=. tinyjuice", "cd a; tinyjuice"):
        assert not is_allowed(f"{program} retrieve 12")
    assert not is_allowed("tinyjuice rm 12")
    assert not is_allowed("tinyjuice retrieve 12", rule="Bash(tinyjuice:*)")
    assert not is_allowed("tinyjuice retrieve 12", decision="deny")
    assert not is_allowed("tinyjuice retrieve 12", inputs={"dangerouslyDisableSandbox": True})


def failed(output, command="pytest -v", **fields):
    error, inputs = f"Exit code 1\n{output}", {"command": command}
    payload = recorded("claude-code/bash_failure", error=error, tool_input=inputs, **fields)
    return (mod.failure(payload, Flags()) or {}).get("text")


def test_a_failure_gets_one_view_and_one_entry():
    view = failed(LOG)
    assert view.startswith("Exit code 1\n") and FAILURE in view and original_of(view) == LOG
    assert failed(view.partition("\n")[2]) is None
    assert failed(LOG, "cat a.py b.py") is None and failed(LOG, is_interrupt=True) is None
    assert len(list(ledger.read())) == 1


def test_the_view_of_a_failure_says_that_the_host_cut_it():
    notice = "... [9000 characters truncated] ..."
    assert notice in failed(f"{LOG[:3000]}\n\n{notice}\n\n{LOG[-3000:]}")


def test_the_status_line_is_net_of_retrievals_and_of_one_conversation():
    def status(session):
        return mod.status({"session_id": session, "started_ms": 0}, Flags())["text"]

    hook.answer(claude_code(session_id="s"), Flags())
    [entry] = ledger.read()
    assert (status("s"), status("t")) == (
        f"tinyjuice saved {entry.before - entry.after:,} tokens",
        "",
    )
    hook.answer(claude_code(LOG, "tinyjuice retrieve 12", session_id="s"), Flags())
    assert status("s") == f"tinyjuice added {entry.after:,} tokens"


def row(role, text="", uses=(), results=()):
    return {
        "role": role,
        "text": text,
        "toolUses": [{"tool_use_id": one, "tool": "Write", "input": {}} for one in uses],
        "toolResults": [{"tool_use_id": one, "text": f"text {one}"} for one in results],
    }


def sent_result(call_id, tail=""):
    return {"type": "tool_result", "tool_use_id": call_id, "content": f"text {call_id}{tail}"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([sent_result("a")], "stub"),
        ([sent_result("a", "\n\nUse tabs.")], "stub\n\nUse tabs."),
        ([sent_result("a"), {"type": "text", "text": "Use tabs."}], "stub\n\nUse tabs."),
        ([sent_result("a"), {"type": "text", "text": "next prompt"}], "stub"),
        ([sent_result("a", "\n\nThe user sent a new message while you were working:")], None),
        ([sent_result("a"), {"type": "image"}], None),
        ([sent_result("a") | {"content": [{"type": "tool_reference"}]}], None),
        ([sent_result("a") | {"content": "cleared by the host"}], None),
        ([], None),
    ],
)
def test_what_the_host_attached_to_a_result_is_not_lost(content, expected):
    rows = [row("assistant", uses="a"), row("user", results="a"), row("user", "next prompt")]
    history = Rows(rows, [{"role": "user", "content": content}])
    assert history.messages()[1].results[0].is_text == (expected is not None)
    if expected:
        assert history.with_stubs({"a": "stub"}, {})[1]["toolResults"][0]["text"] == expected


def test_a_reply_whose_write_is_aged_becomes_one_row_ahead_of_its_results():
    rows = [
        row("user", "go"),
        row("assistant"),
        row("assistant", "Now"),
        row("assistant", uses="a"),
    ]
    rows += [row("user", results="a"), row("assistant", uses="b"), row("user", results="b")]
    rows += [row("assistant"), row("assistant")]
    first = [{"type": "thinking"}, {"type": "text"}, *({"type": "tool_use", "id": i} for i in "ab")]
    second = [{"type": "redacted_thinking"}, {"type": "server_tool_use"}]
    sent = [{"role": "assistant", "content": blocks} for blocks in (first, second)]
    prompt, reply, *rest = Rows(rows, sent).with_stubs({}, {"b": {"content": "stub"}})
    assert (prompt, reply["text"], rest) == (0, "Now", [4, 6, 8])
    assert [use["input"] for use in reply["toolUses"]] == [{}, {"content": "stub"}]


@pytest.mark.parametrize(
    ("trigger", "instructions", "is_cold", "is_skipped"),
    [
        ("manual", " TinyJuice ", False, True),
        ("manual", "tinyjuice idle", False, True),
        ("manual", "tinyjuice idle", True, True),
        ("manual", "keep what we said of tinyjuice", False, False),
        ("manual", None, True, False),
        ("auto", None, False, False),
        ("precompute", None, False, False),
    ],
)
def test_with_nothing_to_age_only_our_own_compaction_is_skipped(
    trigger, instructions, is_cold, is_skipped
):
    request = {"trigger": trigger, "instructions": instructions, "is_cold": is_cold}
    reply = mod.compact(request | {"rows": [row("user", "hello")], "sent": []}, Flags())
    assert list(reply or ()) == ["skip"] * is_skipped
